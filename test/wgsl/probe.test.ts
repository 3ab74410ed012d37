import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { lineValues, shownVisitIds, viewOfResult } from '../../src/core/protocol/trace-view';
import { probeApi } from '../../src/main/engine/rewritten/probe';
import { context, kernelscope } from '../run/cases';
import { copyCase, kernel, lineWith, QUICK, TWICE } from './launches';

const api = probeApi(context);

const SUMS = kernel(
  `var sum = 0.0;
for (var k = 0u; k < 3; k++) {
  sum += scaled(x[k], f32(i));
}
if (i < 12) { y[11 - i] = sum; }`,
  'fn scaled(v: f32, by: f32) -> f32 { return v * by; }',
).replace('if (i < 12) { y[i] = x[i]; }', '');

const request = (text, options, more) => ({ ...QUICK, case: copyCase(text, options), ...more });
const at = (...index) => ({ element: { tensor: 'y', index } });
const shown = (result, choices) =>
  lineValues(result, result.trace, viewOfResult(result, result.trace, choices)).map(({ parts }) =>
    parts.join(' '),
  );

test('an element leads to its writer, and to the values on each line', async () => {
  const result = await api.probe(request(SUMS, {}, at(1)));
  expect(result.writers).toMatchObject([
    {
      line: lineWith(SUMS, 'y[11 - i]'),
      invocation: { global: [10, 0, 0], workgroup: [1, 0, 0], local: [2, 0, 0] },
    },
  ]);
  const loop = result.trace.scopes.findIndex(({ kind }) => kind === 'loop');
  expect(shown(result, { [loop]: 2 })).toEqual([
    'v = 3 by = 10 return = 30',
    'id = (10, 0, 0) l = 2',
    'i = 10',
    'sum = 0',
    'iteration 3 of 3 k = 2',
    'sum = 60',
    'y[1] = 60',
  ]);
});

test('the iteration that stored the element is the one shown', async () => {
  const text = kernel(
    'if (i == 0) { for (var k = 0u; k < 4; k++) { y[k] = f32(k) / 2; } }',
  ).replace('i < 12', 'i > 3 && i < 12');
  expect(shown(await api.probe(request(text, {}, at(2))))).toContain(
    'iteration 3 of 4 k = 2 y[2] = 1',
  );
});

test('of the calls that an include repeats, the one that stored the element is shown', async () => {
  const text = kernel(
    '#define EACH if (i == 0) { put(I + 1u); }\n#include "twice.wgsl"',
    'fn put(k: u32) { y[k] = f32(10 * k); }',
  ).replace('if (i < 12) { y[i] = x[i]; }', '');
  for (const k of [1, 6]) {
    const result = await api.probe(request(text, { files: TWICE }, at(k)));
    expect(shown(result).join()).toContain(`k = ${k} y[${k}] = ${10 * k}`);
  }
});

test('an element that nothing wrote has no trace, and any invocation can be picked', async () => {
  const short = request(SUMS, { stage: { workgroups: [1] } }, at(0));
  expect(await api.probe(short)).toMatchObject({
    element: 'y[0]',
    writers: [],
    trace: undefined,
    findings: [],
  });
  expect(shown(await api.probe({ ...short, invocation: [3] }))).toContain('y[8] = 18');
});

test('a row on a part of a view is traced to its bytes, in the pass that wrote them last', async () => {
  const quads = `@group(0) @binding(0) var<storage, read_write> y: array<vec4f>;
    @compute @workgroup_size(1) fn main() { y[2].z = 5; }`;
  const options = {
    files: { 'quads.wgsl': quads },
    tensors: { part: { view: 'y', offset: 6, shape: [2, 3] } },
    stage: {
      passes: [{}, { shader: 'quads.wgsl', workgroups: [1] }],
      expect: { row: { tensor: 'part', slice: [1], ref: { values: [10, 11, 12] } } },
    },
  };
  const probe = (index) =>
    api.probe(request(kernel(''), options, { element: { tensor: 'row', index } }));
  expect(await probe([1])).toMatchObject({
    element: 'part[1, 1]',
    pass: 1,
    writers: [{ line: 2 }],
  });
  expect(await probe([2])).toMatchObject({
    pass: 0,
    writers: [{ invocation: { global: [11, 0, 0] } }],
  });
});

