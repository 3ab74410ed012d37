import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DTYPES } from '../../src/core/dtypes';
import { diffApi } from '../../src/main/engine/diff';
import { EngineContext } from '../../src/main/engine/context';
import { DATA } from '../formats/files';
import { folderWith } from '../project/scratch';
import { context, kernelscope, shipped } from '../run/cases';
import { npy } from '../window/project';
import { noise } from './tensors';

const REF = noise(256);
const times = (factor, values = REF) => values.map((value) => value * factor);

/** Two folders of .npy files, from lists of values by name. */
function dumps(got, ref) {
  const files = Object.entries({ got, ref }).flatMap(([side, tensors]) =>
    Object.entries(tensors).map(([name, values]) => [`${side}/${name}.npy`, npy(values)]),
  );
  return folderWith(Object.fromEntries(files));
}

const diffPaths = async (got, ref, request) =>
  (await diffApi(context).diff({ got, ref, ...request })).result;

function diff(got, ref, request) {
  const root = dumps(got, ref);
  return diffPaths(join(root, 'got'), join(root, 'ref'), request);
}

const verdicts = ({ rows }) => rows.map(({ tensor, verdict }) => `${tensor}: ${verdict}`);

describe('pairing', () => {
  test('rows are in natural order, and a tensor that one side lacks fails', async () => {
    const both = { 'layer.100': REF, 'layer.65': REF };
    const result = await diff({ ...both, extra: REF }, { ...both, 'layer.7': REF });
    expect(verdicts(result)).toEqual([
      'extra: fail',
      'layer.7: fail',
      'layer.65: pass',
      'layer.100: pass',
    ]);
    expect(result).toMatchObject({ verdict: 'fail', firstFailure: { tensor: 'extra' } });
  });

  test('map, only and ignore pair and pick names', async () => {
    const sides = [
      { 'blk.0.q': REF, 'blk.0.k': REF, 'blk.1.q': times(2), scratch: REF },
      { 'layers.0.q': REF, 'layers.0.k': REF, 'layers.1.q': REF },
    ];
    const map = ['blk.*=layers.*'];
    const picked = await diff(...sides, { map, only: ['*.q'] });
    expect(verdicts(picked)).toEqual(['blk.0.q: pass', 'blk.1.q: fail']);
    expect(picked.rows[0].refTensor).toBe('layers.0.q');
    expect((await diff(...sides, { map, ignore: ['scratch', 'layers.1.*'] })).verdict).toBe('pass');
  });

  test.each([[{ only: ['b'] }], [{ map: ['b=a'] }], [{ ignore: ['*'] }], [{ map: ['a'] }]])(
    '%j leaves nothing to compare, which is an error',
    async (request) => {
      const result = await diff({ a: REF }, { a: REF }, request);
      expect(result).toMatchObject({ verdict: 'error', findings: [{ kind: 'input' }] });
    },
  );
});

describe('checks that cannot fail', () => {
  const zeros = times(0);
  test('a row of zeros fails the command only if it is alone', async () => {
    const result = await diff({ bias: zeros, y: REF }, { bias: zeros, y: REF });
    expect([result.verdict, ...verdicts(result)]).toEqual(['pass', 'bias: vacuous', 'y: pass']);
    expect((await diff({ bias: zeros }, { bias: zeros })).verdict).toBe('fail');
    expect((await diff({ bias: REF, y: REF }, { bias: zeros, y: REF })).verdict).toBe('fail');
  });

  test('limits that zeros would meet fail it in any company', async () => {
    const sides = { quiet: times(1e-6), y: REF };
    expect((await diff(sides, sides, { limits: { atol: 1e-3 } })).verdict).toBe('fail');
  });

  test('the same file and name is vacuous, and a copy of it is not', async () => {
    const quants = join(DATA, 'samples/quants.gguf');
    const copy = join(folderWith({}), 'copy.gguf');
    copyFileSync(quants, copy);
    expect((await diffPaths(quants, copy)).verdict).toBe('pass');
    const itself = await diffPaths(quants, join(DATA, 'samples/../samples/quants.gguf'));
    expect(new Set([itself.verdict, ...itself.rows.map((row) => row.verdict)])).toEqual(
      new Set(['fail', 'vacuous']),
    );
  });
});

