// Feeds mutated files to every capture reader.
// usage: node --max-old-space-size=512 scripts/fuzz-formats.mjs [COUNT] [SEED]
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
const [count = 500_000, seed = 1] = process.argv.slice(2).map(Number);
const { accepted, refused, slowestMs, faults } = await fuzz({ seed, count });
await vite.close();
const peakMb = Math.round(process.resourceUsage().maxRSS / 1024);

for (const { input, name, cause } of faults.slice(0, 20)) {
  console.error(`input ${input}, from ${name}: ${cause}`);
}
console.table({
  accepted,
  refused,
  faults: faults.length,
  slowestMs: Math.round(slowestMs),
  peakMb,
});
process.exitCode = faults.length > 0 || peakMb > MAX_RSS_MB ? 1 : 0;
