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
