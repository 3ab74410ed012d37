import { findingsOf, InputError } from '../../errors';
import type { Plot, PlotRequest, SourcePosition, Trace, Writer } from '../../protocol/probe';
import { toFigure, type Finding, type Invocation } from '../../protocol/result';
import { nameOf } from '../parse';
import { isBinding, type Size3 } from '../reflect';
import { toLinear } from '../../protocol/invocation-text';
import { Kernel, product, writtenName, type Dispatch } from '../rewrite/kernel';
import type { Relaunch } from '../rewrite/records';
import { componentsOf, fromWord } from '../rewrite/values';
import { POISON_VALUES } from './poison-value';
import { NOBODY, settingWords, type Launch, type Settings } from './settings';
import { EFFECTS } from './store-log';
import { indexCount, runTrace } from './trace';
import { Tracer } from './tracer';
import { WATCHED, withWatch } from './watch';
import { bitsOf, elementText, rankStores, type WatchedElement } from './writers';

const MAX_WRITERS = 64;

const MAY_HAVE_STRAYED =
  'This store goes out of bounds, and the adapter may have moved it to the element.';
const ORDER_MAY_VARY =
  "Several atomics make up the value. Their order is that of the probe's run, and may vary.";

const note = (message: string): Finding => ({ kind: 'note', message });

function truncationText({ visits }: Trace, store?: Writer): string {
  const text = 'The trace is full, so later iterations and calls are left out';
  if (store && !visits.some(({ id }) => id === store.visitId))
    return `${text}. That of the store is among them, so the values are those of another.`;
  const hasLate = visits.some(({ lateNumber }) => lateNumber !== undefined);
  return hasLate ? `${text}, but for those that led to the store.` : `${text}.`;
}

const usedBindings = ({ program, reach }: Kernel): string[] =>
  program
    .all('gvar')
    .filter((variable) => isBinding(variable) && reach.uses.has(variable))
    .map((variable) => writtenName(nameOf(variable)));

/** Asks one dispatch about its invocations. All questions share one compiled shader. */
export class Probe {
  readonly kernel: Kernel;
  readonly #tracer: Tracer;

  constructor(
    dispatch: Dispatch,
    readonly relaunch: Relaunch,
  ) {
    this.kernel = new Kernel(dispatch);
    this.#tracer = new Tracer(this.kernel);
    this.#tracer.rewrite();
  }

  get notes(): Finding[] {
    return this.#tracer.notes;
  }

  readonly #launch: Launch = (settings, pins) =>
    this.#tracer.launch(this.relaunch, settingWords(settings, pins));

  /** The invocation with this `global_invocation_id`. */
  invocation(global: readonly number[]): Invocation {
    const { workgroupSize, dispatch } = this.kernel;
    const extent = workgroupSize.map((size, axis) => size * dispatch.workgroups[axis]);
    const ids = extent.map((_, axis) => global.at(axis) ?? 0);
    if (
      global.length > 3 ||
      ids.some((id, axis) => !Number.isInteger(id) || id < 0 || id >= extent[axis])
    ) {
      throw new InputError({
        problem: `There is no invocation [${global.join(', ')}]`,
        remedy: `The dispatch has ${extent.join(' × ')}, counted from 0.`,
      });
    }
    return {
      global: ids as Size3,
      workgroup: ids.map((id, axis) => Math.floor(id / workgroupSize[axis])) as Size3,
      local: ids.map((id, axis) => id % workgroupSize[axis]) as Size3,
    };
  }

