import { fileName } from '../../../core/errors';
import { useRunStore } from '../stores/run';
import { useTabStore } from '../stores/tabs';

/** What the window is about: the open case, unless the front tab hides the case's table. */
export function subject(): string | undefined {
  const { view, active } = useTabStore();
  if (view?.wide || view?.table) return active?.title;
  const { outline, casePath } = useRunStore();
  return outline?.title ?? (casePath === null ? undefined : fileName(casePath));
}
