import { isScalar, LineCounter, parseDocument, visit, type Document, type Scalar } from 'yaml';
import { z } from 'zod';
import { InputError, KernelscopeError } from '../errors';
import { suggestName } from '../nearest-name';
import { MISSING } from '../protocol/authoring';
import { Place, type Key } from './place';

const MAX_DOCUMENT_CHARACTERS = 4 << 20;
const MAX_ALIAS_EXPANSIONS = 10_000;
const MAX_REPORTED_ISSUES = 10;
const MAX_REPORTED_MISSING = 100;

/** A mapping that refuses unknown keys, and names the nearest known one. */
export function mapping<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? suggestName(issue.keys[0], Object.keys(shape))
        : undefined,
  });
}

const TYPE_WORDS: Record<string, string | undefined> = {
  object: 'a mapping',
  record: 'a mapping',
  array: 'a list',
  tuple: 'a list',
  string: 'text',
  number: 'a finite number',
  boolean: 'true or false',
};

function describeValue(value: unknown): string {
  if (value === undefined || value === null) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'number' ? String(value) : JSON.stringify(value);
}

const isWrongType = (issue: z.core.$ZodIssue): issue is z.core.$ZodIssueInvalidType =>
  issue.code === 'invalid_type' && issue.path.length === 0;

const isUnknownKey = (issue: z.core.$ZodIssue): boolean => issue.code === 'unrecognized_keys';

function explain(issue: z.core.$ZodIssue, parent: Place): InputError[] {
  const place = parent.at(...(issue.path as Key[]));
  const found = describeValue(issue.input);
  const wrongType = (types: string[]): InputError[] => [
    place.error({ expected: types.map((type) => TYPE_WORDS[type] ?? type).join(' or '), found }),
  ];
  switch (issue.code) {
    case 'unrecognized_keys':
      return [place.at(issue.keys[0]).error({ problem: 'unknown key', remedy: issue.message })];
    case 'invalid_type':
      return wrongType([issue.expected]);
    case 'invalid_value': {
      const values = issue.values.map(String);
      if (typeof issue.input !== 'string' || values.length < 4) {
        return [place.error({ expected: values.join(' or '), found })];
      }
      return [
        place.error({ problem: `${found} is not known`, remedy: suggestName(issue.input, values) }),
      ];
    }
    case 'invalid_union': {
      if (issue.errors.length === 0) return [place.error({ problem: issue.message })];
      // The branch of the right type knows what is wrong inside the value.
      const branch = issue.errors.find((issues) => !issues.some(isWrongType));
      if (branch) return branch.flatMap((inner) => explain(inner, place));
      return wrongType(
        issue.errors
          .flat()
          .filter(isWrongType)
          .map(({ expected }) => expected),
      );
    }
    default:
      return [place.error({ problem: issue.message })];
  }
}

/** Takes the values that are still to be filled in out of the data, and gives their paths. */
function takeMissing(data: unknown, path: Key[] = []): Key[][] {
  if (typeof data !== 'object' || data === null) return [];
  return Object.entries(data).flatMap(([key, value]) => {
    const here = [...path, Array.isArray(data) ? Number(key) : key];
    if (value !== MISSING) return takeMissing(value, here);
    if (!Array.isArray(data)) Reflect.deleteProperty(data, key);
    return [here];
  });
}

/** The parser's own check takes time that grows with the square of a mapping's size. */
function repeatedKey(document: Document): { pos: number[]; message: string } | undefined {
  let repeated: Scalar | undefined;
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const key of items.map((item) => item.key).filter(isScalar)) {
        if (seen.has(String(key.value))) repeated ??= key;
        seen.add(String(key.value));
      }
    },
  });
  const message = `the key "${String(repeated?.value)}" is given twice`;
  return repeated && { pos: repeated.range ?? [0], message };
}

/** Reads YAML 1.2 against a schema. Every error carries its file and line. */
export function readDocument<Schema extends z.ZodType>(
  file: string,
  text: string,
  schema: Schema,
  missing: 'refuse' | 'skip' = 'refuse',
): { spec: z.output<Schema>; root: Place } {
  if (text.length > MAX_DOCUMENT_CHARACTERS) {
    throw new InputError({
      file,
      expected: 'at most 4 MiB of YAML',
      found: `${text.length} characters`,
    });
  }
  const lines = new LineCounter();
  const options = { lineCounter: lines, merge: true, prettyErrors: false, uniqueKeys: false };
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    ...options,
    logLevel: 'error',
  });
  const syntaxError = [...document.errors, ...document.warnings].at(0) ?? repeatedKey(document);
  if (syntaxError) {
    const { line, col } = lines.linePos(syntaxError.pos[0]);
    const remedy = /[:-]\u00a0/.test(text) ? 'Replace its no-break spaces with spaces.' : undefined;
    throw new InputError({ file, line, column: col, problem: syntaxError.message, remedy });
  }
  const root = new Place({ file, document, lines });
  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: MAX_ALIAS_EXPANSIONS });
    // An alias to its own ancestor would send every later walk round for ever.
    JSON.stringify(data);
  } catch (error) {
    const [reason] = (error as Error).message.split('\n');
    throw root.error({ problem: `its aliases cannot be expanded: ${reason}` });
  }
  const open = text.includes(MISSING) ? takeMissing(data) : [];
  if (open.length > 0 && missing === 'refuse') {
    const errors = open
      .slice(0, MAX_REPORTED_MISSING)
      .map((path) => root.at(...path).error({ problem: 'it is still to be filled in' }));
    throw new KernelscopeError(...errors.flatMap((error) => error.findings));
  }
  const parsed = schema.safeParse(data, { reportInput: true });
  if (parsed.success) return { spec: parsed.data, root };
  const errors = parsed.error.issues
    // A misspelt key also shows as a missing one, and the misspelling is the cause.
    .toSorted((a, b) => Number(isUnknownKey(b)) - Number(isUnknownKey(a)))
    .slice(0, MAX_REPORTED_ISSUES)
    .flatMap((issue) => explain(issue, root));
  throw new KernelscopeError(...errors.flatMap((error) => error.findings));
}
