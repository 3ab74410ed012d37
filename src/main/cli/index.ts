#!/usr/bin/env node
import { EXIT_CODES } from './command';
import { runProgram } from './program';

// Whatever ends the process early must not read as a verdict.
process.exitCode = EXIT_CODES.error;
process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(error);
  process.exit(EXIT_CODES.error);
});

void runProgram(process.argv.slice(2)).then((exitCode) => process.exit(exitCode));
