export const rotated = ({ x, sines, cosines }) =>
  x.data.map(
    (value, at) =>
      value * cosines.data[at >> 1] + (at % 2 ? 1 : -1) * x.data[at ^ 1] * sines.data[at >> 1],
  );
