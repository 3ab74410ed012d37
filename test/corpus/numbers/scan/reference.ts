export function exclusive({ x }) {
  let sum = 0;
  return x.data.map((value) => (sum += value) - value);
}
