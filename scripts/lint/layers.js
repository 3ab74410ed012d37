// Who may import whom, as ESLint configuration.
import { builtinModules } from 'node:module';
import globals from 'globals';

const packages = (...names) => new RegExp(`^(${names.join('|')})($|[/?])`);
const folders = (...names) => new RegExp(`^(\\.\\./)+(src/)?(${names.join('|')})($|/)`);

const NODE = packages('node:.+', ...builtinModules);
const ELECTRON = packages('electron');
const DAWN = packages('webgpu');
const VIEWS = packages('vue', '@vue', 'pinia', 'reka-ui', 'monaco-editor', 'echarts');

const noNode = [NODE, 'This layer has no Node. Have the engine pass the capability in.'];
const noElectron = [ELECTRON, 'Only main/desktop and preload import electron.'];
const noDawn = [DAWN, 'Only main/runner imports webgpu, so that a crash ends only the runner.'];
const noViews = [VIEWS, 'Only the renderer imports Vue and the view libraries.'];
const only = (layer, ...others) => [
  folders(...others),
  `${layer} imports nothing from ${others.join(', ')}. Shared code and types belong in core.`,
];

const MAIN = [noViews, only('Main', 'preload', 'renderer')];

/** A later entry replaces an earlier one for the files that both match. */
const REFUSED_IMPORTS = {
  core: [noNode, noElectron, noDawn, noViews, only('Core', 'main', 'preload', 'renderer')],
  main: [...MAIN, noElectron, noDawn],
  'main/desktop': [...MAIN, noDawn],
  'main/runner': [...MAIN, noElectron],
  preload: [noNode, noDawn, noViews, only('Preload', 'main', 'renderer')],
  renderer: [noNode, noElectron, noDawn, only('The renderer', 'main', 'preload')],
};

// `no-restricted-imports` would miss `import()` and `require()`, which load most of main.
const naming = (pattern) =>
  [
    `[source.value=${pattern}]`,
    `ImportExpression[source.quasis.0.value.cooked=${pattern}]`,
    `CallExpression[callee.name="require"][arguments.0.value=${pattern}]`,
    `CallExpression[callee.callee.name="createRequire"][arguments.0.value=${pattern}]`,
  ].join(', ');

const PORTABLE_GLOBALS = Object.keys(globals['shared-node-browser']).filter(
  (name) => !['fetch', 'localStorage', 'navigator', 'sessionStorage', 'WebSocket'].includes(name),
);
const HOST_GLOBALS = Object.keys({ ...globals.browser, ...globals.node }).filter(
  (name) => !PORTABLE_GLOBALS.includes(name),
);

export const layers = [
  ...Object.entries(REFUSED_IMPORTS).map(([folder, refusals]) => ({
    files: [`src/${folder}/**/*.{ts,vue}`],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...refusals.map(([pattern, message]) => ({ selector: naming(pattern), message })),
      ],
    },
  })),
  {
    files: ['src/core/**/*.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...HOST_GLOBALS.map((name) => ({ name, message: 'Core uses neither the DOM nor Node.' })),
      ],
    },
  },
];
