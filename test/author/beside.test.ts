import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { betweenText } from '../../src/core/protocol/beside';
import { besideApi } from '../../src/main/engine/beside';
import {
  context,
  DOUBLE,
  doubling,
  elementwise,
  kernelscope,
  runPath,
  shipped,
  verdicts,
  writeCase,
} from '../run/cases';

const engine = besideApi(context);

/** Writes a case with `b.wgsl` beside it, and gives what the engine needs to compare them. */
function pairing(spec, files, side) {
  const path = writeCase(spec, files);
  const at = (name) => join(dirname(path), name);
  const replaces = side.replaces && at(side.replaces);
  return { path, at, args: [{ case: path }, { ...side, replaces, shader: at('b.wgsl') }] as const };
}

const besideDoubling = (body, side = {}, spec = doubling()) =>
  engine.compareSides(
    ...pairing(spec, { ...DOUBLE, 'b.wgsl': elementwise(body) }, { stage: 'double', ...side }).args,
  );

test.each([
  ['y[i] = x[i] + x[i];', 'pass', 'bit-identical'],
  ['y[i] = 2 * x[i];', 'pass', 'same work'],
  // x[3] is 4, and 8 is 0x41000000.
  [
    'y[i] = bitcast<f32>(bitcast<u32>(2 * x[i]) + select(0u, 3u, i >= 3));',
    'pass',
    '[3] 0x41000000 ≠ 0x41000003, 3 ULP',
  ],
  [
    'y[i] = select(2, -2.0, i == 0) * x[i];',
    'fail',
    '[0] 0x40000000 ≠ 0xc0000000, 2,147,483,648 ULP',
  ],
])('B with %s', async (body, verdict, between) => {
  const { a, b, rows } = await besideDoubling(body);
  expect([a.result.verdict, b.result.verdict]).toEqual(['pass', verdict]);
  expect(rows.map((row) => betweenText(row.between))).toEqual([between]);
});

test('zeros of two signs are not the same bits', async () => {
  const kernel = (zero) => elementwise(`y[i] = select(x[i], bitcast<f32>(${zero}), i == 5);`);
  const files = { 'k.wgsl': kernel('i - i'), 'b.wgsl': kernel('(i - 4) << 31') };
  const { rows } = await engine.compareSides(
    ...pairing(doubling(), files, { stage: 'double' }).args,
  );
  expect(betweenText(rows[0].between)).toContain('[5] 0x00000000 ≠ 0x80000000');
});

test('what B leaves unwritten differs, unless the case ignores it', async () => {
  const body = 'if (i < 99) { y[i] = x[i] + x[i]; }';
  const { b, rows } = await besideDoubling(body);
  expect(b.result.rows[0].unwritten).toBe(1);
  expect(rows[0].between).toMatchObject({ kind: 'differs', first: { index: [99] } });
  const expected = { y: { ref: { formula: '2 * (i + 1)' }, ignore: [[99]] } };
  const padded = await besideDoubling(body, {}, doubling({ stage: { expect: expected } }));
  expect(padded.rows[0].between).toEqual({ kind: 'identical' });
});

test("an error of B names B's file, and leaves A's result", async () => {
  const { a, b, rows } = await besideDoubling('y[i] = nothing;', { replaces: 'k.wgsl' });
  expect(a.result.verdict).toBe('pass');
  expect(b.result.findings[0]).toMatchObject({ kind: 'compile', line: 8 });
  expect(b.result.findings[0].file).toMatch(/b\.wgsl$/);
  expect(rows).toEqual([{ b: null, between: null }]);
});

test('a version of an include stands in for it, and does not move a reference kernel', async () => {
  const files = {
    'k.wgsl': `#include "gain.wgsl"\n${elementwise('y[i] = GAIN * x[i];')}`,
    'naive.wgsl': `#include "gain.wgsl"\n${elementwise('y[i] = x[i] * GAIN;')}`,
    'gain.wgsl': 'const GAIN = 2.0;',
    'b.wgsl': 'const GAIN = 3.0;',
  };
  const spec = doubling({ stage: { expect: { y: { ref: { shader: 'naive.wgsl' } } } } });
  const { at, args } = pairing(spec, files, { stage: 'double', replaces: 'gain.wgsl' });
  const { a, b } = await engine.compareSides(...args);
  expect([a.result.verdict, b.result.verdict]).toEqual(['pass', 'fail']);
  expect(await engine.takeOver(...args)).toEqual({ [at('gain.wgsl')]: 'const GAIN = 3.0;' });
});

