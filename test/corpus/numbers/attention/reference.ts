const range = (length) => Array.from({ length }, (_, at) => at);
const sum = (length, term) => range(length).reduce((total, at) => total + term(at), 0);

export const scores = ({ q, k }, { H, T, D }) =>
  range(H * T).flatMap((row) =>
    range(T).map((key) =>
      key > row % T
        ? -1e9
        : sum(D, (d) => q.data[row * D + d] * k.data[(row - (row % T) + key) * D + d]) /
          Math.sqrt(D),
    ),
  );

export function merged(inputs, { H, T, D }) {
  const weights = scores(inputs, { H, T, D }).map(Math.exp);
  return range(T * H * D).map((at) => {
    const [token, head] = [Math.floor(at / (H * D)), Math.floor(at / D) % H];
    const weight = (key) => weights[(head * T + token) * T + key];
    return (
      sum(T, (key) => weight(key) * inputs.v.data[(head * T + key) * D + (at % D)]) / sum(T, weight)
    );
  });
}