test('every atomic writer is listed', async () => {
  const text = kernel(
    'if (l == 3) { atomicAdd(&n[0], i); }',
    '@group(0) @binding(2) var<storage, read_write> n: array<atomic<u32>>;',
  );
  const tensors = { n: { dtype: 'u32', values: [0] } };
  const { writers } = await api.probe(
    request(text, { tensors }, { element: { tensor: 'n', index: [0] } }),
  );
  expect(writers.map(({ invocation }) => invocation.global[0]).sort()).toEqual([11, 3]);
});

test('a value or any expression is plotted across the workgroup, in the iteration shown', async () => {
  const asked = request(SUMS, { stage: { defines: { HALF: 0.5 } } }, { invocation: [10] });
  const result = await api.probe(asked);
  const { trace } = result;
  const loop = trace.scopes.findIndex(({ kind }) => kind === 'loop');
  const visitIds = shownVisitIds(trace, viewOfResult(result, trace, { [loop]: 1 }));
  const plot = async (subject) =>
    (await api.plot({ ...asked, subject, visitIds })).series.map(({ values }) => values);
  const line = lineWith(SUMS, 'sum +=');
  expect(await plot({ site: trace.sites.findIndex(({ label }) => label === 'y[11 - i]') })).toEqual(
    [[48, 54, 60, 66, null, null, null, null]],
  );
  expect(await plot({ expression: 'sum * HALF', line })).toEqual([
    [12, 13.5, 15, 16.5, 18, 19.5, 21, 22.5],
  ]);
  await expect(plot({ expression: 'summ', line })).rejects.toThrow(
    /"summ" is not in scope here.*sum/,
  );
  await expect(plot({ expression: 'sum +', line })).rejects.toThrow(
    /"sum \+" is no WGSL expression/,
  );
  await expect(plot({ expression: 'sum + k', line })).rejects.toThrow(
    /"sum \+ k" does not compile/,
  );
});

test('a long loop is cut short, and says so', async () => {
  const result = await api.probe(
    request(
      kernel('var n = 0u; for (var k = 0u; k < 200000; k++) { n += 2; }\nlet total = n;'),
      {},
      at(0),
    ),
  );
  expect(shown(result)).toContain('total = 400000');
  expect(result.findings).toMatchObject([
    { kind: 'note', message: expect.stringContaining('left out') },
  ]);
});

const NESTED = kernel(
  `if (i == 0) {
  for (var a = 0u; a < 300; a++) {
    for (var b = 0u; b < 250; b++) {
      let v = twice(b);
      if (a == 280 && b == 7) { put(1000 * a + v); }
    }
  }
}`,
  'fn twice(n: u32) -> u32 { return 2 * n; }\nfn put(n: u32) { y[0] = f32(twice(n) / 2); }',
);

test('a store that comes after the trace is full is shown in its iteration, with true counts', async () => {
  const result = await api.probe(request(NESTED, {}, at(0)));
  expect(shown(result)).toEqual(
    expect.arrayContaining([
      'n = 280014 y[0] = 280014',
      'iteration 281 of 300 a = 280',
      'iteration 8 of 250 b = 7',
      'v = 14',
    ]),
  );
  expect(result.findings).toMatchObject([{ message: expect.stringContaining('led to the store') }]);
});

test('the loops in which the trace runs full keep their lengths', async () => {
  const result = await api.probe(request(NESTED, {}, { invocation: [0] }));
  const outer = result.trace.scopes.findIndex(({ label }) => label === 'for a');
  expect(shown(result)).toContain('iteration 1 of 300 a = 0');
  expect(shown(result, { [outer]: 299 })).toContain('iteration 1 of 250 b = 0');
});

