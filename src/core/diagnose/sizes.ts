import type { Evidence } from './subject';

export function divisorsOf(count: number): number[] {
  const low: number[] = [];
  for (let size = 1; size * size <= count; size++) if (count % size === 0) low.push(size);
  return [...new Set([...low, ...low.map((size) => count / size).reverse()])];
}

export const isPowerOfTwo = (value: number): boolean => Number.isInteger(Math.log2(value));

/** The whole numbers that a kernel is likely to have used, each with the name that the user knows. */
export function namedSizes({ stage, numbers }: Omit<Evidence, 'found'>): Map<number, string> {
  const tensors = [...(stage?.inputTypes ?? [])];
  if (numbers) {
    const { job, shape } = numbers.measurement;
    tensors.unshift({ ...job.pair.got, name: stage ? job.pair.got.name : '', shape });
  }
  const lengths = tensors.flatMap(({ name, shape }) =>
    shape.map((size, axis) => [`${name && `${name}.`}shape[${axis}]`, size] as const).reverse(),
  );
  const sizes = new Map<number, string>();
  for (const [name, size] of [...Object.entries(stage?.params ?? {}), ...lengths]) {
    if (Number.isInteger(size) && size > 1 && !sizes.has(size)) sizes.set(size, name);
  }
  return sizes;
}
