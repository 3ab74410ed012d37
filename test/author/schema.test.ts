import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { readDocument } from '../../src/core/case/document';
import { completionsAt, describeKeyAt } from '../../src/core/schema-help/assist';
import { FORMATS, jsonSchemaOf } from '../../src/core/schema-help/formats';

// After a change to a format, `npm run schema` writes its file again.
test.each(Object.keys(FORMATS))(
  'schema/%s.schema.json is current (npm run schema)',
  async (name) => {
    const file = join(import.meta.dirname, `../../schema/${name}.schema.json`);
    const options = { ...(await resolveConfig(file)), filepath: file };
    await expect(
      await format(JSON.stringify(jsonSchemaOf(FORMATS[name], 'ref')), options),
    ).toMatchFileSnapshot(file);
  },
);

const CASE = jsonSchemaOf(FORMATS.case);
const HEAD = 'version: 1\ntensors:\n  x: x.npy\n  y: { shape: [4] }\n';
const STAGE = `${HEAD}stages:\n  - name: k\n`;

const labels = (text, schema = CASE) =>
  completionsAt(schema, text.replace('|', ''), text.indexOf('|'), () => ['lhs']).map(
    ({ label }) => label,
  );

test.each([
  [`${HEAD}sta|`, 'stages', 'version'],
  [`${HEAD}stages:\n  - |`, 'name', 'stages'],
  [`${STAGE}    wor|\n    shader: k.wgsl`, 'workgroups', 'shader'],
  [`${STAGE}    expect:\n      |`, 'y', 'ref'],
  [`${STAGE}    expect:\n      y: { ref: w.npy, | }`, 'relL1', 'ref'],
  [`${STAGE}    expect:\n      y: { ref: { sh| } }`, 'shader', 'relL1'],
  [`${STAGE}    expect:\n      y:\n        precision: |`, 'bf16', 'u8'],
  [`${STAGE}    bind: { | }`, 'lhs', 'x'],
  [`${STAGE}    bind: { lhs: | }`, 'x', 'lhs'],
  [`${HEAD}  z: { dtype: q| }`, 'q4_0', 'shape'],
  [`${HEAD}  z:\n    sta|te: true`, 'state', 'stages'],
])('completion in %j', (text, offered, withheld) => {
  expect(labels(text)).toContain(offered);
  expect(labels(text)).not.toContain(withheld);
});

test('a comment gets no completion, and a layout gets its own', () => {
  expect(labels(`${HEAD}# see, |`)).toEqual([]);
  expect(labels('endian: |', jsonSchemaOf(FORMATS.layout))).toEqual(['little', 'big']);
});

test('a no-break space that breaks the YAML is named', () => {
  const text = STAGE.replace(': ', ':\u00a0');
  expect(() => readDocument('k.case.yaml', text, FORMATS.case)).toThrow('no-break spaces');
});

test('a key is explained by the schema', () => {
  const text = `${STAGE}    expect:\n      y: { ulp: 2 }`;
  expect(describeKeyAt(CASE, text, text.indexOf('ulp'))).toBe('Units in the last place.');
});