test('--iteration gives no other iteration for one that the trace leaves out', () => {
  const words = ['probe', copyCase(NESTED), '--adapter', 'swiftshader', '--element', 'y[0]'];
  const probe = (n) => kernelscope([...words, '--iteration', `${lineWith(NESTED, 'var a')}=${n}`]);
  expect(probe(281).stdout).toContain('a = 280');
  const { status, stdout, stderr } = probe(200);
  expect(status).toBe(2);
  expect(stdout + stderr).toContain('The trace is full');
});

test.each([
  ['var n = 5; for (; n < 8; n++) { let c = n; }', 'n = 5 n = 6 c = 6'],
  ['var n = 0; for (n = 5; n < 8; n += 1) { let c = n; }', 'n = 0 n = 6 c = 6'],
  ['var n = vec2i(5); for (; n.x < 8; n.x++) { let c = n.x; }', 'n = (5, 5) next n.x = 7 c = 6'],
])('the last clause of a for is not taken for an earlier store: %s', async (body, values) => {
  const result = await api.probe(request(kernel(body), {}, at(0)));
  expect(shown(result, { 1: 1 }).at(-1)).toBe(`iteration 2 of 3 ${values}`);
});

test.each([
  ['for (', 'sum', 'after', 6],
  ['for (', 'sum + k', 'within', 1],
  ['while (', 'sum', 'after', 10],
  ['if (sum', 'sum', 'after', 30],
  ['return', 'sum', 'before', 30],
])('a plot on "%s" of %s is taken %s it', async (start, expression, moment, value) => {
  const text = kernel(`var sum = 0u;
for (var k = 1u; k < 4; k++) {
  sum += k;
}
while (sum < 10) {
  sum++;
}
if (sum > 99) {
  sum = 0;
} else {
  sum *= 3;
}
return;`);
  const asked = request(text, {}, { invocation: [0] });
  const result = await api.probe(asked);
  const visitIds = shownVisitIds(result.trace, viewOfResult(result, result.trace));
  const line = lineWith(text, start);
  expect(await api.plot({ ...asked, subject: { expression, line }, visitIds })).toMatchObject({
    line,
    moment,
    series: [{ values: Array(8).fill(value) }],
  });
});

test('a later step starts from the state that the earlier ones left', async () => {
  const text = kernel(
    'if (i == 0) { n *= 2; }',
    '@group(0) @binding(2) var<storage, read_write> n: u32;',
  );
  const options = { steps: 6, tensors: { n: { dtype: 'u32', values: [1], state: true } } };
  expect(shown(await api.probe(request(text, options, { ...at(0), step: 4 })))).toContain('n = 32');
});

test.each([
  [at(12), /no element y\[12\]\. Its shape is \[12\]/],
  [{ element: { tensor: 'x', index: [0] } }, /No kernel stores to x\[0\]/],
  [{ element: { tensor: 'why', index: [0] } }, /no tensor "why"/],
  [{ invocation: [16] }, /no invocation \[16\].* 16 × 1 × 1/],
  [{ ...at(0), step: 1 }, /no step 1/],
  [{ ...at(0), stage: 'cpy' }, /No stage "cpy".*copy/],
  [{ ...at(0), pass: 1 }, /no pass 1/],
])('%j is refused', async (more, says) => {
  await expect(api.probe(request(SUMS, {}, more))).rejects.toThrow(says);
});

test('the command line starts at the worst element, and probes a second kernel', () => {
  const wrong = kernel('if (i == 9) { let slip = x[i] * 3; y[i] = slip; }');
  const path = copyCase(wrong, { files: { 'right.wgsl': kernel('') } });
  const words = ['probe', path, '--adapter', 'swiftshader'];
  const { status, stdout } = kernelscope([...words, '--plot', 'slip + 1']);
  expect(status).toBe(0);
  expect(stdout).toContain('is 30, and its reference is 10');
  expect(stdout).toContain('Invocation 9 (workgroup 1, local 1) wrote y[9].');
  expect(stdout).toMatch(/▶ +8 .*slip = 30 +y\[9\] = 30/);
  expect(stdout).toMatch(/^ +1 +31$/m);

  const { json } = kernelscope([
    ...words,
    '--element',
    'y[9]',
    '--beside',
    join(dirname(path), 'right.wgsl'),
    '--json',
  ]);
  expect(json.values.at(-1)).toMatchObject({ line: 8, name: 'y[9]', value: '30' });
  expect(json.beside.values.at(-1)).toMatchObject({ line: 7, name: 'y[9]', value: '10' });
  expect(kernelscope([...words, '--element', 'y']).status).toBe(2);
});

