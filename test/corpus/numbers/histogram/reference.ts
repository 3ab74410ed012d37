export function counts({ x }) {
  const bins = new Float64Array(64);
  for (const value of x.data) bins[value]++;
  return bins;
}
