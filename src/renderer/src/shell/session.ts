import { effectScope, ref, watch, type Ref } from 'vue';
import type { Session } from '../../../core/protocol/desktop';
import { desktop, onDesktop } from '../bridge';

/** What the desktop process knew when this page loaded. */
export let session: Session;

export const recent = ref<string[][]>([]);
export const storageProblem = ref<string | null>(null);

const lasting = effectScope(true);
const keptRefs = new Map<string, Ref>();

export async function loadSession(): Promise<void> {
  onDesktop('recent', (entries) => (recent.value = entries));
  onDesktop('storageProblem', (problem) => (storageProblem.value = problem));
  session = await desktop.session();
  recent.value = session.recent;
  storageProblem.value = session.storageProblem;
}

/** A ref of JSON data that is restored at the next start. One key always gives the same ref. */
export function kept<Value>(key: string, initial: Value): Ref<Value> {
  if (!keptRefs.has(key)) {
    const value = ref(key in session.workspace ? session.workspace[key] : initial);
    keptRefs.set(key, value);
    const keep = () => {
      session.workspace[key] = value.value;
      return desktop.keepWorkspace(session.workspace);
    };
    lasting.run(() => watch(value, keep, { deep: true }));
  }
  return keptRefs.get(key) as Ref<Value>;
}
