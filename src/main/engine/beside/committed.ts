import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { readCase } from '../../../core/case/load';
import { InputError } from '../../../core/errors';
import type { CommittedKernel } from '../../../core/protocol/beside';
import type { RunRequest } from '../../../core/protocol/run';
import { includeCandidates, includeFoldersOf } from '../includes';
import { realPath } from '../real-path';
import { TextSnapshot } from '../text-snapshot';

const MAX_TEXT_BYTES = 16 << 20;
const TIMEOUT_MS = 20_000;
/** What git exits with where it finds no repository, no commit or no such file. */
const GIT_NOT_FOUND = 128;

/** A file's text at HEAD, or else git's words on why there is none. */
async function atHead(file: string): Promise<{ text: string } | { absent: string }> {
  const real = realPath(file);
  let folder = dirname(real);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const route = relative(folder, real).replaceAll(sep, '/');
  // A stranger's repository may configure commands. This runs no filter, and may fetch nothing.
  const words = ['-C', folder, 'cat-file', 'blob', `HEAD:./${route}`];
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' };
  try {
    const options = { env, maxBuffer: MAX_TEXT_BYTES, timeout: TIMEOUT_MS, windowsHide: true };
    const { stdout } = await promisify(execFile)('git', words, options);
    return { text: stdout.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n') };
  } catch (error) {
    const { code, message, stderr = '' } = error as Error & { code?: unknown; stderr?: string };
    if (code === GIT_NOT_FOUND) return { absent: stderr.trim().split('\n')[0] };
    const remedy = code === 'ENOENT' ? 'Install git.' : message.split('\n')[0];
    throw new InputError({ file, problem: 'git could not read it', remedy });
  }
}

export async function committedKernel(
  request: RunRequest,
  kernel: string,
): Promise<CommittedKernel> {
  const own = await atHead(kernel);
  if ('absent' in own) {
    const remedy = `git says: ${own.absent}`;
    throw new InputError({ file: kernel, problem: 'it has no version at git HEAD', remedy });
  }
  const current = new TextSnapshot(request.texts);
  const folders = includeFoldersOf(readCase(request.case, current)).map((folder) =>
    resolve(dirname(request.case), folder),
  );
  const includes: CommittedKernel['includes'] = {};
  const texts = new Map([[kernel, own.text]]);
  for (const [path, text] of texts) {
    for (const candidates of includeCandidates({ path, text }, kernel, folders)) {
      const versions = await Promise.all(candidates.map(atHead));
      for (const [at, version] of versions.entries()) {
        const file = candidates[at];
        if ('text' in version) texts.set(file, (includes[file] = version.text));
        // A newer file must not hide the one that the commit has.
        else if (versions.some((other) => 'text' in other)) includes[file] = null;
        // What git does not track, such as an installed package, is taken as it is.
        else texts.set(file, current.readText(file) ?? '');
      }
    }
  }
  return { text: own.text, includes };
}
