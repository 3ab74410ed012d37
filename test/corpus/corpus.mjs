// Runs faulty kernels and their right twins through the built command line, and scores the findings.
// It needs only Node and out/, so that it also runs on a GPU host without the development packages.
//
// HALF/ALGORITHM/ holds right kernels, their *.case.yaml files, and faults.mjs, which lists:
//   name      what is wrong
//   case      the case to run
//   file      the kernel to edit
//   replace   [right text, faulty text, another file?][]; each right text occurs once
//   kind      the finding that it must get
//   at        optional: texts, of which the finding's line or related line must hold one
//   says      optional: a pattern for the message
//   source    optional: the public report of such a fault
//   mayHide   optional: a race that some schedules do not show in the numbers
//   heldOut   written after the detectors were
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const ROOT = fileURLToPath(new URL('.', import.meta.url));
const CLI = join(ROOT, '../../out/main/cli.js');

/** What these find depends on the adapter's subgroup size or on its scheduling. */
export const ADAPTER_KINDS = ['subgroup-size', 'nondeterministic'];

const foldersIn = (path) =>
  readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

/** Such as `numbers/softmax`. */
export const algorithms = () =>
  foldersIn(ROOT).flatMap((half) => foldersIn(join(ROOT, half)).map((name) => `${half}/${name}`));

export const faultsOf = async (algorithm) =>
  (await import(pathToFileURL(join(ROOT, algorithm, 'faults.mjs')).href)).default;

function applyFault(folder, fault) {
  for (const [right, faulty, file = fault.file] of fault.replace) {
    const parts = readFileSync(join(folder, file), 'utf8').split(right);
    if (parts.length !== 2) {
      throw new Error(`${fault.name}: "${right}" occurs ${parts.length - 1} times in ${file}`);
    }
    writeFileSync(join(folder, file), parts.join(faulty));
  }
}

const lineOf = ({ file, line } = {}) =>
  file && line ? readFileSync(file, 'utf8').split('\n')[line - 1] : '';

function isHit(finding, { kind, at, says }) {
  const lines = [finding, finding.related].map((place) => lineOf(place));
  const isPlaced = !at || at.some((text) => lines.some((line) => line.includes(text)));
  return finding.kind === kind && isPlaced && (!says || says.test(finding.message));
}

function runCases(cases, flags) {
  const words = [CLI, 'run', ...cases, '--json', ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, words, { maxBuffer: 1e9 });
  const output = JSON.parse(stdout.toString() || 'null');
  if (output?.cases) return output.cases;
  throw new Error(`kernelscope did not run the cases:\n${stdout}${stderr}`);
}

const accusations = ({ findings }) => findings.filter(({ kind }) => kind !== 'note');

const summary = (result) => ({
  verdict: result.verdict,
  findings: accusations(result).map(({ kind, line, message }) => ({ kind, line, message })),
});

/** `rank` is the place of the right finding among the accusations, from 1, or 0 for a miss. */
export async function score(algorithm, adapter) {
  const source = join(ROOT, algorithm);
  const faults = await faultsOf(algorithm);
  const twins = readdirSync(source).filter((name) => name.endsWith('.case.yaml'));
  const scratch = mkdtempSync(join(tmpdir(), 'kernelscope-corpus-'));
  try {
    const faulty = faults.map((fault, index) => {
      const folder = join(scratch, String(index));
      cpSync(source, folder, { recursive: true });
      applyFault(folder, fault);
      return join(folder, fault.case);
    });
    const results = runCases(
      [...faulty, ...twins.map((name) => join(source, name))],
      [
        ...(algorithm.startsWith('sanitizer/') ? ['--sanitize'] : []),
        ...(adapter ? ['--adapter', adapter] : []),
      ],
    );
    return {
      algorithm,
      adapter: results.find((result) => result.adapter)?.adapter.name,
      faults: faults.map((fault, index) => ({
        name: fault.name,
        kind: fault.kind,
        heldOut: fault.heldOut ?? false,
        mayHide: fault.mayHide ?? false,
        rank: 1 + accusations(results[index]).findIndex((finding) => isHit(finding, fault)),
        ...summary(results[index]),
      })),
      twins: results.slice(faults.length).map((result, index) => ({
        name: twins[index],
        isClean: result.verdict === 'pass' && accusations(result).length === 0,
        ...summary(result),
      })),
    };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
