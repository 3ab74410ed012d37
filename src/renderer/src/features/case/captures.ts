import { isSelfDescribing } from '../../../../core/diff/sides';
import { fileName, findingsOf } from '../../../../core/errors';
import type { PathEntry } from '../../../../core/protocol/desktop';
import { engine } from '../../bridge';
import { ask } from '../../shell/dialogs';
import { notify } from '../../shell/notices';
import { useRunStore } from '../../stores/run';

/** Runs raw captures through the shipped case whose layouts fit them. */
export async function openCaptures(entries: PathEntry[]): Promise<boolean> {
  if (entries.some(({ path, kind }) => kind !== 'file' || isSelfDescribing(path))) return false;
  const paths = entries.map(({ path }) => path);
  try {
    const fit = await engine.fitCaptures(paths);
    useRunStore().open(fit.case, fit.variant);
    notify(`Running ${paths.map(fileName).join(' and ')}`);
    return true;
  } catch (error) {
    if (paths.length === 1) return false;
    const choice = await ask({
      title: 'These captures fit no case',
      lines: findingsOf(error).map(({ message }) => message),
      choices: ['Open as Raw Dumps'],
    });
    return choice === undefined;
  }
}
