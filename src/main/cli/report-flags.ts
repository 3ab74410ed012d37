import type { Command } from 'commander';
import type { ReportSection, Subject } from '../../core/report';
import type { EngineContext } from '../engine/context';
import { engineFor, type RemoteFlags } from './remote-flag';

export interface ReportFlags {
  junit?: string;
  html?: string;
}

export const withJunitFlag = (command: Command): Command =>
  command.option('--junit <FILE>', 'write a JUnit report too');

export const withReportFlags = (command: Command): Command =>
  withJunitFlag(command).option('--html <FILE>', 'write a self-contained HTML report too');

export const wantsReport = ({ junit, html }: ReportFlags): boolean => (junit ?? html) !== undefined;

/** Read without the parser, which stops at the first word that it refuses. */
export function reportFlagsIn(words: readonly string[]): ReportFlags {
  const flags: ReportFlags = {};
  for (const [index, word] of words.entries()) {
    if (word === '--') break;
    for (const kind of ['junit', 'html'] as const) {
      const next = words.at(index + 1);
      if (word === `--${kind}` && next && !next.startsWith('-')) flags[kind] = next;
      if (word.startsWith(`--${kind}=`)) flags[kind] = word.slice(word.indexOf('=') + 1);
    }
  }
  return flags;
}

/** Loads nothing unless a report is wanted. */
export async function sectionFor(
  context: EngineContext,
  flags: ReportFlags & RemoteFlags,
  subject: Subject,
): Promise<ReportSection | undefined> {
  if (!wantsReport(flags)) return undefined;
  const { gatherSection } = await import('../../core/report');
  const { detailApi } = await import('../engine/detail');
  const { provenanceApi } = await import('../engine/provenance');
  const local = () => ({ ...detailApi(context), ...provenanceApi(context) });
  return gatherSection(await engineFor(context, flags, local), subject);
}
