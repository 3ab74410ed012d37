import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../../../core/errors';
import { onFile } from '../file-source';

const MAX_TEXT_BYTES = 16 << 20;
const TIMEOUT_MS = 20_000;

export async function committedText(file: string): Promise<string> {
  const real = onFile(file, () => realpathSync(file));
  // A stranger's repository may configure commands. This runs no filter, and may fetch nothing.
  const words = ['-C', dirname(real), 'cat-file', 'blob', `HEAD:./${basename(real)}`];
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' };
  try {
    const options = { env, maxBuffer: MAX_TEXT_BYTES, timeout: TIMEOUT_MS, windowsHide: true };
    const { stdout } = await promisify(execFile)('git', words, options);
    return stdout.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    const remedy = code === 'ENOENT' ? 'Install git.' : `git says: ${stderr.trim().split('\n')[0]}`;
    throw new InputError({ file, problem: 'it has no version at git HEAD', remedy });
  }
}
