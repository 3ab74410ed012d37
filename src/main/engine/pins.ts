import type { Dispatch } from '../../core/case/graph';
import { findingsOf, InputError } from '../../core/errors';
import { beyondDefaults } from '../../core/pins/default-limits';
import { comparePin, lockText, readLock, type Lock } from '../../core/pins/lock';
import { measure, type EntryPoint } from '../../core/pins/measure';
import type { PinnedEntry, PinsApi, PinsRequest } from '../../core/protocol/pins';
import type { Finding } from '../../core/protocol/result';
import { preprocess } from '../../core/wgsl/preprocess';
import { reflect } from '../../core/wgsl/reflect';
import { locate } from '../../core/wgsl/shader';
import type { EngineContext } from './context';
import { launchesOf, Session } from './run/session';
import { storedPath } from './stored-path';
import { TextSnapshot } from './text-snapshot';

interface Found extends EntryPoint {
  dispatches: Dispatch[];
}

function nameOf({ shader, entry, overrides }: EntryPoint, lock: string): string {
  const file = storedPath(lock, shader.files[0]);
  const settings = [...Object.entries(shader.defines), ...Object.entries(overrides)].map(
    ([name, value]) => (value === '' ? name : `${name}=${value}`),
  );
  return [`${file}#${entry}`, ...settings.sort()].join(' ');
}

async function entryPoints(
  context: EngineContext,
  { cases, kernels = [], defines = {}, lock }: PinsRequest,
  { readText, resolve }: TextSnapshot,
  signal: AbortSignal,
): Promise<Map<string, Found>> {
  const found = new Map<string, Found>();
  function add(point: EntryPoint): Found {
    const name = nameOf(point, lock);
    const known = found.get(name) ?? { ...point, dispatches: [] };
    if (known.shader.text !== point.shader.text) {
      const problem = `${name} stands for two texts, since the cases give it different includes`;
      throw new InputError({ problem, remedy: 'Give each case a lock file of its own.' });
    }
    found.set(name, known);
    return known;
  }
  for (const request of cases) {
    const blueprint = await new Session(context, request, signal, 'check').original();
    for (const dispatch of launchesOf(blueprint).flatMap(({ dispatches }) => dispatches))
      add(dispatch.kernel).dispatches.push(dispatch);
  }
  for (const file of kernels) {
    const shader = preprocess({ file, defines, includePaths: [], readText, resolve });
    for (const { name } of reflect(shader).entries) add({ shader, entry: name, overrides: {} });
  }
  return found;
}

async function checkPins(
  context: EngineContext,
  request: PinsRequest,
  signal: AbortSignal,
): ReturnType<PinsApi['pins']> {
  const { lock: path, mode = 'exact' } = request;
  const texts = new TextSnapshot(request.texts);
  const stored = texts.readText(path);
  const lock: Lock = stored === undefined ? new Map<never, never>() : readLock(path, stored);
  const found = await entryPoints(context, request, texts, signal);
  if (found.size === 0) throw new InputError({ problem: 'There is no compute entry point to pin' });
  const measured = [...found].map(([name, point]) => ({ name, point, ...measure(point) }));
  const present = measured.map(({ name, point, pin, bindings }): PinnedEntry => {
    const [{ offset }] = reflect(point.shader).entries.filter((it) => it.name === point.entry);
    const { file, line } = locate(point.shader, offset);
    const beyond = beyondDefaults(pin, bindings, point.dispatches);
    return {
      name,
      ...comparePin(pin, lock.get(name), mode),
      pin,
      beyondDefaults: beyond,
      file,
      line,
    };
  });
  const removed = [...lock]
    .filter(([name]) => !found.has(name))
    .map(([name, pin]) => ({ name, ...comparePin(undefined, pin, mode), pin, beyondDefaults: [] }));
  const entries = [...present, ...removed].sort((a, b) => (a.name < b.name ? -1 : 1));
  // With no pins, `added-only` would prove that nothing had changed.
  const findings: Finding[] =
    lock.size > 0 ? [] : [{ kind: 'vacuous', message: 'Nothing is pinned yet.', file: path }];
  const passes = findings.length === 0 && entries.every((entry) => entry.passes);
  return {
    report: { version: 1, verdict: passes ? 'pass' : 'fail', entries, findings },
    text: lockText(new Map(measured.map(({ name, pin }) => [name, pin]))),
  };
}

export const pinsApi = (context: EngineContext): PinsApi => ({
  pins: (request) =>
    context.lanes.run(undefined, (signal) =>
      checkPins(context, request, signal).catch((error: unknown) => ({
        report: { version: 1, verdict: 'error', entries: [], findings: findingsOf(error) },
      })),
    ),
});
