import { resolve } from 'node:path';
import { readLaunchKeys, type TypedLaunchKeys } from '../../../core/case/launch-keys';
import { InputError, KernelscopeError } from '../../../core/errors';
import type { SideB, SidesReport } from '../../../core/protocol/beside';
import { worstVerdict, type Finding, type Result } from '../../../core/protocol/result';
import type { RunApi, RunRequest } from '../../../core/protocol/run';
import { besideApi } from '../../engine/beside';
import { committedKernel } from '../../engine/beside/committed';
import { runApi } from '../../engine/run';
import { besideText } from '../beside-text';
import type { CaseFlags } from '../case-flags';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { engineFor } from '../remote-flag';

interface BesideFlags extends CaseFlags, TypedLaunchKeys {
  head?: boolean;
  stage?: string;
  through?: string;
  pass?: number;
  sanitize?: boolean;
  identical?: boolean;
}

/** The stage that the flags name, and the files of the kernels that B replaces in it. */
async function findStage(engine: RunApi, request: RunRequest, flags: BesideFlags) {
  // The comparison finds this run of A in the engine's cache.
  const { outline, result } = await engine.run({ ...request, sanitize: false });
  const stages = outline.stages.filter(({ kernels }) => kernels.length > 0);
  if (stages.length === 0 && result.verdict === 'error')
    throw new KernelscopeError(...result.findings);
  const names = [...new Set(stages.map(({ name }) => name))];
  const name = flags.stage ?? (names.length === 1 ? names[0] : undefined);
  const outlines = stages.find((stage) => stage.name === name)?.kernels;
  if (name === undefined || !outlines) {
    const remedy = `Give --stage with one of: ${names.join(', ')}.`;
    const problem =
      name === undefined ? 'it has several stages' : `no stage "${name}" has a kernel`;
    throw new InputError({ file: request.case, problem, remedy });
  }
  const replaced = outlines.filter((_, pass) => pass === (flags.pass ?? pass));
  return { stage: name, files: [...new Set(replaced.map(({ file }) => file))] };
}

function verdictOf({ a, b, rows }: SidesReport, mustBeIdentical: boolean) {
  const kinds = rows.map(({ between }) => between?.kind);
  const identical = kinds.includes('identical') && !kinds.includes('differs');
  const findings: Finding[] = [];
  const verdicts: Result['verdict'][] = [a.result.verdict, b.result.verdict];
  if (mustBeIdentical && !identical && !verdicts.includes('error')) {
    verdicts.push('fail');
    const message = 'A and B ran the same text on the same inputs, so no bits were compared.';
    if (!kinds.includes('differs')) findings.push({ kind: 'vacuous', message });
  }
  const verdict = worstVerdict(verdicts);
  return { verdict, identical, findings } as const;
}

const beside: CommandAction<BesideFlags> = async (context, operands, flags) => {
  const { entry, defines, overrides, bind, workgroups, through, pass, head = false } = flags;
  const kernel = operands.at(1);
  if (head === (kernel !== undefined))
    throw new InputError({ problem: 'Side B is either a WGSL file or --head' });
  const request = { ...caseRequest(operands[0], flags), sanitize: flags.sanitize };
  const engine = await engineFor(context, flags, () => ({
    ...runApi(context),
    ...besideApi(context),
  }));
  const { stage, files } = await findStage(engine, request, flags);
  const keys = readLaunchKeys({ entry, defines, overrides, bind, workgroups });
  const side: SideB = { stage, through, pass, ...keys, shader: resolve(kernel ?? '') };
  if (head) {
    if (files.length !== 1 || through !== undefined)
      throw new InputError({
        problem: '--head needs one kernel',
        remedy: 'Choose it with --pass.',
      });
    const { text, includes } = await committedKernel(request, files[0]);
    Object.assign(side, { replaces: files[0], shader: `${files[0]}@HEAD`, includes });
    request.texts = { [side.shader]: text };
  }

  const report = await engine.compareSides(request, side);
  const outcome = verdictOf(report, flags.identical ?? false);
  const rows = report.rows.map(({ b, between }) => ({
    b,
    between: between?.kind === 'differs' ? { ...between, address: undefined } : between,
  }));
  return {
    exitCode: EXIT_CODES[outcome.verdict],
    json: { version: 1, ...outcome, a: report.a.result, b: report.b.result, rows },
    text: () => besideText(report, outcome),
  };
};

export default beside;