const CHAIN = `version: 1
# Kept.
params: { N: 100 }
tensors:
  x: { shape: [N], formula: i + 1 }
  t: { shape: [N] }
  y: { shape: [N] }
stages:
  - name: double # Kept too.
    shader: k.wgsl
    defines: { GAIN: 2.0 }
    bind: { y: t }
    workgroups: [ceil(N / 64)]
    expect:
      t: { ref: { formula: 2 * x } }

  - name: shift
    shader: shift.wgsl
    bind: { x: t }
    workgroups: [ceil(N / 64)]
    expect:
      y: { ref: { formula: 2 * x + 1 }, relL1: 1e-6 }

  - name: negate
    shader: negate.wgsl
    workgroups: [2]
    expect:
      y: { ref: { formula: -2 * x - 1 } }
`;

const CHAIN_FILES = {
  'k.wgsl': elementwise('y[i] = GAIN * x[i];'),
  'shift.wgsl': elementwise('y[i] = x[i] + 1;'),
  'negate.wgsl': elementwise('y[i] = -y[i];', { inputs: [] }),
};

const fused = (body, through, bind = { x: 'x', y: 'y' }) =>
  pairing(
    CHAIN,
    { ...CHAIN_FILES, 'b.wgsl': elementwise(body) },
    { stage: 'double', through, bind },
  );

describe('a fused kernel', () => {
  test('need not store what passed between its stages', async () => {
    const { b, rows } = await engine.compareSides(
      ...fused('y[i] = GAIN * x[i] + 1;', 'shift').args,
    );
    expect(b.result.verdict).toBe('pass');
    expect(rows.map(({ between }) => betweenText(between))).toEqual([
      '–',
      'bit-identical',
      'bit-identical',
    ]);
  });

  test('is not held to what a tensor held half-way', async () => {
    const { b, rows } = await engine.compareSides(...fused('y[i] = -2 * x[i] - 1;', 'negate').args);
    expect(b.result.verdict).toBe('pass');
    expect(rows.map((row) => row.b)).toEqual([null, null, 0]);
  });

  test('fails where it stores an intermediate and forgets the output', async () => {
    const { args } = fused('y[i] = 2 * x[i];', 'negate', { x: 'x', y: 't' });
    const { b } = await engine.compareSides(...args);
    expect(b.result.verdict).toBe('fail');
    expect(b.result.firstFailure).toMatchObject({ stage: 'negate', tensor: 'y' });
  });

  test('is taken over as one stage, with the rows that it was held to', async () => {
    const { path, args } = fused('y[i] = GAIN * x[i] + 1;', 'shift');
    const texts = await engine.takeOver(...args);
    expect(texts[path]).toBe(
      CHAIN.replace(
        /- name: double[^]*- name: negate/,
        `- name: double to shift # Kept too.
    shader: b.wgsl
    defines: { GAIN: 2.0 }
    bind: { y: y, x: x }
    workgroups: [ceil(N / 64)]
    expect:
      y: { ref: { formula: 2 * x + 1 }, relL1: 1e-6 }

  - name: negate`,
      ),
    );
    expect(verdicts(await runPath(path, { texts }))).toEqual(['y: pass', 'y: pass']);
  });
});

test('a guard is kept when a fused kernel is taken over', async () => {
  const guarded = CHAIN.replace('1e-6 }\n', '1e-6 }\n      edge: { guard: true }\n');
  const files = { ...CHAIN_FILES, 'b.wgsl': elementwise('y[i] = 2 * x[i] + 1;') };
  const side = { stage: 'double', through: 'shift', bind: { x: 'x', y: 'y' } };
  const { path, args } = pairing(guarded, files, side);
  const result = await runPath(path, { texts: await engine.takeOver(...args) });
  expect(verdicts(result)).toEqual(['y: pass', 'edge: pass', 'y: pass']);
});

test.each([
  ['one pass', { stage: 'key', pass: 1 }],
  ['a stage whose file others use too', { stage: 'normalized' }],
])('in the shipped block, B replaces %s alone', async (_, where) => {
  const path = shipped('fixtures/ple/ple.case.yaml');
  const [own, shader] = ['norm', 'other'].map((name) => shipped(`shaders/ple/${name}.wgsl`));
  const request = {
    case: path,
    texts: { [shader]: `${readFileSync(own, 'utf8')}\nconst OTHER = 1;` },
  };
  const { a, b, rows } = await engine.compareSides(request, { ...where, shader });
  expect(b.result.verdict).toBe('pass');
  const kindOf = (stage) =>
    rows[a.result.rows.findIndex((row) => row.stage === stage)].between.kind;
  expect([kindOf('value'), kindOf(where.stage)]).toEqual(['same-work', 'identical']);
  const text = (await engine.takeOver(request, { ...where, shader }))[path];
  expect(text.split('other.wgsl')).toHaveLength(2);
  expect(text.replace('other.wgsl', 'norm.wgsl')).toBe(readFileSync(path, 'utf8'));
});

