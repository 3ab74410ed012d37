import type { Plugin } from 'vite';

const NAMES = { entryFileNames: '[name].js', chunkFileNames: 'chunks/[name]-[hash].js' };

/**
 * Takes a third off the time that a command needs to load. Node reads CommonJS without its
 * asynchronous loader, and without touching every export of each built-in module.
 */
export function quickStart(): Plugin {
  return {
    name: 'quick-start',
    enforce: 'pre',
    config: () => ({ build: { rolldownOptions: { output: { format: 'cjs', ...NAMES } } } }),
    generateBundle() {
      this.emitFile({ type: 'asset', fileName: 'package.json', source: '{"type":"commonjs"}\n' });
    },
    // commander wants it only for subcommands that are programs of their own.
    transform: {
      filter: { id: /node_modules[\\/]commander[\\/]/ },
      handler: (code) => ({ code: code.replace("require('node:child_process')", '{}'), map: null }),
    },
  };
}
