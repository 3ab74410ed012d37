import { desktop, engine } from '../bridge';
import { useDocumentStore } from '../stores/documents';
import { useRunStore } from '../stores/run';
import { useTabStore } from '../stores/tabs';
import { contributed } from './feature';
import { openPaths } from './opening';
import { session } from './session';

async function restoreTabs(): Promise<void> {
  const documents = useDocumentStore();
  const tabs = useTabStore();
  const kinds = contributed('views').map(({ kind }) => kind);
  const restoring = tabs.all.map(async ({ id, kind }) => {
    const document = kind === 'text' ? await documents.load(id).catch(() => undefined) : undefined;
    const hasText = document && (document.onDisk !== null || id in documents.unsaved);
    if (!hasText && !kinds.includes(kind)) tabs.remove(id);
  });
  await Promise.all(restoring);
}

/** Brings back the drafts and the workspace, then opens what was named, or else an example. */
export async function start(): Promise<void> {
  const documents = useDocumentStore();
  const run = useRunStore();
  // Drafts come first, so that the first run already has them.
  await Promise.all(session.drafts.map(documents.restore));
  await restoreTabs();

  const restored = run.casePath;
  if (restored !== null && !(restored in documents.unsaved)) {
    const [{ kind }] = await desktop.describePaths([restored]);
    if (kind === 'missing') run.casePath = null;
  }
  await openPaths(session.paths);
  if (run.running || run.last) return;
  if (run.casePath !== null) return run.run();
  if (session.paths.length > 0) return;
  const featured = (await engine.shippedCases()).find((shipped) => shipped.featured);
  if (featured && useRunStore().casePath === null) run.open(featured.path);
}
