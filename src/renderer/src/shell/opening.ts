import { InputError } from '../../../core/errors';
import { desktop } from '../bridge';
import { currentPick, showError } from './dialogs';
import { contributed, inOrder } from './feature';

/** Offers the files to each feature's opener in turn. Those up to `afterOrder` are passed over. */
export async function openPaths(paths: string[], afterOrder = -Infinity): Promise<void> {
  if (paths.length === 0) return;
  currentPick.value?.answer();
  try {
    const entries = await desktop.describePaths(paths);
    const missing = entries.find(({ kind }) => kind === 'missing');
    if (missing) throw new InputError({ problem: `${missing.path} does not exist` });
    for (const opener of inOrder(contributed('openers')))
      if (opener.order > afterOrder && (await opener.open(entries))) return;
    throw new InputError({ file: paths[0], problem: 'not a case, a kernel or a capture' });
  } catch (error) {
    showError(error, 'Cannot open');
  }
}
