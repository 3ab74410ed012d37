import type { ProbeValue, Trace, Visit, Writer } from '../../protocol/probe';
import { dynamicSteps, mapIndices, placeText } from '../rewrite/place';
import { componentsOf, fromWord, valueText } from '../rewrite/values';
import { POISON_VALUES } from './poison-value';
import { MAX_PINS, type Launch, type Settings } from './settings';
import type { LoggedStore } from './store-log';
import { VISIT_MARK, type TracedSite, type Tracer } from './tracer';
import { LATE_VISITS, type Tally } from './visit-tally';

type Course = Pick<Trace, 'visits' | 'values'>;

export const indexCount = ({ place }: TracedSite): number =>
  place ? dynamicSteps(place).length : 0;

function targetText({ place }: TracedSite, indices: Uint32Array): string | undefined {
  if (!place) return undefined;
  const { steps } = mapIndices(place, ({ scalar }, order) =>
    String(fromWord(indices[order], scalar)),
  );
  return placeText({ ...place, base: place.name, steps }).replaceAll('u]', ']');
}

const hasPoison = ({ type }: TracedSite, words: Uint32Array): boolean =>
  words.length > 0 &&
  componentsOf(type).some(
    ({ scalar }, at) => fromWord(words[at], scalar) === POISON_VALUES[scalar],
  );

function valueOf(site: TracedSite, data: Uint32Array): Omit<ProbeValue, 'site' | 'visit'> {
  const words = data.subarray(indexCount(site));
  const earlier = words.subarray(site.components.length);
  return {
    text: valueText(site.type, words),
    target: targetText(site, data),
    before: earlier.length > 0 ? valueText(site.type, earlier) : undefined,
    ...(hasPoison(site, words) && { isPoison: true }),
    ...(hasPoison(site, earlier) && { wasPoison: true }),
  };
}

function readCourse({ sites }: Tracer, entries: Uint32Array[]): Course {
  const visits: Visit[] = [];
  const values: ProbeValue[] = [];
  const latestWithId = new Map<number, number>();
  for (const entry of entries) {
    const [site, id, parentId] = entry;
    if (site >= VISIT_MARK) {
      const parent = visits.length === 0 ? -1 : (latestWithId.get(parentId) ?? 0);
      latestWithId.set(id, visits.push({ scope: site - VISIT_MARK, parent, id }) - 1);
      continue;
    }
    const visit = sites[site].scope === 0 ? 0 : (latestWithId.get(id) ?? 0);
    values.push({ site, visit, ...valueOf(sites[site], entry.subarray(3)) });
  }
  return { visits, values };
}

/** The visit with this index and those around it, from the inside out. */
function enclosing(visits: Visit[], index: number): Visit[] {
  return index < 0 ? [] : [visits[index], ...enclosing(visits, visits[index].parent)];
}

/** Marks the visits that were under way when the log ran full. */
function markCut({ visits }: Course, tallies: Tally[]): void {
  for (const visit of enclosing(visits, visits.length - 1)) {
    const loops = [...tallies.entries()].filter(([, { cutParent }]) => cutParent === visit.id);
    visit.cut = Object.fromEntries(loops.map(([scope, { cutCount }]) => [scope, cutCount]));
  }
}

/** The scopes of the visits around the store that was followed, from the inside out. */
function scopesAround(tallies: Tally[], visitId: number): number[] {
  const scope = tallies.findIndex(({ id, total }) => total > 0 && id === visitId);
  if (scope <= 0) return scope < 0 ? [] : [0];
  return [scope, ...scopesAround(tallies, tallies[scope].parent)];
}

/** Adds the pinned visits of `late`, and those within the innermost, to a course that ends before them. */
function graft(course: Course, late: Course, tallies: Tally[], path: number[]): void {
  const key = ({ scope, id }: Visit): string => `${scope} ${id}`;
  const known = new Map(course.visits.map((visit, index) => [key(visit), index]));
  const innermost = late.visits.findIndex(({ id }) => id === tallies[path[0]].id);
  const pinned = new Set(enclosing(late.visits, innermost));
  const isShort = late.visits.length >= innermost + LATE_VISITS;
  const unfinished = new Set(isShort ? enclosing(late.visits, late.visits.length - 1) : []);
  const within = new Set([innermost]);
  const moved = new Map<number, number>();
  for (const [index, visit] of late.visits.entries()) {
    if (within.has(visit.parent)) within.add(index);
    if (!within.has(index) && !pinned.has(visit)) continue;
    const parent = moved.get(visit.parent) ?? -1;
    const lateNumber = pinned.has(visit) ? tallies[visit.scope].iteration : undefined;
    const at = known.get(key(visit)) ?? course.visits.push({ ...visit, parent, lateNumber }) - 1;
    moved.set(index, at);
    if (unfinished.has(visit)) course.visits[at].cut ??= {};
    if (pinned.has(visit) && parent >= 0)
      (course.visits[parent].cut ??= {})[visit.scope] = tallies[visit.scope].count;
  }
  const shown = new Set(course.values.map(({ site, visit }) => `${site} ${visit}`));
  for (const value of late.values) {
    const visit = moved.get(value.visit);
    if (visit !== undefined && !shown.has(`${value.site} ${visit}`))
      course.values.push({ ...value, visit });
  }
}

/** Runs the invocation that `settings` choose. A `store` that comes after the log is full takes a second run. */
export async function runTrace(
  tracer: Tracer,
  launch: Launch,
  settings: Settings,
  store?: Writer,
): Promise<Omit<Trace, 'invocation'> & { followed?: LoggedStore }> {
  const following = { ...settings, storeSite: store?.site, storeVisit: store?.visitId };
  const words = await launch(following);
  const logs = [tracer.nested.read(words), tracer.outer.read(words)];
  const course = readCourse(tracer, [...logs[0].entries, ...logs[1].entries]);
  const tallies = tracer.tally.read(words);
  let followed = tracer.stores.followed(words);
  if (logs[0].overflowed) markCut(course, tallies);

  const isTraced = ({ site, visit }: ProbeValue): boolean =>
    site === store?.site && course.visits[visit].id === store.visitId;
  const isLate = followed && logs[0].overflowed && !course.values.some(isTraced);
  const path = store && isLate ? scopesAround(tallies, store.visitId) : [];
  if (path.at(-1) === 0 && path.length <= MAX_PINS) {
    const pins = path.map((scope) => tallies[scope].id).reverse();
    const lateWords = await launch(following, pins);
    followed = tracer.stores.followed(lateWords);
    const late = readCourse(tracer, tracer.nested.read(lateWords).entries);
    if (followed) graft(course, late, tracer.tally.read(lateWords), path);
  }
  return {
    ...course,
    sites: tracer.sites.map(({ file, line, column, label, scope, components, isUpdate }) => ({
      file,
      line,
      column,
      label,
      scope,
      components,
      isUpdate,
    })),
    scopes: tracer.scopes.map(({ file, line, column, kind, label, countsChecks }, scope) => ({
      file,
      line,
      column,
      kind,
      label,
      countsChecks,
      visitCount: tallies[scope].total,
    })),
    truncated: logs.some(({ overflowed }) => overflowed),
    followed,
  };
}
