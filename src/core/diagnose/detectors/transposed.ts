import type { Pair } from '../../compare/pair';
import { squeeze } from '../../compare/shapes';
import { figureText, indexText } from '../../protocol/number-text';
import { readValues } from '../../tensor/read';
import { contiguousStrides, elementCount, type Tensor } from '../../tensor/tensor';
import { permute } from '../../tensor/views';
import { hiddenAxes, type HiddenAxis } from '../hidden-axes';
import { axesOf, type Axis, type Numbers } from '../numbers';
import type { Move } from '../reference';
import { correcting, isProven, STANDING } from '../subject';
import type { Cause, Detector, Evidence } from '../subject';
import { backedBy, testMoves, valuesText } from '../trial';
import { isSeekable } from '../windows';
import { MAX_LEARNT_BLOCK } from './permuted';

const MAX_AXES = 5;
/** More are the bits of one index. */
const MAX_HIDDEN_AXES = 6;
const MAX_TESTS = 3;
const SCREENED_VALUES = 64;
const MAX_SCREENED_ERROR = 0.1;

interface Layout {
  move: Move;
  text: string;
}

const ordersOf = <T>(items: readonly T[]): T[][] =>
  items.length < 2
    ? [[...items]]
    : items.flatMap((item, at) => ordersOf(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

const otherOrders = (axes: readonly Axis[]): Axis[][] =>
  axes.length > MAX_AXES ? [] : ordersOf(axes).slice(1);

/** Counts through axes of these sizes, and steps by these strides. */
function strided(sizes: readonly number[], strides: readonly number[]): Move {
  return (flat) => {
    let source = 0;
    for (let axis = sizes.length - 1, rest = flat; axis >= 0; axis--) {
      const outer = Math.floor(rest / sizes[axis]);
      source += (rest - outer * sizes[axis]) * strides[axis];
      rest = outer;
    }
    return source;
  };
}

/** The order of all axes of a shape, with those of size 1 left in place. */
function fullOrder(shape: readonly number[], order: readonly Axis[]): number[] {
  const moved = order.map(({ number }) => number);
  return shape.map((size, axis) => (size > 1 ? (moved.shift() ?? axis) : axis));
}

function* reorderings({ axes, measurement: { shape } }: Numbers): Generator<Layout> {
  const orders = otherOrders(axes);
  for (const order of orders) {
    const sizes = order.map(({ size }) => size);
    const how =
      axes.length === 2
        ? 'transposed'
        : `with its axes in the order ${indexText(fullOrder(shape, order))}`;
    const isSameShape = sizes.join() === squeeze(shape).join();
    yield {
      move: strided(
        sizes,
        order.map(({ stride }) => stride),
      ),
      text: `are the reference ${how}${isSameShape ? '' : `, stored as ${indexText(sizes)}`}`,
    };
  }
  for (const order of orders) {
    const sizes = order.map(({ size }) => size);
    const strides = contiguousStrides(sizes);
    yield {
      move: strided(
        squeeze(shape),
        axes.map((axis) => strides[order.indexOf(axis)]),
      ),
      text: `are the reference read as if it were stored as ${indexText(sizes)}, with its axes in the order ${indexText(fullOrder(shape, order))}`,
    };
  }
}

/** An order of the lanes of a block, which `permuted` has better words for. */
function isLaneOrder(axes: HiddenAxis[], { count, lineLength }: Numbers): boolean {
  const keepsOuter = axes[0].size * axes[0].stride === count;
  const inner = keepsOuter ? axes.slice(1) : axes;
  const block = keepsOuter ? axes[0].stride : count;
  const isInterleaving = inner.length === 2 && inner.some(({ size }) => size === 2);
  return block <= lineLength && (isInterleaving || (keepsOuter && block <= MAX_LEARNT_BLOCK));
}

async function hiddenLayouts(numbers: Numbers): Promise<Layout[]> {
  const readings = await hiddenAxes(numbers);
  return readings
    .filter((axes) => axes.length <= MAX_HIDDEN_AXES && !isLaneOrder(axes, numbers))
    .map((axes) => {
      const inReference = axes.toSorted((a, b) => b.stride - a.stride);
      const sizes = axes.map(({ size }) => size);
      const order = indexText(axes.map((axis) => inReference.indexOf(axis)));
      const how =
        new Set(sizes).size === sizes.length
          ? `transposed to ${indexText(sizes)}`
          : `with its axes in the order ${order}`;
      return {
        move: strided(
          sizes,
          axes.map(({ stride }) => stride),
        ),
        text: `are the reference, seen as ${indexText(inReference.map(({ size }) => size))}, ${how}`,
      };
    });
}

async function seemAlike(got: Tensor, ref: Tensor): Promise<boolean> {
  const count = elementCount(ref.shape);
  const length = Math.min(count, SCREENED_VALUES);
  const start = Math.floor((count - length) / Math.PI);
  const [actual, wanted] = [
    await readValues(got, start, length),
    await readValues(ref, start, length),
  ];
  const near = wanted.filter(
    (value, at) =>
      Object.is(value, actual[at]) ||
      Math.abs(actual[at] - value) <= MAX_SCREENED_ERROR * Math.abs(value),
  );
  return near.length >= length / 2;
}

/** For a row whose shapes differ, and so has no numbers. */
async function misshapen(pair: Pair, { assess, budget }: Evidence): Promise<Cause | undefined> {
  const { got, ref } = pair;
  const count = elementCount(ref.shape);
  const isAffordable = count <= budget || (isSeekable(got) && isSeekable(ref));
  if (count !== elementCount(got.shape) || !isAffordable || pair.marks) return undefined;
  const fitting = otherOrders(axesOf(got.shape))
    .filter((order) => order.map(({ size }) => size).join() === squeeze(ref.shape).join())
    .map((order) => fullOrder(got.shape, order));
  for (const order of fitting) {
    const turned = permute(got, order);
    if (!(await seemAlike(turned, ref))) continue;
    const { verdict, relL1 } = (await assess({ ...pair, got: turned })).comparison;
    const isClose = Number(relL1) < MAX_SCREENED_ERROR;
    if (verdict !== 'pass' && !isClose) continue;
    const effect =
      verdict === 'pass' ? 'makes the row pass' : `leaves a relative L1 of ${figureText(relL1)}`;
    return {
      kind: 'transposed',
      message: `The values are the reference transposed. Putting their axes in the order ${indexText(order)} ${effect}.`,
      standing: verdict === 'pass' ? STANDING.proven : STANDING.partial,
    };
  }
  const relabelled = { ...got, shape: ref.shape };
  if (got.strides || !(await seemAlike(relabelled, ref))) return undefined;
  if ((await assess({ ...pair, got: relabelled })).comparison.verdict !== 'pass') return undefined;
  const message = 'Only the shapes differ. In C order, the values pass.';
  return { kind: 'note', message, standing: STANDING.proven };
}

async function bestOf(numbers: Numbers, layouts: Layout[]): Promise<Cause | undefined> {
  const best = await testMoves(numbers, (await numbers.promising(layouts)).slice(0, MAX_TESTS));
  if (!best) return undefined;
  const { candidate, support } = best;
  return {
    kind: 'transposed',
    message: `${valuesText(support)} ${candidate.text}. ${support.sentence('Undoing that')}`,
    ...backedBy(support),
    retest: correcting((other) => bestOf(other, [candidate])),
  };
}

export const transposed: Detector = async (evidence) => {
  const { pair, numbers } = evidence;
  if (!numbers) return pair && misshapen(pair, evidence);
  if (numbers.probes.length === 0 || isProven(evidence)) return undefined;
  return bestOf(numbers, [...reorderings(numbers), ...(await hiddenLayouts(numbers))]);
};
