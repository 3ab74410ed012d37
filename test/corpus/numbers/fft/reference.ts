export const inverse = ({ x }, { N }) =>
  x.data.map((_, at) => {
    const row = x.data.subarray(at - (at % (2 * N)));
    let sum = 0;
    for (let k = 0; k < N; k++) {
      const angle = (2 * Math.PI * k * (at >> 1)) / N - ((at % 2) * Math.PI) / 2;
      sum += row[2 * k] * Math.cos(angle) - row[2 * k + 1] * Math.sin(angle);
    }
    return sum / N;
  });
