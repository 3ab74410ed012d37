import type { PluginOption } from 'vite';
import { assemblyScript } from './assembly-script.ts';
import { patchWesl } from './patch-wesl.ts';
import { quickSpreads } from './quick-spreads.ts';

/** Plugins that the bundles and the tests share, so that both run the same code. */
export const sourcePlugins = (): PluginOption[] => [patchWesl(), assemblyScript(), quickSpreads()];
