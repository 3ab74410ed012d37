const fft = { case: 'fft.case.yaml', file: 'fft.wgsl', heldOut: true };

export default [
  {
    name: 'the output stays in bit-reversed order',
    ...fft,
    replace: [['reverseBits(i) >> 23u', 'i']],
    kind: 'permuted',
    source: 'https://github.com/smu160/PhastFT/issues/24',
  },
  {
    name: 'the inverse is not normalised',
    ...fft,
    replace: [[' / f32(N)', '']],
    kind: 'scaled',
    says: /512/,
    source: 'https://github.com/ar1st0crat/NWaves/issues/20',
  },
];
