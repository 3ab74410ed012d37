import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { valuesOf } from '../../src/core/case/checks';
import { passesOf, recordsOf } from '../../src/core/case/passes';
import { schedule } from '../../src/core/case/schedule';
import { readBytes } from '../../src/core/tensor/read';
import { Sanitizer } from '../../src/core/wgsl/sanitize';
import { Relauncher } from '../../src/main/engine/rewritten/relauncher';
import { launchesOf, Session } from '../../src/main/engine/run/session';
import { caseFilesIn } from '../../src/main/engine/case-files';
import { Runners } from '../../src/main/engine/gpu/runners';
import { ADAPTERS, context, runPath, shipped } from '../run/cases';

// Compiling is what takes the time, so by default each kernel is tried with one set of defines.
const everyVariant = Boolean(process.env.EVERY_VARIANT);

const MATRIX_CASE = 'bench/fp8-matrix.case.yaml';
const cases = [
  ...caseFilesIn(shipped('fixtures')).map((path) => relative(shipped(''), path)),
  MATRIX_CASE,
];

describe.each(ADAPTERS)('on %s', (name) => {
  const tried = new Set();
  const reached = new Set();

  test.each(cases)(
    'the kernels of %s are clean, and give the same bits with checks in them',
    async (path) => {
      const request = {
        case: shipped(path),
        adapter: { name },
        variant: path === MATRIX_CASE ? { params: { SIDE: 8, SUBGROUP: 8 } } : undefined,
        trusted: true,
        timeoutSeconds: 300,
      };
      const session = new Session(context, request, new AbortController().signal);
      const { features } = await context.service(Runners).adapter({ name });
      const relauncher = new Relauncher(session.evaluation());
      const { evaluation } = relauncher;
      const blueprint = await session.blueprint();
      // Some kernels ship only as references.
      const { waves } = schedule(
        [...launchesOf(blueprint), ...blueprint.checks.flatMap(valuesOf)],
        () => false,
      );
      for (const pass of waves.flatMap(({ launches }) => launches.flatMap(passesOf)).reverse()) {
        const [{ kernel }] = pass.dispatches;
        const file = kernel.shader.spans.at(-1).source.path;
        reached.add(file);
        const key = JSON.stringify([
          kernel.entry,
          file,
          everyVariant && [kernel.textKey, kernel.constants],
        ]);
        if (tried.has(key) || !kernel.features.every((feature) => features.includes(feature)))
          continue;
        tried.add(key);

        async function relaunch(text, extra) {
          const records = recordsOf(pass, text, extra);
          const { outputs } = records.source.launch;
          await evaluation.evaluate([...outputs.values(), ...pass.outputs.values()]);
          const bytes = (value) => readBytes(evaluation.get(value).tensor);
          for (const [buffer, plain] of pass.outputs) {
            expect(
              Buffer.compare(await bytes(outputs.get(buffer)), await bytes(plain)),
              `${file}: ${buffer}`,
            ).toBe(0);
          }
          return bytes(records);
        }
        const sanitizer = new Sanitizer(await relauncher.dispatchOf(pass));
        expect(await sanitizer.run(relaunch, () => false)).toEqual([]);
      }
    },
    900_000,
  );

  test('those were all the shipped kernels', () => {
    const kernels = readdirSync(shipped('shaders'), { recursive: true })
      .map((name) => join(shipped('shaders'), name))
      .filter((path) => path.endsWith('.wgsl') && readFileSync(path, 'utf8').includes('@compute'));
    expect(kernels.filter((path) => !reached.has(path))).toEqual([]);
    const sawMatrices = [...tried].some((key) => key.includes('gemm-matrix'));
    expect(sawMatrices).toBe(name === 'lavapipe');
  });
});

test('SwiftShader names what the kernel on subgroup matrices needs', async () => {
  const request = { adapter: { name: 'swiftshader' }, sanitize: true };
  expect(await runPath(shipped(MATRIX_CASE), request)).toMatchObject({
    verdict: 'error',
    findings: [{ kind: 'device', message: expect.stringContaining('subgroup-matrix, which') }],
  });
});
