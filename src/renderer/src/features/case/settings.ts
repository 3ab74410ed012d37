import { findingsOf } from '../../../../core/errors';
import type { AdapterSetting } from '../../../../core/protocol/run';
import { engine } from '../../bridge';
import { pickFrom, type PickItem } from '../../shell/dialogs';
import { useRunStore } from '../../stores/run';
import { askHost } from '../remote/hosts';

const TIMEOUTS_SECONDS = [2, 5, 10, 30, 120, 600];

const markIf = (isCurrent: boolean): string => (isCurrent ? 'current' : '');

async function chooseHost(): Promise<void> {
  const host = await askHost('Run on another machine');
  if (host !== undefined) useRunStore().adapter = { host };
}

/** A machine that cannot be reached, or has no adapter, must still let the user leave it. */
export async function chooseAdapter(): Promise<void> {
  const run = useRunStore();
  const { host } = run.adapter;
  const { adapters, findings } = await engine
    .adapters({ adapter: { host } })
    .catch((error: unknown) => ({ adapters: [], findings: findingsOf(error) }));
  const on = host === undefined ? '' : ` on ${host}`;
  const choices: (PickItem & { adapter?: AdapterSetting })[] = [
    {
      adapter: { host },
      label: `The fastest at hand${on}`,
      detail: adapters.at(0)?.name ?? findings.at(0)?.message,
    },
    ...adapters.map(({ id, name, driver, software }) => ({
      adapter: { host, name: id },
      label: name + on,
      detail: software ? `software, ${driver}` : driver,
    })),
  ].map((item) => {
    const { name }: AdapterSetting = item.adapter;
    return { ...item, hint: markIf(name === run.adapter.name) };
  });
  if (host !== undefined) choices.push({ adapter: {}, label: 'This machine' });
  choices.push({ label: 'Another machine…', detail: 'through ssh' });
  const picked = await pickFrom({ title: 'Adapter', items: choices });
  if (picked?.adapter) run.adapter = picked.adapter;
  else if (picked) await chooseHost();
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
