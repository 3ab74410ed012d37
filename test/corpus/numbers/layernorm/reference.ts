export const layernorm = ({ x, gain }, { W, eps }) =>
  x.data.map((value, at) => {
    const row = x.data.subarray(at - (at % W), at - (at % W) + W);
    const mean = row.reduce((sum, each) => sum + each) / W;
    const variance = row.reduce((sum, each) => sum + (each - mean) ** 2, 0) / W;
    return ((value - mean) / Math.sqrt(variance + eps)) * gain.data[at % W];
  });
