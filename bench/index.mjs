// Runs every benchmark of the product in turn. `kernels.mjs`, which needs a large GPU, is left out.
// usage: npm run bench [-- NAME…]
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const ALL = ['product', 'edit', 'window', 'inspect', 'drafts', 'sanitizer', 'mutate', 'diff'];
const names = process.argv.length > 2 ? process.argv.slice(2) : ALL;

const failed = names.filter((name) => {
  console.log(`\n# ${name}`);
  const script = fileURLToPath(new URL(`${name}.mjs`, import.meta.url));
  return spawnSync(process.execPath, [script], { stdio: 'inherit' }).status !== 0;
});
if (failed.length > 0) console.error(`Did not finish: ${failed.join(', ')}`);
process.exitCode = failed.length > 0 ? 1 : 0;
