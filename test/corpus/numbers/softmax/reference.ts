export const softmax = ({ x }, { W }) =>
  x.data.map((value, at) => {
    const row = x.data.subarray(at - (at % W), at - (at % W) + W);
    return 1 / row.reduce((sum, other) => sum + Math.exp(other - value), 0);
  });
