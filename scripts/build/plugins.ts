import type { PluginOption } from 'vite';

/** Plugins that the bundles and the tests share, so that both run the same code. */
export const sourcePlugins = (): PluginOption[] => [];
