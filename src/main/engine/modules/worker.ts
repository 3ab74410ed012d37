import { parentPort } from 'node:worker_threads';
import { moduleTensor, resultTensor, type ModuleFunction } from '../../../core/case/module-tensors';
import type { Location } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import { TextSnapshot } from '../text-snapshot';
import { LoadedModule } from './loaded-module';
import type { PlainTensor, WorkerReply, WorkerRequest } from './messages';

const loaded = new Map<string, LoadedModule>();

function moduleFor({ file, unsaved }: WorkerRequest): LoadedModule {
  const snapshot = new TextSnapshot(unsaved);
  const known = loaded.get(file);
  if (!known?.isCurrent(snapshot)) return new LoadedModule(file, snapshot);
  known.snapshot = snapshot;
  return known;
}

/** A name that the case did not pass would read as undefined, and quietly turn into NaN. */
function strict<T>(given: Record<string, T>, key: string): Record<string, T> {
  return new Proxy(given, {
    get(target, name) {
      if (typeof name === 'symbol' || name in target || name === 'then')
        return Reflect.get(target, name) as unknown;
      throw new TypeError(`it reads "${name}", which the case does not list under "${key}"`);
    },
  });
}

async function resultOf(
  module: LoadedModule,
  request: WorkerRequest,
): Promise<PlainTensor | undefined> {
  const exports = await module.exports();
  if (!request.call) return undefined;
  const { exported, inputs, params, dtype, shape } = request.call;
  const found = exports[exported];
  if (typeof found !== 'function')
    throw new TypeError(
      `there is no such function. ${suggestName(exported, Object.keys(exports))}`,
    );
  const tensors = Object.entries(inputs).map(
    ([name, input]) => [name, moduleTensor(input.dtype, input.shape, input.bytes)] as const,
  );
  const result = await (found as ModuleFunction<unknown>)(
    strict(Object.fromEntries(tensors), 'inputs'),
    strict(params, 'with'),
  );
  return resultTensor(result, dtype, shape);
}

function locationOf(error: unknown, file: string): Location {
  const trace = error instanceof Error ? `${error.message}\n${error.stack ?? ''}` : '';
  const [, line] = /^:(\d+)/.exec(trace.split(file).at(1) ?? '') ?? [];
  return { file, line: line ? Number(line) : undefined };
}

async function answer(request: WorkerRequest): Promise<WorkerReply> {
  const { file } = request;
  let module: LoadedModule | undefined;
  try {
    module = moduleFor(request);
    const result = await resultOf(module, request);
    loaded.set(file, module);
    return { texts: module.texts, result };
  } catch (error) {
    loaded.delete(file);
    const problem = error instanceof Error ? error.message.split('\n')[0] : String(error);
    return { texts: module?.texts ?? {}, problem, location: locationOf(error, file) };
  }
}

parentPort?.on('message', (request: WorkerRequest) => {
  void answer(request).then((reply) => parentPort?.postMessage(reply));
});