test('block types must be equal unless a limit is given', async () => {
  const block = (code) =>
    Buffer.concat([DTYPES.f16.encode([0.5]), Buffer.alloc(32, 100).fill(code, 7, 8)]);
  const root = folderWith({ 'got.bin': block(101), 'ref.bin': block(100) });
  const blocks = (limits) =>
    diffPaths(join(root, 'got.bin'), join(root, 'ref.bin'), { raw: { dtype: 'q8_0' }, limits });
  expect((await blocks({})).rows).toMatchObject([{ verdict: 'fail', mismatches: 1, maxAbs: 0.5 }]);
  expect((await blocks({ precision: 'q8' })).verdict).toBe('pass');
});

test('among rows that drift, the largest jump is reported and explained', async () => {
  const layers = Array.from({ length: 40 }, (_, layer) => noise(256, layer + 1));
  const wobble = noise(256, 99);
  const drifted = layers.map((values, layer) =>
    values.map((value, at) => value * (layer >= 30 ? 2 : 1) + 1e-4 * (1 + layer / 9) * wobble[at]),
  );
  const named = (all) => Object.fromEntries(all.map((values, layer) => [`layer.${layer}`, values]));
  const cwd = dumps(named(drifted), named(layers));
  const { json } = kernelscope(['diff', 'got', 'ref', '--json'], { cwd });
  expect(json).toMatchObject({
    firstFailure: { tensor: 'layer.0' },
    largestJump: { tensor: 'layer.30' },
  });
  expect(json.findings.map(({ row }) => row)).toEqual([30, 31, 32, 33, 34, 35, 36, 37, 38, 39]);
  const { stdout } = kernelscope(['diff', 'got', 'ref'], { cwd });
  expect(stdout).toContain("layer.30: scaled: The values are the reference's times 2.");
  expect(stdout).toContain('findings on 5 more rows (5 scaled)');
});

test('a cause that only a late row has is among those that the terminal shows', () => {
  const named = (valuesOf) =>
    Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`t${at}`, valuesOf(at)]));
  const got = named((at) => (at === 9 ? REF.toReversed() : times(at === 3 ? 40 : 2)));
  const { stdout } = kernelscope(['diff', 'got', 'ref'], {
    cwd: dumps(
      got,
      named(() => REF),
    ),
  });
  expect(stdout).toContain('t9: permuted: Among the 256 elements, the values are reversed.');
  expect(stdout).toContain('findings on 7 more rows (7 scaled)');
});

describe('of many failing rows', () => {
  const named = (values) =>
    Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`t${at}`, values]));
  function request() {
    const root = dumps(named([2, 4, 6]), named([1, 2, 3]));
    return { got: join(root, 'got'), ref: join(root, 'ref'), lane: 'many' };
  }

  test('each gets its cause', async () => {
    const { findings } = (await diffApi(context).diff(request())).result;
    expect(findings.map(({ kind, row }) => [kind, row])).toEqual(
      Array.from({ length: 600 }, (_, row) => ['scaled', row]),
    );
  });

  test('the search for causes shows its progress, and can be stopped', async () => {
    const seen = [];
    const own = new EngineContext({
      progress(update) {
        if (update.label !== 'causes') return;
        seen.push(update);
        setImmediate(() => own.lanes.stop('many'));
      },
    });
    const { interrupted } = await diffApi(own).diff(request());
    own.close();
    expect(interrupted).toBe('stopped');
    expect(seen).toMatchObject([{ lane: 'many', total: 600 }]);
    expect(seen[0].done).toBeLessThan(600);
  });
});

test('logits report whether the argmax and the top k agree', async () => {
  const ref = REF.with(91, 9).with(15, 8.9);
  const got = ref.with(91, 8.8);
  const { rows } = await diff({ logits: got, hidden: got }, { logits: ref, hidden: ref });
  expect(rows.map(({ logits }) => logits)).toEqual([
    undefined,
    {
      lines: 1,
      argmaxAgree: 0,
      firstDisagreement: { line: 0, got: 15, ref: 91 },
      k: 5,
      topKOverlap: 1,
    },
  ]);
  const asked = await diff({ hidden: got }, { hidden: ref }, { topK: 1 });
  expect(asked.rows[0].logits).toMatchObject({ k: 1, topKOverlap: 0 });
});

