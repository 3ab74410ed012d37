import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { EngineClient } from '../../src/main/engine/client';
import { entryPath } from '../../src/main/engine/installation';
import { DOUBLE, doubling, elementwise, writeCase } from '../run/cases';
import { descendants } from '../window/project';

const EDITS = Number(process.env.EDITS ?? 400);
const TENSOR_MB = 1;
const SAMPLES = 20;

const megabytesOf = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', pid])) / 1024;

// A software adapter's memory is its runner's. A leak of one output would add 1 MB at each edit.
test(`${EDITS} edits leave the engine and the device flat`, { timeout: EDITS * 2000 }, async () => {
  const path = writeCase(doubling({ params: { N: TENSOR_MB << 18 } }), DOUBLE);
  const command = { command: process.execPath, args: [entryPath('cli'), 'serve'] };
  const client = new EngineClient(command, { progress: () => undefined });
  onTestFinished(() => client.close());
  const usage = { engine: [], runner: [] };
  const pids = new Set();
  for (let edit = 1; edit <= EDITS; edit++) {
    const verdict = edit % 10 === 3 ? 'fail' : edit % 10 === 7 ? 'error' : 'pass';
    const factor = { pass: 2, fail: 3, error: 'z' }[verdict];
    const texts = {
      [join(dirname(path), 'k.wgsl')]: elementwise(`y[i] = ${factor} * x[i] + ${edit}e-30;`),
    };
    const { result } = await client.engine.run({
      case: path,
      texts,
      adapter: { name: 'lavapipe' },
    });
    expect(result.verdict).toBe(verdict);
    if (edit % (EDITS / SAMPLES) !== 0) continue;
    for (const [role, pattern] of [
      ['engine', /cli\.js serve/],
      ['runner', /runner\.js/],
    ]) {
      const [pid] = descendants(process.pid, pattern);
      pids.add(pid);
      usage[role].push(megabytesOf(pid));
    }
  }
  expect(pids.size).toBe(2);
  for (const [role, samples] of Object.entries(usage)) {
    // The lowest of a stretch is what a collection could not free.
    const [early, late] = [samples.slice(5, 10), samples.slice(15)].map((part) =>
      Math.min(...part),
    );
    console.log(
      `${role}: ${early.toFixed(0)} MB in the second quarter, ${late.toFixed(0)} MB in the last`,
    );
    expect(late - early, `${role}: ${samples.map(Math.round).join(' ')}`).toBeLessThan(50);
  }
});
