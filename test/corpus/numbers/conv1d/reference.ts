export const convolved = ({ x, taps }, { C }) =>
  x.data.map((_, at) =>
    [0, 1, 2, 3].reduce(
      (sum, tap) => sum + (x.data[at + (tap - 3) * C] ?? 0) * taps.data[(at % C) * 4 + tap],
      0,
    ),
  );
