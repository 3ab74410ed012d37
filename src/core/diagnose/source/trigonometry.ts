import type { Kernel } from '../../case/graph';
import { calleeOf } from '../../wgsl/parse';
import { locate, splice, type Position, type Shader } from '../../wgsl/shader';
import { KernelTree } from './tree';

const PREFIX = 'kernelscope_';

/**
 * Taylor series within an eighth of a turn. π/2 comes in parts so short that their multiples are
 * exact, and each `max` keeps a compiler from adding the parts together again.
 */
const EXACT = `
fn ${PREFIX}wave(x: f32, lead: i32) -> f32 {
  let turns = round(x * 0.6366197723675814);
  var r = max(x - turns * 1.5703125, -3e38);
  r = max(r - turns * 4.8351287841796875e-4, -2e38);
  r = max(r - turns * 3.13855707645416259765625e-7, -1e38);
  r -= turns * 6.077100506506192e-11;
  let s = r * r;
  let sine = r + r * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s / 362880.0)));
  let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0 - s / 3628800.0))));
  let quarter = (i32(turns) + lead) & 3;
  let value = select(sine, cosine, (quarter & 1) == 1);
  return select(value, -value, quarter >= 2);
}
fn ${PREFIX}sin1(x: f32) -> f32 { return ${PREFIX}wave(x, 0); }
fn ${PREFIX}cos1(x: f32) -> f32 { return ${PREFIX}wave(x, 1); }`;

const nudge = (name: string): string => `
fn ${PREFIX}${name}1(x: f32) -> f32 {
  let bits = bitcast<u32>(x);
  return ${name}(bitcast<f32>(select(bits + 2u * (bits & 1u) - 1u, bits, x == 0.0)));
}`;

const byComponent = (name: string, width: number): string => {
  const parts = Array.from({ length: width }, (_, at) => `${PREFIX}${name}1(x[${at}])`);
  return `\nfn ${PREFIX}${name}${width}(x: vec${width}f) -> vec${width}f { return vec${width}f(${parts.join(', ')}); }`;
};

/** Calls of sin and cos that the adapter computes in f32, each with its number of components. */
function trigonometry(kernel: Kernel) {
  const tree = new KernelTree(kernel);
  return tree.calls(/^(sin|cos)$/).flatMap((call) => {
    const type = tree.program.typeOf(call);
    const element = type.kind === 'vector' ? type.elem : type;
    const isComputed =
      element.kind === 'scalar' &&
      element.scalar === 'f32' &&
      tree.program.constant(call) === undefined;
    return isComputed ? { call, width: type.kind === 'vector' ? type.size : 1 } : [];
  });
}

export function firstTrigonometry(kernel: Kernel): Position | undefined {
  const first = trigonometry(kernel).at(0);
  return first && locate(kernel.shader, first.call.start);
}

function replaced(kernel: Kernel, scalars: string): Shader {
  const { shader } = kernel;
  const edits = trigonometry(kernel).map(({ call, width }) => {
    const name = calleeOf(call).originalName;
    return { start: call.start, end: call.start + name.length, text: `${PREFIX}${name}${width}` };
  });
  if (edits.length === 0) return shader;
  const vectors = ['sin', 'cos'].flatMap((name) =>
    [2, 3, 4].map((width) => byComponent(name, width)),
  );
  const end = shader.text.length;
  return splice(shader, [...edits, { start: end, end, text: scalars + vectors.join('') }]);
}

export const withExactTrigonometry = (kernel: Kernel): Shader => replaced(kernel, EXACT);

/** Moves each angle by one step of f32, as rounding has already done. */
export const withNudgedAngles = (kernel: Kernel): Shader =>
  replaced(kernel, nudge('sin') + nudge('cos'));