describe('the command', () => {
  const ref = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
  const files = () =>
    folderWith({
      'ref.npy': npy(ref),
      'same.npy': npy(ref),
      'got.npy': npy(ref.with(1, 2.01).with(8, 9.5)),
      'double.npy': npy(times(2, ref)),
      'ref.bin': DTYPES.f32.encode(ref),
    });
  const run = (...words) => kernelscope(['diff', ...words], { cwd: files() });

  test('a failure shows the first and the worst element, and limits that do pass', () => {
    const { status, stdout } = run('got.npy', 'ref.npy');
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /first mismatch at \[1\]:\n.*\n +\[0\] .*\n> +\[1\] +2\.01 +0x4000a3d7 +2 +0x40000000/,
    );
    expect(stdout).toMatch(
      /worst element at \[8\]:[^]*> +\[8\] +9\.5 +0x41180000 +9 +0x41100000.*\n +\[9\]/,
    );
    const offered = /would pass is (.*)/.exec(stdout)[1].split(', or ');
    expect(offered).toHaveLength(2);
    for (const flags of offered)
      expect(run('got.npy', 'ref.npy', ...flags.split(' ')).status).toBe(0);
  });

  test.each([
    [['same.npy', 'ref.npy'], 0, 'pass'],
    [['same.npy', 'ref.npy', '--exact'], 0, 'pass'],
    [['same.npy', 'ref.bin', '--raw', 'f32'], 0, 'pass'],
    [['ref.npy', 'ref.npy'], 1, 'fail'],
    [['got.npy', 'ref.npy', '--preset', 'torch'], 1, 'fail'],
    [['got.npy', 'ref.npy', '--nmse', '1e-3'], 0, 'pass'],
    [['same.npy', 'ref.bin'], 2, 'error'],
    [['none.npy', 'ref.npy'], 2, 'error'],
    [['got.npy', 'ref.npy', '--atol', 'x'], 2, 'error'],
  ])('%j exits %d, with one JSON document', (words, status, verdict) => {
    expect(run(...words, '--json')).toMatchObject({ status, json: { version: 1, verdict } });
  });

  test('--no-causes leaves the findings out', () => {
    expect(run('double.npy', 'ref.npy', '--json').json.findings).toMatchObject([
      { kind: 'scaled', row: 0 },
    ]);
    expect(run('double.npy', 'ref.npy', '--json', '--no-causes').json.findings).toEqual([]);
  });

  test('it needs neither Dawn nor Electron', () => {
    const cwd = files();
    cpSync(shipped('out/main'), join(cwd, 'out/main'), { recursive: true });
    copyFileSync(shipped('package.json'), join(cwd, 'package.json'));
    const words = ['out/main/cli.js', 'diff', 'double.npy', 'ref.npy'];
    expect(spawnSync(process.execPath, words, { cwd, encoding: 'utf8' }).stdout).toContain(
      'scaled',
    );
  });
});

describe('large files', () => {
  /** Enough to start a second thread. */
  function largePair() {
    const root = folderWith({});
    const [ref, wobble] = [noise(65_537), noise(65_537, 2)];
    const got = ref.map((value, at) => value + 0.05 * wobble[at]);
    for (const [name, values] of Object.entries({ got, ref })) {
      writeFileSync(join(root, name), Buffer.alloc(2 ** 25, DTYPES.bf16.encode(values)));
    }
    return {
      got: join(root, 'got'),
      ref: join(root, 'ref'),
      raw: { dtype: 'bf16', shape: [4096, 4096] },
    };
  }

  test('the number of threads changes no figure', () => {
    const { got, ref } = largePair();
    const words = ['diff', got, ref, '--raw', 'bf16', '--shape', '4096,4096', '--json'];
    const [one, two] = ['1', '2'].map(
      (threads) =>
        kernelscope(words, { env: { ...process.env, KERNELSCOPE_THREADS: threads } }).json,
    );
    expect(one.rows[0].mismatches).toBeGreaterThan(0);
    expect(two).toEqual(one);
  });

  test('progress comes, and Stop ends the work without a verdict', async () => {
    const updates = [];
    const engine = new EngineContext({
      progress: (update) => updates.push(update) && engine.lanes.stop(),
    });
    const report = await diffApi(engine).diff({ ...largePair(), lane: 'diff' });
    await engine.close();
    expect(report).toMatchObject({ interrupted: 'stopped', result: { verdict: 'error' } });
    expect(updates.at(-1).done).toBeLessThan(updates[0].total);
  });
});
