export const firsts = ({ x }) =>
  Array.from({ length: x.data.length / 64 }, (_, run) => {
    const at = x.data.subarray(run * 64, (run + 1) * 64).findIndex((value) => value > 1);
    return run * 64 + Math.max(at, 0);
  });
