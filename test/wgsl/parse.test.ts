import { expect, test } from 'vitest';
import { parse } from '../../src/core/wgsl/parse';
import { shaderOf } from './shaders';

function grouped(expression) {
  const program = parse(shaderOf(`const value = ${expression};`));
  const print = (node) =>
    node.kind === 'binary-expression'
      ? `(${print(node.left)} ${node.operator.value} ${print(node.right)})`
      : program.textOf(node);
  return print(program.all('const')[0].init);
}

test.each([
  ['a - b * c - d', '((a - (b * c)) - d)'],
  ['a < b * c + d', '(a < ((b * c) + d))'],
  ['a == b % c - d / e', '(a == ((b % c) - (d / e)))'],
  ['p && a + b < c && q', '((p && ((a + b) < c)) && q)'],
  ['p || a * b >= c << d', '(p || ((a * b) >= (c << d)))'],
  ['p && a >> b != c', '(p && ((a >> b) != c))'],
  ['u32(a < b) >> 1u', '(u32(a < b) >> 1u)'],
])('%s is grouped as WGSL groups it', (expression, tree) => {
  expect(grouped(expression)).toBe(tree);
});