test('another file is taken over by naming it, without the keys that it does not know', async () => {
  const files = { ...CHAIN_FILES, 'b.wgsl': elementwise('y[i] = 1 + t[i];', { inputs: ['t'] }) };
  const { path, args } = pairing(CHAIN, files, { stage: 'shift', workgroups: [2] });
  expect(await engine.takeOver(...args)).toEqual({
    [path]: CHAIN.replace(
      'shift.wgsl\n    bind: { x: t }\n    workgroups: [ceil(N / 64)]',
      'b.wgsl\n    workgroups: [2]',
    ),
  });
});

test('B is not taken over where an arm would then run something else', async () => {
  const arms = { own: {}, other: { params: { N: 70 }, stages: { double: { shader: 'k.wgsl' } } } };
  const files = { ...DOUBLE, 'b.wgsl': elementwise('y[i] = x[i] + x[i];') };
  const { args } = pairing(doubling({ arms }), files, { stage: 'double' });
  await expect(engine.takeOver(...args)).rejects.toThrow('edit the case by hand');
});

describe('the command line', () => {
  const beside = (path, ...words) =>
    kernelscope(['beside', path, ...words], { cwd: dirname(path) });

  function commitAll(folder) {
    const git = (...words) => execFileSync('git', ['-C', folder, ...words], { stdio: 'pipe' });
    git('init');
    git('add', '.');
    git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Add');
  }

  test('compares with git HEAD, and --identical needs bits that were compared', () => {
    const path = writeCase(doubling(), DOUBLE);
    expect(beside(path, '--head').stderr).toContain('no version at git HEAD');
    commitAll(dirname(path));
    expect(beside(path, '--head', '--identical', '--json').json).toMatchObject({
      verdict: 'fail',
      findings: [{ kind: 'vacuous' }],
    });
    const kernel = join(dirname(path), 'k.wgsl');
    writeFileSync(kernel, readFileSync(kernel, 'utf8').replace('2 * x[i]', '2.000001 * x[i]'));
    const { status, stdout } = beside(path, '--head');
    expect(status).toBe(0);
    // 2.000001 is four steps of 2^-22 above 2.
    expect(stdout).toContain('[0] 0x40000004 ≠ 0x40000000, 4 ULP');
    expect(beside(path, '--head', '--identical').status).toBe(1);
  });

  test('a kernel at HEAD has its includes as committed, and the other stages do not', async () => {
    const scaled = (factor) => `fn scaled(x: f32) -> f32 { return ${factor} * x; }`;
    const [first] = doubling({ stage: { include: ['lib'] } }).stages;
    const second = { ...first, name: 'again', shader: 'again.wgsl', bind: { y: 'z' } };
    const stages = [first, { ...second, expect: { z: first.expect.y } }];
    const kernel = `#include "outer.wgsl"\n${elementwise('y[i] = scaled(x[i]);')}`;
    const path = writeCase(doubling({ stages, tensors: { z: { shape: ['N'] } } }), {
      'k.wgsl': kernel,
      'again.wgsl': kernel,
      'lib/outer.wgsl': '#include "gone/inner.wgsl"',
      'lib/gone/inner.wgsl': scaled(2),
    });
    const at = (name) => join(dirname(path), name);
    commitAll(dirname(path));
    rmSync(at('lib/gone'), { recursive: true });
    // It hides the committed one, which lies later on the search path.
    writeFileSync(at('outer.wgsl'), scaled(3));
    const { json } = beside(path, '--head', '--stage', 'double', '--json');
    expect(json.a.rows.map(({ verdict }) => verdict)).toEqual(['fail', 'fail']);
    expect(json.b.rows.map(({ verdict }) => verdict)).toEqual(['pass', 'fail']);

    rmSync(at('outer.wgsl'));
    writeFileSync(at('lib/outer.wgsl'), scaled(3));
    const { text, includes } = await engine.committedKernel({ case: path }, at('k.wgsl'));
    const side = { stage: 'double', shader: at('b.wgsl'), replaces: at('k.wgsl'), includes };
    const takeOver = (texts) =>
      engine.takeOver({ case: path, texts: { [side.shader]: text, ...texts } }, side);
    await expect(takeOver({})).rejects.toThrow('changing what else runs');
    expect(await takeOver({ [at('again.wgsl')]: DOUBLE['k.wgsl'] })).toEqual({
      [at('k.wgsl')]: kernel,
      [at('lib/outer.wgsl')]: '#include "gone/inner.wgsl"',
      [at('lib/gone/inner.wgsl')]: scaled(2),
    });
  });

  test('takes a fused kernel with its own keys, and fails with either side', () => {
    const { path } = fused('y[i] = GAIN * x[i] + 1;', 'shift');
    const words = ['b.wgsl', '--stage', 'double', '--through', 'shift', '--bind', 'x: x, y: y'];
    const { status, json } = beside(path, ...words, '--identical', '--json');
    expect([status, json.identical]).toEqual([0, true]);
    expect(beside(path, ...words, '--workgroups', 'min(1, N)').status).toBe(1);
    expect(beside(path, 'b.wgsl').stderr).toContain('one of: double, shift, negate');
  });
});
