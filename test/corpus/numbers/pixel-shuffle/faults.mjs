export default [
  {
    name: 'the rows and columns of a block are swapped',
    case: 'shuffle.case.yaml',
    file: 'shuffle.wgsl',
    replace: [['row % 3u * 3u + column % 3u', 'column % 3u * 3u + row % 3u']],
    kind: 'transposed',
    source: 'https://github.com/llvm/torch-mlir/pull/4544',
    heldOut: true,
  },
];
