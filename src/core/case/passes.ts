import { bytesOf } from '../dtypes/typed-view';
import { rewrittenName, rewrittenOverrides } from '../wgsl/rewrite/hidden-builtins';
import type { ExtraBuffer } from '../wgsl/rewrite/records';
import { splice } from '../wgsl/shader';
import {
  contentKey,
  literalValue,
  makeLaunch,
  outputOf,
  poisonValue,
  type Binding,
  type Launch,
  type Value,
} from './graph';

const RECORDS = '#records';
const SETTINGS = '#settings';

/** One launch for each dispatch, each on what those before it have left. */
export function passesOf(launch: Launch): Launch[] {
  if (launch.dispatches.length === 1) return [launch];
  const held = new Map(launch.buffers);
  return launch.dispatches.map((dispatch) => {
    const { bindings, workgroups } = dispatch;
    const ranges = Array.isArray(workgroups) ? bindings : [...bindings, workgroups];
    const buffers = new Map(
      [...held].filter(([name]) => ranges.some(({ buffer }) => buffer === name)),
    );
    const pass = makeLaunch({ ...launch, buffers, dispatches: [dispatch] });
    for (const [name, output] of pass.outputs) held.set(name, output);
    return pass;
  });
}

/** What a rewritten text records when it runs in place of the pass's own. */
export function recordsOf(pass: Launch, text: string, extra: ExtraBuffer): Value {
  const [dispatch] = pass.dispatches;
  const { kernel, bindings } = dispatch;
  const { group, binding, size, offset, readBytes } = extra;
  const settings = bytesOf(extra.settings);
  const carrier = bindings.find((other) => other.group === group && other.binding === binding);
  const parts = [
    ...(carrier ? [{ from: carrier, at: 0 }] : []),
    { from: { buffer: SETTINGS, offset: 0, size: settings.length }, at: offset },
  ];
  const records: Binding = {
    variable: RECORDS,
    group,
    binding,
    type: 'storage',
    reads: false,
    writes: true,
    buffer: RECORDS,
    offset: 0,
    size: readBytes,
    room: { size, offset, parts },
  };
  const shader = splice(kernel.shader, [{ start: 0, end: kernel.shader.text.length, text }]);
  const launch = makeLaunch({
    ...pass,
    // The kernel is under suspicion, so it runs with every protection.
    adapter: { ...pass.adapter, native: undefined },
    buffers: new Map(pass.buffers)
      .set(RECORDS, poisonValue({ name: RECORDS, dtype: 'u8', shape: [readBytes] }))
      .set(
        SETTINGS,
        literalValue({ name: SETTINGS, dtype: 'u8', shape: [settings.length] }, settings),
      ),
    dispatches: [
      {
        ...dispatch,
        kernel: {
          ...kernel,
          shader: { ...kernel.shader, ...shader },
          textKey: contentKey(text),
          entry: rewrittenName(kernel.entry),
          constants: rewrittenOverrides(kernel.constants),
        },
        bindings: [...bindings.filter((other) => other !== carrier), records],
      },
    ],
  });
  return outputOf(launch, RECORDS);
}
