export const sums = ({ x }, { R, W }) =>
  Array.from({ length: R }, (_, row) =>
    x.data.subarray(row * W, (row + 1) * W).reduce((a, b) => a + b),
  );
