import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, parseDocument, stringify } from 'yaml';
import { flowText, YamlText } from '../../src/core/yaml/editing';
import { typedList, typedValue } from '../../src/core/yaml/typed';

const TEXT = `# Head.
a:    1.50   # Spaced.
flow: { p: 1, q: [2] } # Flow.
empty: # Nothing yet.
about: |
    Two
    lines
list:
    # Before the item.
    -   name: first
        deep:
            x: 1 # Last.
    # After it.
`;

test.each([
  [['a'], typedValue('1e-5'), '1.50', '1e-5'],
  [['flow', 'q'], 'x.shape[0]', '[2]', "'x.shape[0]'"],
  [['flow', 'r', 's'], true, '[2] }', '[2], r: { s: true } }'],
  [['empty'], 3, 'empty: #', 'empty: 3 #'],
  [['about'], 'One', '|\n    Two\n    lines', 'One'],
  [['list', 0, 'deep', 'y'], 2, '# Last.', '# Last.\n            y: 2'],
  [
    ['list', 0, 'n', 'm'],
    typedList('max(1, 2), 3'),
    '# Last.',
    "# Last.\n        n:\n          m: ['max(1, 2)', 3]",
  ],
])('setting %j touches nothing else', (path, value, from, to) => {
  const yaml = new YamlText(TEXT);
  yaml.set(path, value);
  expect(yaml.text).toBe(TEXT.replace(from, to));
});

test('any text survives as a value', () => {
  const survives = (text) => parse(`{ k: ${flowText(text)} }`).k === text;
  fc.assert(fc.property(fc.string({ unit: 'binary-ascii' }), survives), { seed: 1, numRuns: 500 });
});

test("edits give the data that the library's own give, in any style", () => {
  const key = fc.constantFrom('a', 'b', 'c d');
  const leaf = fc.oneof(
    fc.integer(),
    fc.constantFrom('x', 'a: b', '#', ''),
    fc.array(fc.nat(), { minLength: 1 }),
  );
  const mapping = (item) => fc.dictionary(key, item, { minKeys: 2, noNullPrototype: true });
  const edit = fc.tuple(key, key, fc.option(leaf));
  const style = fc.record({
    collectionStyle: fc.constantFrom('block', 'flow'),
    indent: fc.constantFrom(2, 4),
    lineWidth: fc.constantFrom(0, 20),
  });
  const agree = (data, options, [outer, inner, value]) => {
    const text = `# Head.\n${stringify(data, { ...options, minContentWidth: 0 })}# Tail.`;
    const [yaml, document] = [new YamlText(text), parseDocument(text)];
    if (value === null) yaml.delete([outer, inner]);
    else yaml.set([outer, inner], value);
    if (value !== null) document.setIn([outer, inner], value);
    else if (outer in data) document.deleteIn([outer, inner]);
    expect(parse(yaml.text)).toEqual(document.toJS());
    expect(yaml.text).toMatch(/^# Head.\n[^]*# Tail.$/);
  };
  fc.assert(fc.property(mapping(mapping(leaf)), style, edit, agree), { seed: 1, numRuns: 200 });
});