  #watching({ slot, from, held }: WatchedElement): Settings {
    const variable = [...this.kernel.buffers].find(
      ([, { group, binding }]) => group === slot.group && binding === slot.binding,
    )?.[0];
    return { variable: variable?.start, from, to: from + held.length, held: bitsOf(held) };
  }

  /** Those that stored to any byte of the element, as `ProbeResult.writers` orders them. */
  async writers(element: WatchedElement): Promise<{ writers: Writer[]; notes: Finding[] }> {
    const logged = await this.#tracer.stores.collect(this.#launch, this.#watching(element));
    const placeOf = (site: number): SourcePosition => {
      const { file, line, column } = this.#tracer.sites[site];
      return { file, line, column };
    };
    const writers = rankStores(logged, element)
      .slice(0, MAX_WRITERS)
      .map(({ site, visitId, group, local, isInBounds, stored, stayed, changedNothing }) => ({
        ...placeOf(site),
        site,
        visitId,
        invocation: this.kernel.invocationAt(group, local),
        stored,
        stayed,
        outOfBounds: !isInBounds || undefined,
        changedNothing,
      }));
    const notes: Finding[] = [];
    const stray = logged.others.find(({ isInBounds }) => !isInBounds);
    if (stray) notes.push({ ...note(MAY_HAVE_STRAYED), ...placeOf(stray.site) });
    const isShared = new Set(writers.map(({ invocation }) => invocation.global.join())).size > 1;
    if (isShared && writers[0].stayed && this.#tracer.sites[writers[0].site].accumulates)
      notes.push(note(ORDER_MAY_VARY));
    return { writers, notes };
  }

  #groupOf({ workgroup }: Invocation): number {
    return toLinear(workgroup, this.kernel.dispatch.workgroups);
  }

  /** `store` is one of this invocation's to `element`. The trace reaches it, and is held to its value. */
  async trace(
    invocation: Invocation,
    element?: WatchedElement,
    store?: Writer,
  ): Promise<{ trace: Trace; notes: Finding[] }> {
    const settings = {
      ...(element && store && this.#watching(element)),
      skippedStores: NOBODY,
      skippedMatches: NOBODY,
      group: this.#groupOf(invocation),
      local: toLinear(invocation.local, this.kernel.workgroupSize),
    };
    const { followed, ...course } = await runTrace(this.#tracer, this.#launch, settings, store);
    const trace = { invocation, ...course };
    const notes = trace.truncated ? [note(truncationText(trace, store))] : [];
    if (element && store && !store.changedNothing) {
      const isMade = followed?.effect === EFFECTS.stored;
      const stored = elementText(element.dtype, followed?.bits);
      const deed = isMade ? `stored ${String(stored)} here` : 'did not make this store';
      const message = `The values are from another run, in which this invocation ${deed}. The kernel does not take the same course each time.`;
      const { file, line, column } = store;
      if (!isMade || stored !== store.stored) notes.push({ ...note(message), file, line, column });
    }
    return { trace, notes };
  }

  async plot(
    invocation: Invocation,
    { subject, visitIds }: Pick<PlotRequest, 'subject' | 'visitIds'>,
    macros: Record<string, string>,
  ): Promise<Plot> {
    if ('site' in subject)
      return this.#plotSite(invocation, subject.site, (scope) => visitIds[scope]);
    const { shader, moment } = withWatch(this.kernel, macros, subject);
    const watching = new Probe({ ...this.kernel.dispatch, shader }, this.relaunch);
    const site = watching.#tracer.sites.findIndex(({ label }) => label === WATCHED);
    if (site < 0) throw new InputError({ problem: 'A pointer has no value to plot' });
    // A call in the expression may have changed the order in which scopes were met.
    const visitOf = (scope: number): number => {
      const { file, line, column } = watching.#tracer.scopes[scope];
      return visitIds[
        this.#tracer.scopes.findIndex(
          (it) => it.file === file && it.line === line && it.column === column,
        )
      ];
    };
    const { file, line, components } = watching.#tracer.sites[site];
    const bound = usedBindings(this.kernel);
    const unbound = usedBindings(watching.kernel).find((name) => !bound.includes(name));
    if (unbound !== undefined)
      throw new InputError({
        file,
        line,
        problem: `the kernel declares "${unbound}" and never uses it, so nothing is bound to it`,
        remedy: `To plot it, add "_ = &${unbound};" to the entry point.`,
      });
    const invalid = new InputError({
      file,
      line,
      problem: `"${subject.expression}" does not compile here`,
      remedy: 'Check its types: WGSL converts none by itself.',
    });
    if (components.length === 0) throw invalid;
    const plot = await watching.#plotSite(invocation, site, visitOf).catch((error: unknown) => {
      throw findingsOf(error)[0].kind === 'compile' ? invalid : error;
    });
    return { ...plot, label: subject.expression, file, line: subject.line, moment };
  }

  async #plotSite(
    invocation: Invocation,
    index: number,
    visitOf: (scope: number) => number | undefined,
  ): Promise<Plot> {
    const { sites, outer, nested } = this.#tracer;
    const site = index in sites ? sites[index] : undefined;
    const components = site ? componentsOf(site.type) : [];
    if (!site || components.length === 0)
      throw new InputError({ problem: 'This has no value to plot' });
    const visit = visitOf(site.scope);
    if (visit === undefined) {
      const { file, line } = site;
      throw new InputError({
        file,
        line,
        problem: 'this invocation does not get here',
        remedy: 'Pick one that does.',
      });
    }
    const words = await this.#launch({ group: this.#groupOf(invocation), site: index, visit });
    const { entries } = (site.scope === 0 ? outer : nested).read(words);
    const byLocal = new Map(
      entries.map((entry) => [entry[2], entry.subarray(3 + indexCount(site))]),
    );
    const series = components.map(({ path, scalar }, component) => ({
      name: path,
      values: Array.from({ length: product(this.kernel.workgroupSize) }, (_, local) => {
        const bits = byLocal.get(local)?.[component];
        return bits === undefined ? null : toFigure(fromWord(bits, scalar));
      }),
    }));
    const poison = components
      .map(({ scalar }) => POISON_VALUES[scalar])
      .find((value, at) => value !== undefined && series[at].values.includes(value));
    const { label, file, line } = site;
    return { label, file, line, moment: 'at', workgroup: invocation.workgroup, series, poison };
  }
}
