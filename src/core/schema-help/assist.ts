import {
  isMap,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type Document,
  type Scalar,
} from 'yaml';
import type { Key } from '../case/place';
import type { JsonSchema } from './formats';

export interface Completion {
  label: string;
  isKey: boolean;
  about?: string;
}

/** The WGSL variables of a stage, by its index. */
export type Names = (stage: number) => string[];

/** Stands at the cursor, so that half-typed YAML parses and the place can be found in it. */
const CURSOR = 'kernelscope_cursor';

const TENSOR_KEYS: Key[] = ['from', 'view', 'tensor', 'rows', 'indirect', 'ref', 'differs'];

const isSchema = (value: unknown): value is JsonSchema =>
  typeof value === 'object' && value !== null;

/** A schema and all its alternatives. */
const branchesOf = (schema: JsonSchema): JsonSchema[] => [
  schema,
  ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(branchesOf),
];

function schemasAt(root: JsonSchema, path: Key[]): JsonSchema[] {
  const step = (schema: JsonSchema, key: Key): unknown =>
    typeof key === 'number'
      ? schema.items
      : (schema.properties?.[key] ?? schema.additionalProperties);
  return path.reduce(
    (schemas, key) =>
      schemas
        .flatMap((schema) => step(schema, key))
        .filter(isSchema)
        .flatMap(branchesOf),
    branchesOf(root),
  );
}

/** The path to a scalar, which for a key ends with that key. */
function find(document: Document, isWanted: (node: Scalar) => boolean) {
  let found: { path: Key[]; isKey: boolean } | undefined;
  visit(document, {
    Scalar(role, node, ancestors) {
      if (!isWanted(node)) return undefined;
      const chain = [...ancestors, node];
      const path = ancestors.flatMap((ancestor, depth): Key[] => {
        if (isSeq(ancestor)) return [ancestor.items.indexOf(chain[depth + 1])];
        return isPair(ancestor) && isScalar(ancestor.key) ? [String(ancestor.key.value)] : [];
      });
      found = { path, isKey: role === 'key' };
      return visit.BREAK;
    },
  });
  return found;
}

function keysAt(document: Document, path: Key[]): string[] {
  const node = document.getIn(path);
  return isMap(node) ? node.items.map(({ key }) => String(key)) : [];
}

export function completionsAt(
  root: JsonSchema,
  text: string,
  offset: number,
  variablesOf: Names = () => [],
): Completion[] {
  const [head, tail] = [
    text.slice(0, offset).replace(/\w*$/, ''),
    text.slice(offset).replace(/^\w*/, ''),
  ];
  const line = head.slice(head.lastIndexOf('\n') + 1);
  const startsEntry = /(^\s*(-\s+)*|[{,]\s*)$/.test(line) && !/^\s*:/.test(tail);
  const document = parseDocument(`${head}${CURSOR}${startsEntry ? ': ' : ''}${tail}`);
  const cursor = find(document, ({ value }) => value === CURSOR);
  if (!cursor) return [];
  const { path, isKey } = cursor;
  const parent = path.slice(0, -1);
  const tensors = keysAt(document, ['tensors']);
  if (!isKey) {
    const words = schemasAt(root, path).flatMap((schema) =>
      schema.type === 'boolean' && schema.const === undefined
        ? [true, false]
        : (schema.enum ?? schema.const ?? []),
    );
    const takesTensor = TENSOR_KEYS.includes(path[path.length - 1]) || parent.at(-1) === 'bind';
    const labels = new Set([...words.map(String), ...(takesTensor ? tensors : [])]);
    return [...labels].map((label) => ({ label, isKey }));
  }
  const names: Partial<Record<Key, string[]>> = {
    expect: tensors,
    set: tensors,
    bind: variablesOf(Number(path[1])),
  };
  const keys = new Map<string, string | undefined>([
    ...(path[0] === 'stages' ? (names[parent[parent.length - 1]] ?? []) : []).map(
      (name) => [name, undefined] as const,
    ),
    ...schemasAt(root, parent)
      .flatMap(({ properties = {} }) => Object.entries(properties))
      .map(([name, schema]) => [name, isSchema(schema) ? schema.description : undefined] as const),
  ]);
  const present = keysAt(document, parent);
  return [...keys]
    .filter(([label]) => !present.includes(label))
    .map(([label, about]) => ({ label, isKey, about }));
}

export function describeKeyAt(root: JsonSchema, text: string, offset: number): string | undefined {
  const isUnder = ({ range }: Scalar): boolean =>
    !!range && range[0] <= offset && offset <= range[1];
  const key = find(parseDocument(text), isUnder);
  return key?.isKey
    ? schemasAt(root, key.path).find(({ description }) => description)?.description
    : undefined;
}
