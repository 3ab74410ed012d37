export const product = ({ a, b }, { M, N, K }) =>
  Float64Array.from({ length: M * N }, (_, at) => {
    let sum = 0;
    for (let k = 0; k < K; k++)
      sum += a.data[Math.floor(at / N) * K + k] * b.data[k * N + (at % N)];
    return sum;
  });
