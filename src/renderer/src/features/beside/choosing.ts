import { fileName, InputError } from '../../../../core/errors';
import type { SideB } from '../../../../core/protocol/beside';
import type { StageOutline } from '../../../../core/protocol/run';
import { desktop, engine } from '../../bridge';
import { visible } from '../../format';
import { pickFrom, type PickItem } from '../../shell/dialogs';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { useBesideStore } from './store';

type Choice = PickItem & { open: () => Promise<void> };

export const stagesWithKernels = (): StageOutline[] =>
  useRunStore().outline?.stages.filter(({ kernels }) => kernels.length > 0) ?? [];

async function openPicked(fileA: string, where: Omit<SideB, 'shader'>): Promise<void> {
  const filters = [{ name: 'WGSL', extensions: ['wgsl'] }];
  const shader = (await desktop.pickPaths({ title: 'Side B', pick: 'file', filters })).at(0);
  if (shader === fileA)
    throw new InputError({ file: shader, problem: 'it is side A', remedy: 'Choose a copy of it.' });
  if (shader !== undefined) await useBesideStore().openFile(fileA, { ...where, shader });
}

function kernelChoices({ name: stage, kernels }: StageOutline): Choice[] {
  const beside = useBesideStore();
  return kernels.flatMap(({ file }, index): Choice[] => {
    const pass = kernels.length > 1 ? index : undefined;
    const name = visible(fileName(file));
    const hint = pass === undefined ? undefined : `pass ${pass}`;
    const version = async (title: string, texts: Promise<{ text: string }>): Promise<void> =>
      beside.openText({ file, stage, pass, title, ...(await texts) });
    const own = async () => ({ text: (await useDocumentStore().load(file)).text });
    return [
      { label: `A copy of ${name}`, hint, open: () => version('a copy', own()) },
      {
        label: `${name} at git HEAD`,
        hint,
        open: () => version('at HEAD', engine.committedKernel(useRunStore().request(), file)),
      },
      {
        label: `Another file in place of ${name}…`,
        hint,
        open: () => openPicked(file, { stage, pass }),
      },
    ];
  });
}

async function openFused(run: StageOutline[]): Promise<void> {
  const [first] = run;
  const items = run
    .map(({ name }, index) => ({
      through: name,
      label: visible(name),
      detail: visible(
        run
          .slice(0, index + 1)
          .map((stage) => stage.name)
          .join(', '),
      ),
    }))
    .slice(first.kernels.length > 1 ? 0 : 1);
  const last = await pickFrom({ title: 'The last stage that the kernel replaces', items });
  if (last) await openPicked(first.kernels[0].file, { stage: first.name, through: last.through });
}

/** Asks what to put beside the stage of the selected row. */
export async function chooseSide(): Promise<void> {
  const beside = useBesideStore();
  const stages = stagesWithKernels();
  const selected = stages.findIndex(({ name }) => name === useTableStore().selectedRow?.stage);
  const run = stages.slice(Math.max(selected, 0));
  const items = kernelChoices(run[0]);
  if (run.length > 1 || run[0].kernels.length > 1)
    items.push({ label: 'A fused kernel, from this stage on…', open: () => openFused(run) });
  const { left } = beside;
  if (left && !beside.open) {
    const detail = visible(`${fileName(left.fileA)} and ${left.title}`);
    items.push({ label: 'Side B as you left it', detail, open: () => beside.show(left) });
  }
  await (await pickFrom({ title: `Put beside ${visible(run[0].name)}`, items }))?.open();
}
