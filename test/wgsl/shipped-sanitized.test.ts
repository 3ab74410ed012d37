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
import { caseFilesIn } from '../../src/main/engine/run/shipped';
import { Runners } from '../../src/main/engine/gpu/runners';
import { ADAPTERS, context, runPath, shipped } from '../run/cases';

// Compiling is what takes the time, so by default each kernel is tried with one set of defines.
const everyVariant = Boolean(process.env.EVERY_VARIANT);

const cases = caseFilesIn(shipped('fixtures')).map((path) => relative(shipped(''), path));
const MATRIX_KERNEL = shipped('shaders/fp8/tuned/gemm-matrix.wgsl');

describe.each(ADAPTERS)('on %s', (name) => {
  const tried = new Set();
  const reached = new Set();

  test.each(cases)(
    'the kernels of %s are clean, and give the same bits with checks in them',
    async (path) => {
      const request = {
        case: shipped(path),
        adapter: { name },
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
          everyVariant ? [kernel.textKey, kernel.constants] : file,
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

  test('those were all the shipped kernels, but for the one on subgroup matrices', () => {
    const kernels = readdirSync(shipped('shaders'), { recursive: true })
      .map((name) => join(shipped('shaders'), name))
      .filter((path) => path.endsWith('.wgsl') && readFileSync(path, 'utf8').includes('@compute'));
    expect(kernels.filter((path) => !reached.has(path))).toEqual([MATRIX_KERNEL]);
  });
});

// SwiftShader lacks the feature, and the sanitizer cannot see into a matrix's loads and stores.
test('the kernel on subgroup matrices passes on lavapipe, with notes of what is unchecked', async () => {
  const { verdict, findings } = await runPath(shipped('bench/fp8-matrix.case.yaml'), {
    adapter: { name: 'lavapipe' },
    variant: { params: { SIDE: 8, SUBGROUP: 8, FORM: 'plain' } },
    sanitize: true,
    timeoutSeconds: 300,
  });
  expect(verdict).toBe('pass');
  expect(findings).not.toEqual([]);
  for (const finding of findings)
    expect(finding).toMatchObject({
      kind: 'note',
      message: expect.stringMatching(/subgroupMatrix/),
    });
}, 900_000);
