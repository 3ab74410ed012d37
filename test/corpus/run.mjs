// usage: node test/corpus/run.mjs [HALF[/ALGORITHM]…] [--adapter NAME] [--json] [--verbose]
// Exits 1 on a twin that is accused, or on a miss that the adapter does not excuse.
import { parseArgs } from 'node:util';
import { ADAPTER_KINDS, algorithms, score } from './corpus.mjs';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { adapter: { type: 'string' }, json: { type: 'boolean' }, verbose: { type: 'boolean' } },
});
const isChosen = (name) => positionals.some((each) => name === each || name.startsWith(`${each}/`));
const chosen = algorithms().filter((name) => positionals.length === 0 || isChosen(name));
if (chosen.length === 0) throw new Error(`Choose from ${algorithms().join(', ')}.`);

function show(isGood, title, { verdict, findings }) {
  console.log(`${isGood ? '✓' : '✕'} ${title}${isGood ? '' : ` (${verdict})`}`);
  if (isGood && !flags.verbose) return;
  for (const { kind, line, message } of findings) {
    console.log(`    ${kind}${line ? `, line ${line}` : ''}: ${message}`);
  }
}

const scores = [];
for (const algorithm of chosen) {
  const scored = await score(algorithm, flags.adapter);
  scores.push(scored);
  if (flags.json) continue;
  for (const each of scored.faults)
    show(each.rank, `${algorithm}: ${each.name}: ${each.kind}`, each);
  for (const each of scored.twins) show(each.isClean, `${algorithm}: twin ${each.name}`, each);
}

const faults = scores.flatMap((scored) => scored.faults);
const twins = scores.flatMap((scored) => scored.twins);
const share = (items, isGood) => `${items.filter(isGood).length} of ${items.length}`;
const heldOut = faults.filter((fault) => fault.heldOut);
console.log(
  flags.json
    ? JSON.stringify(scores, null, 1)
    : `
Adapter: ${scores[0].adapter}
Faults named: ${share(faults, ({ rank }) => rank > 0)}, as the first finding: ${share(faults, ({ rank }) => rank === 1)}
Of those written after the detectors: ${share(heldOut, ({ rank }) => rank > 0)}
Twins that pass unaccused: ${share(twins, ({ isClean }) => isClean)}`,
);
const isMissed = ({ rank, kind }) => rank === 0 && !ADAPTER_KINDS.includes(kind);
process.exitCode = faults.some(isMissed) || twins.some(({ isClean }) => !isClean) ? 1 : 0;
