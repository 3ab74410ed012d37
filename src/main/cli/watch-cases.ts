import type { EngineContext } from '../engine/context';
import type { CaseResult } from './cases-outcome';
import type { Outcome } from './command';
import { PathWatcher } from './path-watcher';
import { print } from './program';
import { wantsReport, type ReportFlags } from './report-flags';

/** Editors save in several writes. */
const SETTLE_MS = 15;
/** The watcher drops a change that comes this soon after another to the same file. */
const WATCHER_THROTTLE_MS = 50;

interface Watched {
  run: () => Promise<CaseResult[]>;
  outcome: (cases: CaseResult[]) => Outcome;
  flags: ReportFlags & { json?: boolean };
}

const filesOf = (cases: readonly CaseResult[]): string[] =>
  cases.flatMap(({ outline }) =>
    outline
      ? [outline.path, ...outline.textFiles, ...outline.missingFiles, ...outline.dataFiles]
      : [],
  );

/** Prints a report now and after each change, until the user interrupts. */
export async function watchCases(
  context: EngineContext,
  { run, outcome, flags }: Watched,
): Promise<Outcome> {
  const { json = false } = flags;
  let changes = 0;
  let wake = (): void => undefined;
  let settling: NodeJS.Timeout | undefined;
  const watcher = new PathWatcher(() => {
    changes++;
    context.lanes.supersede('run');
    clearTimeout(settling);
    settling = setTimeout(() => wake(), SETTLE_MS);
  });

  for (let shown = ''; ;) {
    const seen = changes;
    const startedAt = performance.now();
    const cases = await run();
    watcher.add(filesOf(cases));
    if (changes !== seen) continue;
    const latest = outcome(cases);
    const state = JSON.stringify([seen, latest.json]);
    if (state !== shown) {
      if (process.stdout.isTTY && !json) console.clear();
      if (wantsReport(flags)) await (await import('./reports')).writeReports(flags, latest);
      await print(latest, json);
      console.error(
        `Ran in ${Math.round(performance.now() - startedAt)} ms. Watching ${watcher.count} files; Ctrl+C ends it.`,
      );
      process.exitCode = latest.exitCode;
    }
    // A change that the watcher could have missed is caught by one more look, which the caches make cheap.
    const needsSecondLook = state !== shown;
    shown = state;
    await new Promise<void>((resolve) => {
      wake = resolve;
      if (needsSecondLook || changes !== seen) setTimeout(resolve, WATCHER_THROTTLE_MS);
    });
  }
}
