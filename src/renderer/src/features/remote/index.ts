import type { Feature } from '../../shell/feature';
import { useDiffStore } from '../diff/store';
import { useInspectorStore } from '../inspector/store';
import { askHost, askPath } from './hosts';

async function inspect(): Promise<void> {
  const host = await askHost('Open a dump on another machine');
  const path = host && (await askPath('The dump to open', host));
  if (host && path) await useInspectorStore().inspect({ remote: { host }, path });
}

async function compare(): Promise<void> {
  const host = await askHost('Compare two dumps on another machine');
  const got = host && (await askPath('The dump to check', host));
  const ref = got && (await askPath('The reference', host));
  if (host && got && ref) useDiffStore().open({ remote: { host }, got, ref });
}

export default function remote(): Feature {
  return {
    commands: [
      { id: 'remote.open', title: 'Open a Dump on Another Machine…', run: inspect },
      { id: 'remote.compare', title: 'Compare Dumps on Another Machine…', run: compare },
    ].map((command) => ({ ...command, menu: 'File', group: 4 })),
  };
}
