import { basename } from 'node:path';
import type { Blueprint } from '../../../core/case/blueprint';
import { redundantParams } from '../../../core/case/redundant-params';
import type { CaseOutline } from '../../../core/protocol/run';
import { asFields } from '../../../core/case/sources';
import type { Session } from './session';

export const caseTitle = (path: string, title?: string): string =>
  title ?? basename(path).replace(/(\.case)?\.ya?ml$/, '');

export function outlineOf(
  { request, host, document, withFiles }: Session,
  blueprint?: Blueprint,
): CaseOutline {
  const { spec, root } = document ?? {};
  const firstRuns = new Map(blueprint?.stages.toReversed().map((stage) => [stage.index, stage]));
  const table = blueprint?.tensors;
  return {
    path: request.case,
    title: caseTitle(request.case, spec?.title),
    stepName: spec?.stepName ?? 'step',
    steps: blueprint?.steps ?? 1,
    params: blueprint?.params.all() ?? spec?.params ?? {},
    each: spec?.each,
    redundantParams:
      withFiles &&
      redundantParams(withFiles, request.variant?.params ?? {}, blueprint?.params.tensor),
    stages: (spec?.stages ?? []).map(({ name }, index) => ({
      name,
      line: root?.at('stages', index).location().line ?? 1,
      kernels: firstRuns.get(index)?.outlines ?? [],
    })),
    tensors: [...(table?.specs ?? [])].flatMap(([name, { value, place }]) => {
      if (!table) return [];
      const { dtype, shape } = table.slot(name, place);
      const { from = '' } = asFields(value);
      const isFile =
        table.loaded.files.has(from) && !(table.loaded.files.get(from) instanceof Error);
      return [{ name, dtype, shape, file: isFile ? table.loaded.path(from) : undefined }];
    }),
    textFiles: host.paths,
    missingFiles: host.missing,
    dataFiles: [...host.dataFiles],
  };
}
