import {
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  stringify,
  type Document,
  type YAMLMap,
} from 'yaml';
import type { Key } from '../case/place';
import type { Setting } from '../protocol/run';
import type { Axis, Point, StageTarget } from './space';

/** Safe in a flow mapping too. */
const spelt = (value: Setting): string =>
  stringify([value], { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).slice(
    1,
    -2,
  );

const spliced = (text: string, start: number, end: number, inserted: string): string =>
  text.slice(0, start) + inserted + text.slice(end);

function withEntry(text: string, map: YAMLMap, entry: string): string {
  const [start = 0] = map.range ?? [];
  if (map.flow)
    return spliced(text, start + 1, start + 1, ` ${entry}${map.items.length > 0 ? ',' : ' '}`);
  const { key, value } = map.items.findLast((item) => isScalar(item.value)) ?? {};
  if (!isScalar(key) || !isScalar(value) || !key.range || !value.range) return text;
  const indent = ' '.repeat(key.range[0] - text.lastIndexOf('\n', key.range[0]) - 1);
  const lineEnd = value.range[1] - 1 + text.slice(value.range[1] - 1).search(/\r?\n|$/);
  return spliced(
    text,
    lineEnd,
    lineEnd,
    `${text.includes('\r\n') ? '\r\n' : '\n'}${indent}${entry}`,
  );
}

/** Sets one key by splicing, so that every other character of the file stays as it is. */
function withValue(text: string, path: readonly Key[], value: Setting): string {
  const document = parseDocument(text);
  const node: unknown = document.getIn(path, true);
  if (isScalar(node) && node.range) {
    const [start, end] = node.range;
    return spliced(text, start, end, (start === end ? ' ' : '') + spelt(value));
  }
  const [group, name] = path.slice(-2);
  const [parent, owner] = [-1, -2].map((up): unknown => document.getIn(path.slice(0, up), true));
  const entry = `${name}: ${spelt(value)}`;
  if (isMap(parent) && !node) return withEntry(text, parent, entry);
  return isMap(owner) && !parent ? withEntry(text, owner, `${group}: { ${entry} }`) : text;
}

/** Wherever the stage or its passes set the name, or else the stage itself. */
function pathsOf(document: Document, { index, group }: StageTarget, name: string): Key[][] {
  const stage = ['stages', index];
  const passes = document.getIn([...stage, 'passes'], true);
  const owners = [
    stage,
    ...(isSeq(passes) ? passes.items : []).map((_, at) => [...stage, 'passes', at]),
  ];
  const paths = owners.map((owner) => [...owner, group, name]);
  const set = paths.filter((path) => document.hasIn(path));
  return set.length > 0 ? set : paths.slice(0, 1);
}

/** What an alias or an arm sets may be missed or hit twice, so the caller must check the outcome. */
export function caseTextAt(text: string, axes: readonly Axis[], point: Point): string {
  const document = parseDocument(text);
  return axes.reduce((edited, { key, name, targets }) => {
    const paths =
      targets.length === 0
        ? [['params', name]]
        : targets.flatMap((target) => pathsOf(document, target, name));
    return paths.reduce((sofar, path) => withValue(sofar, path, point[key]), edited);
  }, text);
}
