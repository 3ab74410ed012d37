// Feeds damaged files to every parser, a million in all at the default share of 1.
// usage: node --max-old-space-size=512 scripts/fuzz.mjs [SHARE] [SEED] [TARGET…]
import { createJiti } from 'jiti';
import { createServer } from 'vite';

const MAX_RSS_MB = 1024;

const { sourcePlugins } = await createJiti(import.meta.url).import('./build/plugins.ts');
const vite = await createServer({
  plugins: sourcePlugins(),
  server: { ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const { fuzz } = await vite.ssrLoadModule('/test/formats/fuzzing.ts');
const { TARGETS } = await vite.ssrLoadModule('/test/reliability/fuzz-targets.ts');
const [share = 1, seed = 1, ...named] = process.argv.slice(2);

const table = {};
for (const [name, target] of Object.entries(TARGETS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  const count = Math.ceil(target.count * Number(share));
  const { faults, slowestMs, ...counts } = await fuzz({ ...target, seed: Number(seed), count });
  for (const { input, name: file, cause } of faults.slice(0, 5))
    console.error(`${name}, input ${input}, from ${file}: ${cause}`);
  table[name] = { ...counts, faults: faults.length, slowestMs: Math.round(slowestMs) };
}
await vite.close();
const peakMb = Math.round(process.resourceUsage().maxRSS / 1024);
console.table(table);
console.log(`Peak memory: ${peakMb} MB`);
const isClean = Object.values(table).every(({ faults }) => faults === 0) && peakMb <= MAX_RSS_MB;
process.exitCode = isClean ? 0 : 1;
