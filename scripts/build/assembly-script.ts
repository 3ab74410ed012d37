import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type { Plugin } from 'vite';

const SUFFIX = '.as.ts?wasm';
const OPTIONS = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--importMemory'];
const { version } = createRequire(import.meta.url)('assemblyscript/package.json');

async function compile(entry: string): Promise<Uint8Array> {
  const { default: asc } = await import('assemblyscript/asc');
  let binary: Uint8Array | undefined;
  const { error, stderr } = await asc.main(
    [basename(entry), '--baseDir', dirname(entry), '--outFile', 'out.wasm', ...OPTIONS],
    { writeFile: (_name, contents) => void (binary = contents as Uint8Array) },
  );
  if (error || !binary) throw new Error(`${entry}\n${stderr.toString()}`);
  return binary;
}

/** Turns `import binary from './name.as.ts?wasm'` into the compiled bytes. */
export function assemblyScript(): Plugin {
  return {
    name: 'assembly-script',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return null;
      const entry = id.slice(0, -'?wasm'.length);
      const hash = createHash('sha256').update([version, basename(entry), ...OPTIONS].join());
      for (const name of readdirSync(dirname(entry)).filter((each) => each.endsWith('.as.ts'))) {
        this.addWatchFile(join(dirname(entry), name));
        hash.update(readFileSync(join(dirname(entry), name)));
      }
      // The compiler takes longer than the rest of the build.
      const cached = join('.cache', 'wasm', `${hash.digest('hex')}.wasm`);
      if (!existsSync(cached)) {
        mkdirSync(dirname(cached), { recursive: true });
        // Builds run side by side, and none may read half a file.
        const draft = `${cached}.${randomUUID()}`;
        writeFileSync(draft, await compile(entry));
        renameSync(draft, cached);
      }
      return `export default new Uint8Array([${readFileSync(cached).join()}]);`;
    },
  };
}
