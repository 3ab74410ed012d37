import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import type { InputRecord, ProvenanceApi } from '../../core/protocol/provenance';
import type { EngineContext } from './context';
import type { FileSource } from './file-source';
import { VERSION } from './installation';
import { isInside } from './is-inside';
import type { RunInputs } from './kept-results';
import { realPath } from './real-path';

const MAX_HASHED_BYTES = 2 ** 31;
const CHUNK_BYTES = 4 << 20;

async function hashOf(source: FileSource): Promise<string | null> {
  if (source.size > MAX_HASHED_BYTES) return null;
  const hash = createHash('sha256');
  const buffer = new Uint8Array(Math.min(CHUNK_BYTES, source.size));
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
    const chunk = buffer.subarray(0, source.size - offset);
    await source.readInto(chunk, offset);
    hash.update(chunk);
  }
  return hash.digest('hex');
}

function dawnVersion(): string {
  const folder = dirname(createRequire(import.meta.url).resolve('webgpu'));
  const text = readFileSync(join(folder, 'package.json'), 'utf8');
  return (JSON.parse(text) as { version: string }).version;
}

async function inputRecords(
  { casePath, named = [], texts = new Map(), files }: RunInputs,
  hashes: boolean,
): Promise<InputRecord[]> {
  const allowed = named.map(realPath);
  // Links are followed, since a stranger's folder may hold one that leads anywhere.
  const isForeign = (real: string): boolean =>
    casePath !== undefined &&
    extname(real) !== '.wgsl' &&
    ![realPath(dirname(casePath)), ...allowed].some((folder) => isInside(folder, real));
  const records = [...texts].map(([path, text]): InputRecord => {
    const sha256 = createHash('sha256').update(text).digest('hex');
    return { path, bytes: Buffer.byteLength(text), sha256, foreign: isForeign(realPath(path)) };
  });
  for (const source of new Map(files.map((file) => [file.name, file])).values()) {
    const sha256 = hashes ? await hashOf(source) : null;
    const foreign = isForeign(source.realPath);
    records.push({ path: source.name, bytes: source.size, sha256, foreign });
  }
  return records;
}

export const provenanceApi = ({ results }: EngineContext): ProvenanceApi => ({
  provenance: async (runId, { hashes = true } = {}) => ({
    versions: {
      kernelscope: VERSION,
      webgpu: dawnVersion(),
      node: process.versions.node,
      system: `${process.platform} ${process.arch}`,
    },
    inputs: runId === '' ? [] : await inputRecords(results.inputs(runId), hashes),
  }),
});
