import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';

// The files are made up, so no compiler project holds them.
const eslint = new ESLint({ overrideConfig: typescript.configs.disableTypeChecked });

async function brokenRules(file, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath: `src/${file}` });
  expect(messages.filter((message) => message.fatal)).toEqual([]);
  return messages.map((message) => message.ruleId);
}

const IMPORT_FORMS = [
  (name) => `import '${name}';`,
  (name) => `import type { A } from '${name}';`,
  (name) => `export { a } from '${name}';`,
  (name) => `export * from '${name}';`,
  (name) => `await import('${name}');`,
  (name) => `await import(\`${name}\`);`,
  (name) => `type A = typeof import('${name}');`,
  (name) => `require('${name}');`,
  (name) => `createRequire(import.meta.url)('${name}');`,
];

async function refusedForms(file, name) {
  const rules = await brokenRules(file, IMPORT_FORMS.map((form) => form(name)).join('\n'));
  return rules.filter((rule) => rule === 'no-restricted-syntax').length;
}

test.each([
  ['core/formats/a.ts', 'node:fs'],
  ['core/formats/a.ts', 'fs/promises'],
  ['core/formats/a.ts', 'electron'],
  ['core/formats/a.ts', 'webgpu'],
  ['core/formats/a.ts', 'vue'],
  ['core/formats/a.ts', '../../main/engine/context'],
  ['core/a.ts', '../renderer/a'],
  ['core/compare/a.as.ts', 'node:fs'],
  ['main/engine/a.ts', 'webgpu'],
  ['main/engine/a.ts', 'electron/main'],
  ['main/cli/a.ts', '../../renderer/a'],
  ['main/desktop/a.ts', 'webgpu'],
  ['main/runner/a.ts', 'electron'],
  ['preload/a.ts', 'node:fs'],
  ['preload/a.ts', '../main/engine'],
  ['renderer/src/a.ts', '../../main/engine'],
  ['renderer/src/a.ts', 'node:path'],
  ['renderer/src/a.ts', 'electron'],
  ['renderer/src/a.ts', 'webgpu'],
])('%s may not import %s, in any form', async (file, name) => {
  expect(await refusedForms(file, name)).toBe(IMPORT_FORMS.length);
});

test.each([
  ['core/formats/a.ts', '../errors'],
  ['core/formats/a.ts', './stream'],
  ['core/formats/a.ts', 'zod'],
  ['main/engine/a.ts', 'node:fs'],
  ['main/engine/a.ts', '../runtime/electron'],
  ['main/runner/a.ts', 'webgpu'],
  ['main/desktop/a.ts', 'electron'],
  ['preload/a.ts', 'electron'],
  ['renderer/src/a.ts', '../../core/protocol/result'],
  ['renderer/src/a.ts', 'vue'],
])('%s may import %s', async (file, name) => {
  expect(await refusedForms(file, name)).toBe(0);
});

test.each([
  ['core/a.ts', 'document.title = "";', 'no-restricted-globals'],
  ['core/a.ts', 'process.exit();', 'no-restricted-globals'],
  ['core/a.ts', 'Buffer.alloc(1);', 'no-restricted-globals'],
  ['core/a.ts', 'await fetch("");', 'no-restricted-globals'],
  ['core/a.ts', 'export let a: any;', '@typescript-eslint/no-explicit-any'],
  ['core/a.ts', 'export const a = () => 1;', '@typescript-eslint/explicit-module-boundary-types'],
  ['renderer/AView.vue', '<template><p v-html="a" /></template>', 'vue/no-v-html'],
  [
    'renderer/AView.vue',
    '<script setup lang="ts">import "../main/engine";</script>',
    'no-restricted-syntax',
  ],
])('%s may not hold %s', async (file, code, rule) => {
  expect(await brokenRules(file, code)).toContain(rule);
});

test('core may use what Node and browsers share', async () => {
  const code = 'export const a = [new TextDecoder(), performance.now(), WebAssembly.Module];';
  expect(await brokenRules('core/a.ts', code)).toEqual([]);
});
