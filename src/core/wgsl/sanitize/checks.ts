import { product } from '../rewrite/kernel';
import { setting, word, type Relaunch } from '../rewrite/records';
import type { Bookends } from '../rewrite/rewriter';
import { INFINITY_BITS } from './arithmetic';
import { NONE } from './discarding';
import { boundsFinding, sharedFinding, type SanitizerFinding } from './findings';
import { MemoryRewriter } from './memory';
import { Reports, type Report } from './reports';

const SETTINGS = { floor: 0, firstGroup: 1, firstWord: 2 };
/** A shadow that one binding cannot hold is covered a part at a time, by this many launches at most. */
const MAX_WINDOWS = 16;
/** How often a kernel that has already failed is launched again to find what else is wrong. */
const MAX_FURTHER_ROUNDS = 5;

interface Plan {
  reports: Reports;
  /** The indices of single words. */
  flags: { nonFinite: number; resume: number; workgroup: number; storage: number };
  windows: number;
  groupsPerWindow: number;
  storageWordsPerWindow: number;
}

/**
 * Finds accesses out of bounds, races and reads of unwritten workgroup memory.
 *
 * An invocation reports only its fault with the lowest id above a floor, which keeps each check to
 * a few instructions. If it had others it says so, and the launch is repeated with a higher floor.
 */
export class MemoryChecks extends MemoryRewriter {
  #plan?: Plan;

  protected override finish(): Bookends {
    const { workgroup, storage } = this.shadows;
    let ids = this.boundsChecks.length + 1;
    for (const variable of [...workgroup.variables.values(), ...storage.variables.values()]) {
      variable.firstId = ids;
      ids += variable.idCount;
    }
    const reports = new Reports(this.kernel, this.records, ids, 2);
    const first = this.records.allocate(4);
    const flags = { nonFinite: first, resume: first + 1, workgroup: first + 2, storage: first + 3 };

    const groups = product(this.kernel.dispatch.workgroups);
    const groupWords = workgroup.arrange();
    const storageWords = storage.arrange();
    const tracksStorage = storage.fits && storageWords < 2 ** 31;
    if (!tracksStorage && storageWords > 0)
      this.#reportWhole('The dispatch is too large for storage to be checked for races.');
    if (!workgroup.fits)
      this.#reportWhole('Too many lines touch workgroup memory for it to be checked.');
    const total = groups * groupWords + (tracksStorage ? storageWords : 0);
    const needed = Math.max(
      1,
      Math.ceil(total / Math.max(this.records.freeWords - groupWords - 4, 1)),
    );
    const windows = Math.min(needed, MAX_WINDOWS);
    if (needed > windows) {
      const share = Math.floor((100 * windows) / needed);
      this.#reportWhole(
        `Only the first ${share}% of the shared memory of this dispatch was checked for races.`,
      );
    }
    const groupsPerWindow = Math.ceil(groups / needed);
    const storageWordsPerWindow = tracksStorage ? Math.ceil(storageWords / needed) : 0;
    this.#plan = { reports, flags, windows, groupsPerWindow, storageWordsPerWindow };

    const shadows = [
      workgroup.declarations(this.records.scratch(groupsPerWindow * groupWords), flags.workgroup),
      // A cell that starts in the last word of a window needs two more.
      storage.declarations(this.records.scratch(storageWordsPerWindow + 2), flags.storage),
    ];
    const raise = ['pending', 'firm'].map(
      (channel) => `fn $raise_${channel}(isFault: bool, id: u32, a: u32, b: u32) {
  if (isFault & (id > $floor)) { $${channel} = $merge($${channel}, $Fault(id, id, $Data(a, b))); }
}`,
    );
    const state = `var<private> $firm = $CLEAN;
var<private> $floor: u32;
var<private> $largest: u32;
fn $flush(fault: $Fault) {
  if (fault.rank == ${NONE}) { return; }
  $report(fault.rank, fault.data);
  if (fault.top > fault.rank) { atomicMax(${word(flags.resume)}, ~fault.rank); }
}`;
    this.helper('$flush', () =>
      [this.faultDeclarations(2), state, ...raise, ...shadows, reports.declarations()].join('\n'),
    );
    return {
      begin: `$floor = ${setting(SETTINGS.floor)};
  let $slot = $group - ${setting(SETTINGS.firstGroup)};
  ${workgroup.begin(`$slot * ${groupWords}u`, `select(0u, ${groupWords}u, $slot < ${groupsPerWindow}u)`)}
  ${storage.begin(`0u - ${setting(SETTINGS.firstWord)}`, `${storageWordsPerWindow}u`)}`,
      end: `$flush($firm);
  $flush($pending);
  if ($largest >= ${INFINITY_BITS}) { atomicStore(${word(flags.nonFinite)}, 1u); }`,
    };
  }

  #reportWhole(message: string): void {
    this.reportGap(this.kernel.entry.name, message);
  }

  #finding(report: Report): SanitizerFinding {
    for (const shadow of Object.values(this.shadows)) {
      for (const variable of shadow.variables.values()) {
        const { firstId, idCount } = variable;
        if (report.slot >= firstId && report.slot < firstId + idCount) {
          return sharedFinding(shadow, variable, report);
        }
      }
    }
    return boundsFinding(this.kernel, this.boundsChecks[report.slot - 1], report);
  }

  /** The search goes on to the end unless it has a finding that `fails` the run. */
  async search(
    relaunch: Relaunch,
    fails: (finding: SanitizerFinding) => boolean,
  ): Promise<{ findings: SanitizerFinding[]; sawNonFinite: boolean }> {
    this.rewrite();
    const { reports, flags, windows, groupsPerWindow, storageWordsPerWindow } = this.#plan as Plan;
    const findings: SanitizerFinding[] = this.notes.map((it) => ({ ...it, subject: it.message }));
    const note = (message: string): number =>
      findings.push({
        kind: 'note',
        message,
        subject: message,
        ...this.positionOf(this.kernel.entry.name),
      });
    let sawNonFinite = false;
    let roundsLeft = MAX_FURTHER_ROUNDS;
    let isCutShort = false;
    for (let part = 0; part < windows; part++) {
      for (let floor = 0; ;) {
        const settings = [floor, part * groupsPerWindow, part * storageWordsPerWindow];
        const words = await this.launch(relaunch, settings);
        findings.push(...reports.read(words).map((report) => this.#finding(report)));
        sawNonFinite ||= words[flags.nonFinite] > 0;
        for (const { space, barrierLimit } of Object.values(this.shadows)) {
          if (words[flags[space]] === 0) continue;
          note(
            `After its first ${barrierLimit} barriers, a workgroup's use of ${space} memory was not checked.`,
          );
        }
        if (words[flags.resume] === 0) break;
        isCutShort ||= findings.some(fails) && roundsLeft-- <= 0;
        if (isCutShort) break;
        floor = ~words[flags.resume] >>> 0;
      }
    }
    if (isCutShort) note('More faults may lie behind these. Fix them and run again.');
    return { findings, sawNonFinite };
  }
}