test('--iteration counts within the iteration shown, and refuses one that does not exist', () => {
  const text = kernel(
    'for (var k = 0u; k < 3; k++) { let v = twice(k) + twice(k + 10); }\nwhile (i > 99) {}',
    'fn twice(n: u32) -> u32 { return 2 * n; }',
  );
  const words = ['probe', copyCase(text), '--adapter', 'swiftshader', '--element', 'y[0]'];
  const probe = (...picks) =>
    kernelscope([...words, ...picks.flatMap((it) => ['--iteration', it])]);
  expect(probe('8=3', '3=2').stdout).toMatch(/call 2 of 2 here \(6 in all\) +n = 12/);
  for (const [pick, says] of [
    ['8=4', /loop on line 8 has no iteration 4.* 3 iterations/],
    ['3=3', /function on line 3 has no call 3.* 2 calls .* 6 in all/],
    ['9=1', / 0 iterations/],
  ]) {
    const { status, stdout, stderr } = probe(pick);
    expect(status).toBe(2);
    expect(stdout + stderr).toMatch(says);
  }
});

test.each([
  ['var k = 0u; while (below(k)) { k++; }', 'check', [0, 1, 2, 3]],
  ['for (var k = 0u; below(k); k++) {}', 'check', [0, 1, 2, 3]],
  ['var k = 0u; loop { continuing { k++; break if !below(k); } }', 'iteration', [1, 2, 3]],
  ['for (var k = 0u; k < min(i + 3, 3); k += u32(below(k))) {}', 'iteration', [0, 1, 2]],
])('each call from the head or foot of a loop is shown once: %s', async (body, noun, calls) => {
  const text = kernel(body, 'fn below(n: u32) -> bool { return n < 3; }');
  const result = await api.probe(request(text, {}, at(0)));
  const loop = result.trace.scopes.findIndex(({ kind }) => kind === 'loop');
  for (const [round, n] of calls.entries()) {
    const lines = shown(result, { [loop]: round });
    expect(lines[0]).toBe(`n = ${n} return = ${n < 3}`);
    expect(lines.at(-1)).toContain(`${noun} ${round + 1} of ${calls.length}`);
  }
});

test('an element that equals its reference is told why it fails, and the poison is named', () => {
  const text = kernel(
    'if (i < 12) { let old = y[i];\nlet both = vec2f(1, old);\ny[i] = old + x[i]; }',
  );
  const path = copyCase(text.replace('y[i] = x[i];', ''));
  const { stdout } = kernelscope(['probe', path, '--adapter', 'swiftshader', '--plot', 'old']);
  expect(stdout).toContain('reference is 1. It fails because it changes with what a buffer held');
  expect(stdout).toContain('old = 3.879558e-36 (the poison value)');
  expect(stdout).toContain('both = (1, 3.879558e-36) (has the poison value)');
  expect(stdout).toContain('3.879558e-36 is the poison value.');
  expect(stdout).toMatch(/y\[0\] = 1$/m);
});

test('a plot of a binding that the kernel never uses says so, and its remedy works', async () => {
  const plot = async (body, expression) => {
    const text = kernel(body, 'fn first() -> f32 { return x[0]; }').replace('= x[i]', '= 1');
    const asked = request(text, {}, { invocation: [0] });
    const result = await api.probe(asked);
    const visitIds = shownVisitIds(result.trace, viewOfResult(result, result.trace));
    return api.plot({ ...asked, subject: { expression, line: lineWith(text, 'let i') }, visitIds });
  };
  for (const expression of ['x[i]', 'first()', 'arrayLength(&x)'])
    await expect(plot('', expression)).rejects.toThrow(/declares "x" and never uses it.*_ = &x;/);
  expect((await plot('_ = &x;', 'x[i]')).series[0].values).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
});
