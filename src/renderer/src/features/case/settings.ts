import { KernelscopeError } from '../../../../core/errors';
import { engine } from '../../bridge';
import { pickFrom } from '../../shell/dialogs';
import { useRunStore } from '../../stores/run';

const TIMEOUTS_SECONDS = [2, 5, 10, 30, 120, 600];

const markIf = (isCurrent: boolean): string => (isCurrent ? 'current' : '');

export async function chooseAdapter(): Promise<void> {
  const run = useRunStore();
  const { adapters, findings } = await engine.adapters();
  if (adapters.length === 0) throw new KernelscopeError(...findings);
  const items = [
    { id: undefined, label: 'The fastest at hand', detail: adapters[0].name },
    ...adapters.map(({ id, name, driver, software }) => ({
      id,
      label: name,
      detail: software ? `software, ${driver}` : driver,
    })),
  ].map((item) => ({ ...item, hint: markIf(item.id === run.adapter.name) }));
  const picked = await pickFrom({ title: 'Adapter', items });
  if (picked) run.adapter = { name: picked.id };
}

export async function chooseTimeout(): Promise<void> {
  const run = useRunStore();
  const items = [null, ...TIMEOUTS_SECONDS].map((seconds) => ({
    seconds,
    label: seconds === null ? 'Default' : `${seconds} seconds`,
    hint: markIf(seconds === run.timeoutSeconds),
  }));
  const picked = await pickFrom({ title: 'Stop a run after', items });
  if (picked) run.timeoutSeconds = picked.seconds;
}
