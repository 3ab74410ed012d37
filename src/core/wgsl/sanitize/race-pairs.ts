import type { Relaunch } from '../rewrite/records';
import type { Bookends } from '../rewrite/rewriter';
import { NUMBERED_FAULT, isCarried, type FaultIds } from './fault-ids';
import { sharedFinding, type SanitizerFinding } from './findings';
import { MirroringRewriter } from './mirroring';
import { Reports, type Report } from './reports';
import type { Shadow } from './shadow';
import type { SharedVariable, Site } from './shared-variable';
import { ShadowWindows } from './windows';

const racingSites = (variable: SharedVariable): Site[] => [
  ...variable.sitesThat('write'),
  ...variable.sitesThat('read', 'carry'),
];

/**
 * Finds every pair of lines that race. A cell's last writer shows that there is a race, but which
 * lines it shows depends on the schedule. Here each line has two words in each cell: the highest
 * and the lowest invocation that came by since the last barrier. No other line overwrites them.
 */
export class RacePairs extends MirroringRewriter {
  #plan!: { ids: FaultIds; reports: Reports; windows: ShadowWindows };

  protected override wordsPerCell(variable: SharedVariable): number {
    return 2 * racingSites(variable).length;
  }

  protected override mirror(shadow: Shadow, variable: SharedVariable, site: Site): string {
    const sites = racingSites(variable);
    const own = 2 * sites.indexOf(site);
    if (own < 0) return '';
    const { space, masks } = shadow;
    const key = shadow.key(site);
    // With these bits inverted, the greatest word is the lowest invocation's.
    const flip = `(${masks.group} | ${masks.local})`;
    const rivals = site.touch === 'write' ? sites : variable.sitesThat('write');
    const enter = `let before = atomicMax(${shadow.word(own)}, ${key}) | atomicMax(${shadow.word(own + 1)}, ${key} ^ ${flip});
    for (var n = 0u; n < ${2 * rivals.length}u; n++) {
      let held = atomicLoad(${shadow.word('n', 'before')});
      let other = held ^ (${flip} * (n & 1u));
      if ((held != 0u) & $clashes_${space}(other)) {
        $report(${this.#plan.ids.race(shadow, site, 'other')}, $Data(cell, other));
      }
    }`;
    if (site.touch === 'write') return enter;
    // Any writer clashes with one of two readers in this interval, or in two workgroups.
    return `let high = atomicLoad(${shadow.word(own)});
    let flipped = atomicLoad(${shadow.word(own + 1)});
    let low = flipped ^ ${flip};
    let arePeers = $peer_${space}(high) & $peer_${space}(low) & (high != low);
    if ((high == 0u) | (flipped == 0u) | !(arePeers | (((high ^ low) & ${masks.group}) != 0u))) { ${enter} }`;
  }

  protected override finish(): Bookends {
    const ids = this.numberFaults(0);
    const reports = new Reports(this.kernel, this.records, ids.end, 2);
    const wordsPerCell = (variable: SharedVariable): number => this.wordsPerCell(variable);
    const windows = new ShadowWindows(
      this.records,
      this.shadows,
      wordsPerCell,
      'searched for further races',
    );
    this.#plan = { ids, reports, windows };
    this.helper('$report', () =>
      [
        NUMBERED_FAULT,
        this.faultDeclarations(),
        windows.declarations(),
        reports.declarations(),
      ].join('\n'),
    );
    return { begin: windows.begin() };
  }

  async search(relaunch: Relaunch): Promise<SanitizerFinding[]> {
    this.rewrite();
    const { ids, reports, windows } = this.#plan;
    const found: Report[] = [];
    for (let window = 0; window < windows.count; window++)
      found.push(...reports.read(await this.launch(relaunch, windows.settings(window))));
    // Of two findings on the same lines the first is kept, and that should be the plainer one.
    const rank = ({ slot }: Report): number => Number(isCarried(ids.faultOf(slot)));
    return [
      ...found
        .sort((a, b) => rank(a) - rank(b))
        .map((report) => sharedFinding(ids.faultOf(report.slot), report)),
      ...windows.gaps.map((gap) => this.noteOnEntry(gap)),
    ];
  }
}
