import { normalize } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { createJiti } from 'jiti/static';
import { moduleTensor, resultTensor, type ModuleFunction } from '../../../core/case/module-tensors';
import type { Location } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import { TextSnapshot } from '../text-snapshot';
import type { WorkerReply, WorkerRequest } from './messages';

interface LoadedModule {
  exports: Record<string, unknown>;
  texts: Record<string, string>;
}

const loaded = new Map<string, LoadedModule>();
const OPTIONS = { fsCache: false, moduleCache: false, interopDefault: false, tryNative: false };
const compiler = createJiti(import.meta.url, OPTIONS);

async function load({ file, unsaved }: WorkerRequest): Promise<LoadedModule> {
  const { readText } = new TextSnapshot(unsaved);
  const known = loaded.get(file);
  if (known && Object.entries(known.texts).every(([path, text]) => readText(path) === text))
    return known;
  const texts: Record<string, string> = {};
  const jiti = createJiti(file, {
    ...OPTIONS,
    transform(options) {
      const path = normalize(options.filename ?? file);
      texts[path] = readText(path) ?? options.source;
      return { code: compiler.transform({ ...options, source: texts[path], retainLines: true }) };
    },
  });
  const exports = (await jiti.evalModule(readText(file) ?? '', {
    filename: file,
    async: true,
    forceTranspile: true,
  })) as LoadedModule['exports'];
  loaded.set(file, { exports, texts });
  return { exports, texts };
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

async function answer(request: WorkerRequest): Promise<WorkerReply> {
  const { exports, texts } = await load(request);
  if (!request.call) return { texts };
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
  return { texts: {}, result: resultTensor(result, dtype, shape) };
}

function locationOf(error: unknown, file: string): Location {
  const trace = error instanceof Error ? `${error.message}\n${error.stack ?? ''}` : '';
  const [, line] = /^:(\d+)/.exec(trace.split(file).at(1) ?? '') ?? [];
  return { file, line: line ? Number(line) : undefined };
}

parentPort?.on('message', (request: WorkerRequest) => {
  void answer(request)
    .catch((error: unknown) => {
      const problem = error instanceof Error ? error.message.split('\n')[0] : String(error);
      return { problem, location: locationOf(error, request.file) };
    })
    .then((reply) => parentPort?.postMessage(reply));
});
