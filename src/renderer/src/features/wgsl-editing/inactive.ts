import type { KernelOutline } from '../../../../core/protocol/run';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';

type Lines = [first: number, last: number];

/** The case's kernels, those of the selected stage first: one file may serve several stages. */
export function kernelsByRelevance(): (KernelOutline & { stage: string })[] {
  const stages = useRunStore().outline?.stages ?? [];
  const selected = useTableStore().selectedRow?.stage;
  return stages
    .toSorted((a, b) => Number(b.name === selected) - Number(a.name === selected))
    .flatMap(({ name, kernels }) => kernels.map((kernel) => ({ ...kernel, stage: name })));
}

/** What the preprocessor dropped from each file, under the most relevant kernel's defines. */
export function inactiveLines(): Map<string, Lines[]> {
  const byFile = new Map<string, Lines[]>();
  for (const { file, entryFile, inactive } of kernelsByRelevance()) {
    const own = { [file]: [], [entryFile]: [], ...inactive };
    for (const [path, lines] of Object.entries(own)) if (!byFile.has(path)) byFile.set(path, lines);
  }
  return byFile;
}
