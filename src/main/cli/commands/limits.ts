import { fileName } from '../../../core/errors';
import { figureText, limitText } from '../../../core/protocol/number-text';
import {
  evidenceText,
  marginText,
  type LimitProposal,
  type ProposalReport,
} from '../../../core/protocol/proposals';
import { proposalApi } from '../../engine/mutate/proposals';
import type { CaseFlags } from '../case-flags';
import { caseRequest } from '../case-requests';
import { EXIT_CODES, type CommandAction } from '../command';
import { findingText } from '../findings-text';
import { plainText } from '../plain-text';
import { engineFor } from '../remote-flag';
import { tableText, type Column } from '../table-text';

const figure = (title: string, cell: Column<LimitProposal>['cell']): Column<LimitProposal> => ({
  title,
  cell,
  alignRight: true,
});

const COLUMNS: Column<LimitProposal>[] = [
  { title: 'stage', cell: ({ stage }) => plainText(stage) },
  { title: 'tensor', cell: ({ tensor }) => plainText(tensor) },
  figure('now', ({ current }) => current),
  figure('observed', ({ observed }) => figureText(observed)),
  figure('nearest wrong', ({ nearest }) => (nearest ? figureText(nearest.error) : '')),
  figure('margin', ({ margin }) => marginText(margin)),
  figure('proposed relL1', ({ proposed }) => (proposed === null ? '' : limitText(proposed))),
  {
    title: 'nearest is',
    cell: ({ nearest }) =>
      nearest ? plainText(`${fileName(nearest.file)}:${nearest.line} ${nearest.name}`) : '',
  },
];

function proposalsText(report: ProposalReport): string {
  const { rows, findings, verdict } = report;
  if (verdict === 'error') return findings.map(findingText).join('\n');
  const remarks = rows.flatMap(({ stage, tensor, remark }) =>
    remark === undefined ? [] : [plainText(`${stage}/${tensor}: ${remark}`)],
  );
  const closing = verdict === 'pass' ? [evidenceText(report)] : [];
  return [tableText(COLUMNS, rows), '', ...remarks, ...closing].join('\n');
}

const limits: CommandAction<CaseFlags> = async (context, [path], flags) => {
  const engine = await engineFor(context, flags, proposalApi);
  const report = await engine.proposeLimits(caseRequest(path, flags));
  return { exitCode: EXIT_CODES[report.verdict], json: report, text: () => proposalsText(report) };
};

export default limits;
