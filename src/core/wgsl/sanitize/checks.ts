import type { ExpressionElem } from 'wesl/core';
import type { Place } from '../rewrite/place';
import { setting, word, type Relaunch } from '../rewrite/records';
import type { Bookends } from '../rewrite/rewriter';
import { INFINITY_BITS } from './arithmetic';
import { BoundsRewriter } from './bounds';
import { NONE } from './discarding';
import { NUMBERED_FAULT, type FaultIds } from './fault-ids';
import { boundsFinding, sharedFinding, type SanitizerFinding } from './findings';
import { Reports, type Report } from './reports';
import type { Shadow } from './shadow';
import type { SharedVariable, Site, Touch } from './shared-variable';
import { SETTINGS, ShadowWindows } from './windows';

/** How often a kernel that has already failed is launched again to find what else is wrong. */
const MAX_FURTHER_ROUNDS = 5;

interface Plan {
  ids: FaultIds;
  reports: Reports;
  /** The indices of single words. */
  flags: { nonFinite: number; resume: number };
  windows: ShadowWindows;
}

/**
 * Finds accesses out of bounds and reads of unwritten workgroup memory, and whether anything races.
 * A cell's shadow is its last writer and two of its readers.
 *
 * An invocation reports only its fault with the lowest id above a floor, which keeps each check to
 * a few instructions. If it had others it says so, and the launch is repeated with a higher floor.
 */
export class MemoryChecks extends BoundsRewriter {
  #plan!: Plan;

  protected override wordsPerCell(variable: SharedVariable): number {
    return variable.sitesThat('read', 'carry').length > 0 ? 3 : 1;
  }

  protected override touch(place: Place, node: ExpressionElem, touch: Touch): string {
    const isLoad = touch === 'read' || touch === 'observe';
    if (isLoad && this.shared(place)?.shadow.space === 'workgroup') this.pendingChecks++;
    return super.touch(place, node, touch);
  }

  protected override mirror(shadow: Shadow, variable: SharedVariable, site: Site): string {
    const { ids } = this.#plan;
    const { space, masks } = shadow;
    const key = shadow.key(site);
    const clashes = (other: string): string => `$clashes_${space}(${other})`;
    const race = (other: string): string =>
      `$raise_firm(${clashes(other)}, ${ids.race(shadow, site, other)}, cell, ${other});`;
    const needsWriter = space === 'workgroup' && !variable.writtenUnseen;
    const unwritten = (condition: string): string =>
      needsWriter ? `$raise_pending(${condition}, ${ids.unwritten(site)}, cell, 0u);` : '';
    switch (site.touch) {
      case 'read':
      case 'carry': {
        // Once two invocations have read a cell, any writer clashes with one: more readers add nothing.
        const interval = masks.epoch === '0u' ? '0u' : `${masks.group} | ${masks.epoch}`;
        return `let second = atomicLoad(${shadow.word(2)});
    if ((second & (${interval} | 1u)) != ((${key} & (${interval})) | 1u)) {
      let previous = atomicExchange(${shadow.word(1)}, ${key});
      let writer = atomicLoad(${shadow.word(0, 'previous')});
      if (${clashes('previous')} & !$foreign_${space}(second)) {
        atomicStore(${shadow.word(2)}, previous | u32(${needsWriter ? 'writer != 0u' : 'true'}));
      }
      ${race('writer')}
      ${site.touch === 'read' ? unwritten('writer == 0u') : ''}
    }`;
      }
      case 'write': {
        const own = `let writer = atomicExchange(${shadow.word(0)}, ${key}); ${race('writer')}`;
        if (this.wordsPerCell(variable) === 1) return own;
        return `${own}
    let first = atomicLoad(${shadow.word(1, 'writer')});
    let reader = select(atomicLoad(${shadow.word(2, 'writer')}), first, ${clashes('first')});
    ${race('reader')}`;
      }
      // The word keeps the first atomic store, and is flagged once there has been a second.
      case 'publish':
        return `if (!atomicCompareExchangeWeak(${shadow.word(0)}, 0u, ${key}).exchanged) { atomicOr(${shadow.word(0)}, 1u); }`;
      // Another invocation's only store since the last barrier could as well have come later.
      case 'observe':
        return `let writer = atomicLoad(${shadow.word(0)});
    ${unwritten(`(writer == 0u) | (${clashes('writer')} & ((writer & 1u) == 0u))`)}`;
    }
  }

  protected override finish(): Bookends {
    const { records, shadows } = this;
    const ids = this.numberFaults(this.boundsChecks.length + 1);
    const reports = new Reports(this.kernel, records, ids.end, 2);
    const flags = { nonFinite: records.allocate(1), resume: records.allocate(1) };
    const wordsPerCell = (variable: SharedVariable): number => this.wordsPerCell(variable);
    const windows = new ShadowWindows(records, shadows, wordsPerCell, 'checked for races');
    this.#plan = { ids, reports, flags, windows };

    const raise = ['pending', 'firm'].map(
      (channel) => `fn $raise_${channel}(isFault: bool, id: u32, a: u32, b: u32) {
  if (isFault & (id > $floor)) { $${channel} = $merge($${channel}, $Fault(id, ~id, a, b)); }
}`,
    );
    const state = `var<private> $floor: u32;
var<private> $largest: u32;
fn $flush(fault: $Fault) {
  if (fault.x == ${NONE}) { return; }
  $report(fault.x, $Data(fault.z, fault.w));
  if (~fault.y > fault.x) { atomicMax(${word(flags.resume)}, ~fault.x); }
}`;
    this.helper('$flush', () =>
      [
        NUMBERED_FAULT,
        this.faultDeclarations(),
        state,
        ...raise,
        windows.declarations(),
        reports.declarations(),
      ].join('\n'),
    );
    return {
      begin: `$floor = ${setting(SETTINGS.floor)}; ${windows.begin()}`,
      end: `$flush($firm);
  $flush($pending);
  if ($largest >= ${INFINITY_BITS}) { atomicStore(${word(flags.nonFinite)}, 1u); }`,
    };
  }

  #finding(report: Report): SanitizerFinding {
    const { ids } = this.#plan;
    return report.slot < ids.first
      ? boundsFinding(this.kernel, this.boundsChecks[report.slot - 1], report)
      : sharedFinding(ids.faultOf(report.slot), report);
  }

  /** The search goes on up to the first race, unless it has a finding that `fails` the run. */
  async search(
    relaunch: Relaunch,
    fails: (finding: SanitizerFinding) => boolean,
  ): Promise<{ findings: SanitizerFinding[]; sawNonFinite: boolean }> {
    this.rewrite();
    const { ids, reports, flags, windows } = this.#plan;
    const findings: SanitizerFinding[] = this.notes.map((it) => ({ ...it, subject: it.message }));
    const gaps = [...windows.gaps];
    let sawNonFinite = false;
    let roundsLeft = MAX_FURTHER_ROUNDS;
    for (let window = 0; window < windows.count; window++) {
      for (let floor = 0; floor < ids.firstRace;) {
        if (floor > 0 && findings.some(fails) && roundsLeft-- <= 0) {
          gaps.push('More faults may lie behind these. Fix them and run again.');
          break;
        }
        const words = await this.launch(relaunch, windows.settings(window, floor));
        findings.push(...reports.read(words).map((report) => this.#finding(report)));
        gaps.push(...windows.gapsOf(words));
        sawNonFinite ||= words[flags.nonFinite] > 0;
        floor = ~words[flags.resume] >>> 0;
      }
    }
    return { findings: [...findings, ...gaps.map((gap) => this.noteOnEntry(gap))], sawNonFinite };
  }
}
