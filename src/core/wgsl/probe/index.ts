import { findingsOf, InputError } from '../../errors';
import type { Plot, PlotRequest, ProbeValue, Trace, Visit, Writer } from '../../protocol/probe';
import { toFigure, type Finding, type Invocation } from '../../protocol/result';
import type { Size3 } from '../reflect';
import { toLinear } from '../../protocol/invocation-text';
import { Kernel, product, type BoundBuffer, type Dispatch } from '../rewrite/kernel';
import { dynamicSteps, mapIndices, placeText } from '../rewrite/place';
import type { Relaunch } from '../rewrite/records';
import { componentsOf, fromWord, valueText } from '../rewrite/values';
import { ANY, NOBODY, SETTINGS, Tracer, VISIT_MARK, type TracedSite } from './tracer';
import { WATCHED, withWatch } from './watch';

const MAX_WRITERS = 64;

type Settings = Partial<Record<(typeof SETTINGS)[number], number>>;

const IDLE: Required<Settings> = {
  group: NOBODY,
  local: ANY,
  site: ANY,
  visit: 0,
  variable: NOBODY,
  from: 0,
  to: 0,
};

const indexCount = ({ place }: TracedSite): number => (place ? dynamicSteps(place).length : 0);

function targetText({ place }: TracedSite, indices: Uint32Array): string | undefined {
  if (!place) return undefined;
  const { steps } = mapIndices(place, ({ scalar }, order) =>
    String(fromWord(indices[order], scalar)),
  );
  return placeText({ ...place, base: place.name, steps }).replaceAll('u]', ']');
}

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

  #launch(settings: Settings): Promise<Uint32Array> {
    return this.#tracer.launch(
      this.relaunch,
      SETTINGS.map((name) => settings[name] ?? IDLE[name]),
    );
  }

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

  /** Those that stored to any of these bytes of a binding, latest first. */
  async writers(slot: Omit<BoundBuffer, 'size'>, from: number, to: number): Promise<Writer[]> {
    const variable = [...this.kernel.buffers].find(
      ([, { group, binding }]) => group === slot.group && binding === slot.binding,
    )?.[0];
    const words = await this.#launch({ variable: variable?.start, from, to });
    const latest = this.#tracer.writes.read(words).entries.slice(-MAX_WRITERS).reverse();
    return latest.map(([site, visitId, group, local]) => {
      const { file, line, column } = this.#tracer.sites[site];
      return {
        file,
        line,
        column,
        site,
        visitId,
        invocation: this.kernel.invocationAt(group, local),
      };
    });
  }

  #groupOf({ workgroup }: Invocation): number {
    return toLinear(workgroup, this.kernel.dispatch.workgroups);
  }

  async trace(invocation: Invocation): Promise<Trace> {
    const { sites, scopes, outer, nested } = this.#tracer;
    const local = toLinear(invocation.local, this.kernel.workgroupSize);
    const words = await this.#launch({ group: this.#groupOf(invocation), local });
    const logs = [nested.read(words), outer.read(words)];
    const visits: Visit[] = [];
    const values: ProbeValue[] = [];
    const latestWithId = new Map<number, number>();
    for (const entry of logs.flatMap(({ entries }) => entries)) {
      const [site, id, parentId] = entry;
      if (site >= VISIT_MARK) {
        const parent = visits.length === 0 ? -1 : (latestWithId.get(parentId) ?? 0);
        latestWithId.set(id, visits.push({ scope: site - VISIT_MARK, parent, id }) - 1);
        continue;
      }
      const data = entry.subarray(3);
      const text = valueText(sites[site].type, data.subarray(indexCount(sites[site])));
      const visit = sites[site].scope === 0 ? 0 : (latestWithId.get(id) ?? 0);
      values.push({ site, visit, text, target: targetText(sites[site], data) });
    }
    return {
      invocation,
      sites: sites.map(({ file, line, column, label, scope, components }) => ({
        file,
        line,
        column,
        label,
        scope,
        components,
      })),
      scopes: scopes.map(({ file, line, column, kind, label }) => ({
        file,
        line,
        column,
        kind,
        label,
      })),
      visits,
      values,
      truncated: logs.some(({ overflowed }) => overflowed),
    };
  }

  async plot(
    invocation: Invocation,
    { subject, visitIds }: Pick<PlotRequest, 'subject' | 'visitIds'>,
    macros: Record<string, string>,
  ): Promise<Plot> {
    if ('site' in subject)
      return this.#plotSite(invocation, subject.site, (scope) => visitIds[scope]);
    const shader = withWatch(this.kernel, macros, subject);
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
    return { ...plot, label: subject.expression };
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
    return { label: site.label, workgroup: invocation.workgroup, series };
  }
}
