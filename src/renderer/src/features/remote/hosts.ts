import { engine } from '../../bridge';
import { pickFrom } from '../../shell/dialogs';
import { kept } from '../../shell/session';

const KEPT_ENTRIES = 12;

/** One of the earlier answers, or a typed one. It is remembered once `check` has accepted it. */
async function askText(
  key: string,
  { title, placeholder, verb }: { title: string; placeholder: string; verb: string },
  check: (text: string) => Promise<unknown>,
): Promise<string | undefined> {
  const earlier = kept<string[]>(key, []);
  const picked = await pickFrom({
    title,
    items: earlier.value.map((text) => ({ text, label: text })),
    typed: { placeholder, item: (text) => ({ text, label: `${verb} ${text}` }) },
  });
  if (!picked) return undefined;
  await check(picked.text);
  earlier.value = [...new Set([picked.text, ...earlier.value])].slice(0, KEPT_ENTRIES);
  return picked.text;
}

export function askHost(title: string): Promise<string | undefined> {
  const placeholder = 'A host as ssh knows it, such as user@gpu-box';
  return askText('run.recentHosts', { title, placeholder, verb: 'Connect to' }, (host) =>
    engine.adapters({ adapter: { host } }),
  );
}

/** The engine there starts in the home folder, and no shell expands `~` for it. */
const fromHome = (path: string): string => path.replace(/^~(\/+|$)/, './');

export async function askPath(title: string, host: string): Promise<string | undefined> {
  const placeholder = `A file or folder on ${host}, such as /data/run7/out.pt`;
  const typed = await askText(
    `remote.paths ${host}`,
    { title, placeholder, verb: 'Open' },
    (path) => engine.openCapture({ remote: { host }, path: fromHome(path) }),
  );
  return typed && fromHome(typed);
}
