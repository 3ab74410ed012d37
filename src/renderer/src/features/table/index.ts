import { hasFigures } from '../../../../core/protocol/challenge-text';
import { countText, figureText } from '../../../../core/protocol/number-text';
import { isFailure, type Figure, type Row } from '../../../../core/protocol/result';
import { NO_FIGURE, whyUnmeasured } from '../../../../core/report/unmeasured';
import { desktop } from '../../bridge';
import { visible } from '../../format';
import { pickFrom } from '../../shell/dialogs';
import type { Column, Feature } from '../../shell/feature';
import { notify } from '../../shell/notices';
import { useTableStore } from '../../stores/table';

const NO_CELL = { text: NO_FIGURE, tone: 'muted' } as const;

/** A row without tensors behind it has no figures, whatever its fields hold. */
const figureCell = (row: Row, figure: Figure) =>
  row.count === 0 || !hasFigures(row) || whyUnmeasured(row)
    ? NO_CELL
    : { text: figureText(figure), title: String(figure) };

const COLUMNS: Column[] = [
  {
    id: 'relL1',
    title: 'Rel. L1',
    about: 'Σ|got − ref| / Σ|ref|',
    order: 10,
    widthPx: 60,
    cell: (row) => ({
      ...(row.verdict === 'fail' && { tone: 'fail' }),
      ...figureCell(row, row.relL1),
    }),
  },
  {
    id: 'limit',
    title: 'Limit',
    order: 20,
    widthPx: 64,
    cell: ({ limit }) => ({ text: limit.text, title: limit.text, tone: 'muted' }),
  },
  {
    id: 'meanAbsRef',
    title: 'Mean |ref|',
    order: 30,
    widthPx: 62,
    cell: (row) => figureCell(row, row.meanAbsRef),
  },
  {
    id: 'maxAbs',
    title: 'Max |d|',
    about: 'max |got − ref|',
    order: 40,
    widthPx: 60,
    cell: (row) => figureCell(row, row.maxAbs),
  },
  {
    id: 'nonFinite',
    title: 'NaN, Inf',
    about: 'Non-finite values: in the output / in the reference',
    order: 50,
    widthPx: 54,
    cell(row) {
      if (whyUnmeasured(row)) return NO_CELL;
      const {
        nonFinite: { got, ref },
        verdict,
      } = row;
      const text = `${countText(got)} / ${countText(ref)}`;
      return { text, title: text, tone: got + ref > 0 && verdict === 'fail' ? 'fail' : 'muted' };
    },
  },
];

export default function tableFeature(): Feature {
  const table = useTableStore();
  const hasFailures = () => table.failures.length > 0;
  const hasPages = () => table.pages.size > 1;
  const hasSteps = () => table.steps.size > 1;

  async function copyRow(): Promise<void> {
    await desktop.copyText(JSON.stringify(table.selectedRow, null, 2));
    notify('Copied the row with its figures in full.');
  }

  async function pickArm(): Promise<void> {
    const passing = table.sideB?.outcome?.verdict === 'error' ? 'error' : 'pass';
    const items = [...table.pages].flatMap(([page, { indices }]) => {
      const { arm } = table.rows[indices[0]];
      const fails = indices.some((index) => isFailure(table.worseRows[index]));
      const hint = table.stale || table.awaitsB ? 'stale' : fails ? 'fail' : passing;
      return arm === undefined ? [] : { page, label: visible(arm), hint };
    });
    const picked = await pickFrom({ title: 'Go to an arm', items });
    if (picked) table.selectPage(picked.page);
  }

  return {
    columns: COLUMNS,
    commands: [
      {
        id: 'go.nextFailure',
        title: 'Next Failure',
        key: 'F8',
        menu: 'Go',
        group: 1,
        enabled: hasFailures,
        run: () => table.moveToFailure(1),
      },
      {
        id: 'go.previousFailure',
        title: 'Previous Failure',
        key: 'Shift+F8',
        menu: 'Go',
        group: 1,
        enabled: hasFailures,
        run: () => table.moveToFailure(-1),
      },
      {
        id: 'go.nextStep',
        title: 'Next Step',
        key: 'F6',
        menu: 'Go',
        group: 2,
        enabled: hasSteps,
        run: () => table.moveStep(1),
      },
      {
        id: 'go.previousStep',
        title: 'Previous Step',
        key: 'Shift+F6',
        menu: 'Go',
        group: 2,
        enabled: hasSteps,
        run: () => table.moveStep(-1),
      },
      {
        id: 'go.arm',
        title: 'Go to Arm…',
        menu: 'Go',
        group: 2,
        enabled: () =>
          [...table.pages.values()].some(({ indices }) => table.rows[indices[0]].arm !== undefined),
        run: pickArm,
      },
      {
        id: 'go.nextArm',
        title: 'Next Arm, Rivals or Refusals',
        key: 'CmdOrCtrl+F6',
        menu: 'Go',
        group: 2,
        enabled: hasPages,
        run: () => table.movePage(1),
      },
      {
        id: 'go.previousArm',
        title: 'Previous Arm',
        key: 'CmdOrCtrl+Shift+F6',
        menu: 'Go',
        group: 2,
        enabled: hasPages,
        run: () => table.movePage(-1),
      },
      {
        id: 'table.copyRow',
        title: 'Copy Selected Row',
        menu: 'Edit',
        enabled: () => table.selectedRow !== undefined && !table.stale,
        run: copyRow,
      },
    ],
  };
}
