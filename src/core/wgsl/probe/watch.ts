import { visitAst, type Statement } from 'wesl/core';
import { fileName, InputError, type Location } from '../../errors';
import { suggestName } from '../../nearest-name';
import { WORD } from '../macros';
import { parse, type Program } from '../parse';
import type { Kernel } from '../rewrite/kernel';
import { locate, splice, type Shader } from '../shader';

export const WATCHED = 'watched_expression';

const JUMPS = new Set(['return', 'break', 'continue']);

/** Where a `let` sees what the statement on a line has done: after it, or inside its block. */
function insertionPoint(statement: Statement): number {
  if (JUMPS.has(statement.kind)) return statement.start;
  return 'body' in statement && 'start' in statement.body
    ? statement.body.start + 1
    : statement.end;
}

function unboundIn(watched: Shader, where: Location, expression: string): Program['unbound'] {
  try {
    return parse(watched).unbound;
  } catch {
    throw new InputError({ ...where, problem: `"${expression}" is no WGSL expression` });
  }
}

/** The kernel with one more `let`, named `WATCHED`, which holds the expression. */
export function withWatch(
  kernel: Kernel,
  macros: Record<string, string>,
  { expression, file, line }: { expression: string; file?: string; line: number },
): Shader {
  const { shader } = kernel.program;
  const path = file ?? locate(shader, kernel.entry.name.start).file;
  const statements: Statement[] = [];
  for (const fn of kernel.reach.functions) {
    visitAst(fn.body, (node) => {
      if (node.kind === 'block') statements.push(...node.body);
    });
  }
  const statement = statements.findLast((candidate) => {
    const at = locate(shader, candidate.start);
    return at.line === line && (at.file === path || fileName(at.file) === path);
  });
  if (!statement) {
    throw new InputError({
      file: path,
      line,
      problem: 'no statement that this kernel runs starts on this line',
    });
  }
  const expanded = expression.replace(WORD, (name) =>
    Object.hasOwn(macros, name) ? macros[name] : name,
  );
  const start = insertionPoint(statement);
  const text = ` let ${WATCHED} = (${expanded}); `;
  const watched = splice(shader, [{ start, end: start, text }]);
  const stray = unboundIn(watched, { file: path, line }, expression).find(
    ({ offset }) => offset >= start && offset < start + text.length,
  );
  if (!stray) return watched;
  const remedy = suggestName(stray.name, shader.text.slice(0, start).match(WORD) ?? []);
  throw new InputError({
    file: path,
    line,
    problem: `"${stray.name}" is not in scope here`,
    remedy,
  });
}
