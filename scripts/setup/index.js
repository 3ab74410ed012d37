// Prepares a clone to run, or with --tests to be tested. Each step returns at once when it is done.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from './build.js';
import { say } from './commands.js';
import { installPackages } from './packages.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

try {
  const { values } = parseArgs({ options: { tests: { type: 'boolean' } } });
  installPackages(root);
  build(root);
  // Loaded late, because it needs the packages.
  const { prepareMachine } = await import('./machine.js');
  const missing = prepareMachine({ forTests: values.tests });
  if (missing.length > 0) throw new Error(missing.join('\n\n'));
} catch (error) {
  say(`\nSet-up is not complete.\n\n${error.message}\n\nThen run the same command again.`);
  process.exitCode = 2;
}
