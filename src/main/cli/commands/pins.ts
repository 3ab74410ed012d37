import { join, resolve } from 'node:path';
import { InputError } from '../../../core/errors';
import {
  lockOfCase,
  pinCounts,
  type PinnedEntry,
  type PinsReport,
} from '../../../core/protocol/pins';
import { writeWhole } from '../../engine/atomic-write';
import { pinsApi } from '../../engine/pins';
import type { CaseFlags } from '../case-flags';
import { caseRequests, isFolder } from '../case-requests';
import { colors } from '../colors';
import { EXIT_CODES, type CommandAction } from '../command';
import { displayPath, findingText } from '../findings-text';
import { plainText } from '../plain-text';
import { engineFor } from '../remote-flag';

interface PinsFlags extends CaseFlags {
  lock?: string;
  update?: boolean;
  addedOnly?: boolean;
  resourcesOnly?: boolean;
  define?: Record<string, string>;
}

function defaultLock([path, ...more]: string[]): string {
  if (more.length === 0) return isFolder(path) ? join(path, 'kernels.pins.yaml') : lockOfCase(path);
  throw new InputError({
    problem: 'Several paths have no default lock file',
    remedy: 'Give --lock.',
  });
}

function entryLines({ name, status, changes, beyondDefaults }: PinnedEntry): string[] {
  if (status === 'same' && beyondDefaults.length === 0) return [];
  const beyond = beyondDefaults.map((excess) => `would not run in a stock browser: ${excess}`);
  return [
    `${status.padEnd(7)}  ${name}`,
    ...[...changes, ...beyond].map((line) => `         ${line}`),
  ];
}

function pinsText(report: PinsReport, lock: string, isWritten: boolean): string {
  const { verdict, entries, findings } = report;
  if (verdict === 'error') return findings.map(findingText).join('\n');
  const mark = verdict === 'pass' ? colors.green('✓') : colors.red('✕');
  const advice = verdict === 'pass' ? '' : ' If that is meant, pin it with --update.';
  return [
    ...entries.flatMap(entryLines).map(plainText),
    ...findings.map(findingText),
    `${mark} ${pinCounts(report)}${isWritten ? ` Wrote ${displayPath(lock)}.` : advice}`,
  ].join('\n');
}

const pins: CommandAction<PinsFlags> = async (context, operands, flags) => {
  const lock = resolve(flags.lock ?? defaultLock(operands));
  const kernels = operands.filter((path) => !/\.ya?ml$/i.test(path) && !isFolder(path));
  const others = operands.filter((path) => !kernels.includes(path));
  const mode = flags.addedOnly ? 'added-only' : flags.resourcesOnly ? 'resources-only' : 'exact';
  const engine = await engineFor(context, flags, pinsApi);
  const { report: checked, text } = await engine.pins({
    cases: (await caseRequests(context, others, flags)).map(({ request }) => request),
    kernels: kernels.map((path) => resolve(path)),
    defines: flags.define,
    lock,
    mode,
  });
  const mayWrite = mode === 'exact' || checked.verdict === 'pass';
  const isWritten = flags.update === true && text !== undefined && mayWrite;
  if (isWritten) await writeWhole(lock, text);
  const report: PinsReport = isWritten ? { ...checked, verdict: 'pass', findings: [] } : checked;
  return {
    exitCode: EXIT_CODES[report.verdict],
    json: report,
    text: () => pinsText(report, lock, isWritten),
  };
};

export default pins;
