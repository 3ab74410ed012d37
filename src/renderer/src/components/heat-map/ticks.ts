/**
 * About `most` ticks in a range, and two wherever it has two cells. `sizes` are the tensor's axes
 * that the range runs through in C order: ticks fall on round indices of one of them.
 */
export function ticksOver([start, end]: [number, number], most: number, sizes: number[]): number[] {
  const gap = Math.max(1, (end - start) / most);
  let [stride, slice] = [1, 1];
  for (const size of sizes.toReversed()) {
    [stride, slice] = [slice, slice * size];
    while (stride < gap) stride *= 2;
    if (stride < slice) break;
  }
  const ticks: number[] = [];
  for (let first = start - (start % slice); first < end; first += slice) {
    const next = first + slice;
    const from = first + Math.ceil(Math.max(start - first, 0) / stride) * stride;
    // The start of the next slice goes before a tick that would crowd it.
    const last = Math.min(end - 1, sizes.length > 1 ? next - gap : end);
    for (let tick = from; tick <= last; tick += stride) ticks.push(tick);
  }
  return ticks.length > 1 ? ticks : [...new Set([start, end - 1])];
}
