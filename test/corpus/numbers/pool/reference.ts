const around = (index, size) => [index - 1, index, index + 1].filter((at) => at >= 0 && at < size);

export const pooled = ({ x }, { H, W }) =>
  x.data.map((_, at) => {
    const image = at - (at % (H * W));
    const values = around(Math.floor(at / W) % H, H).flatMap((row) =>
      around(at % W, W).map((column) => x.data[image + row * W + column]),
    );
    return values.reduce((a, b) => a + b) / values.length;
  });
