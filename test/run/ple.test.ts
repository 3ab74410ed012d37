import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pleCapture } from './captures';
import { ADAPTERS, runPath, shipped, verdicts } from './cases';

const CASE = shipped('fixtures/ple/ple.case.yaml');
const STAGES = ['key', 'value', 'gate', 'gated', 'normalized', 'conv_out', 'result'];

function expectGgmlsOutput(result, tokens, findings = []) {
  expect(result).toMatchObject({ verdict: 'pass', findings });
  expect(result.rows.map(({ step, tensor }) => [step, tensor])).toEqual(
    Array.from({ length: tokens }, (_, step) => STAGES.map((tensor) => [step, tensor])).flat(),
  );
  for (const { relL1 } of result.rows) expect(relL1).toBeLessThanOrEqual(1e-5);
}

function edited(file, right, wrong) {
  const path = shipped(`shaders/ple/${file}`);
  const text = readFileSync(path, 'utf8');
  expect(text).toContain(right);
  return { texts: { [path]: text.replace(right, wrong) } };
}

describe.each(ADAPTERS)('on %s', (name) => {
  test('every stage of the shipped capture is within 1e-5 of ggml', async () => {
    expectGgmlsOutput(await runPath(CASE, { adapter: { name } }), 12);
  });

  test.each([
    ['the real size', '1-2560-4-2-4-3'],
    ['a width that is no multiple of 128, with three streams', '2-200-3-5-4-3'],
    ['an odd width', '3-37-3-4-3-2'],
    ['one tap and no history', '4-64-1-3-1-1', [{ kind: 'note', stage: 'history' }]],
    ['a width of 1', '5-1-2-2-2-1'],
    ['one token of five streams', '6-1028-5-1-2-5'],
  ])('so is %s', async (_, geometry, findings = []) => {
    const { pack: _pack, ...tensors } = pleCapture(geometry);
    const result = await runPath(CASE, { adapter: { name }, variant: { tensors } });
    expectGgmlsOutput(result, Number(geometry.split('-')[3]), findings);
  });

  test('a flipped sign is introduced in gate, and cancelled by the norm', async () => {
    const edit = edited('gate.wgsl', 'exp(-root)', 'exp(root)');
    const result = await runPath(CASE, { adapter: { name }, ...edit });
    const token = [
      'key: pass',
      'value: pass',
      'gate: fail introduced',
      'gated: fail inherited',
      'normalized: pass',
      'conv_out: pass',
      'result: fail inherited',
    ];
    expect(verdicts(result)).toEqual(Array(12).fill(token).flat());
  });
});

test('a history that does not advance is blamed, and not the convolution that reads it', async () => {
  const result = await runPath(CASE, edited('history.wgsl', 'row = 1u', 'row = 2u'));
  const introduced = result.rows.filter(({ origin }) => origin === 'introduced');
  expect(new Set(introduced.map(({ stage }) => stage))).toEqual(new Set(['history']));
  expect(result.firstFailure).toMatchObject({ tensor: 'hist', step: 0 });
});
