import { visitAst, type Statement } from 'wesl/core';
import { fileName, InputError, type Location } from '../../errors';
import { suggestName } from '../../nearest-name';
import type { Plot } from '../../protocol/probe';
import { WORD } from '../macros';
import { nameOf, parse, type Program } from '../parse';
import type { Kernel } from '../rewrite/kernel';
import { locate, splice, type Shader } from '../shader';

export const WATCHED = 'watched_expression';

const JUMPS = new Set(['return', 'break', 'continue']);

/** After the statement, unless nothing can follow it, or `names` has a counter that ends with it. */
function insertionPoint(
  statement: Statement,
  names: string[],
): { start: number; moment: Plot['moment'] } {
  if (JUMPS.has(statement.kind)) return { start: statement.start, moment: 'before' };
  const needsCounter =
    statement.kind === 'for' &&
    (statement.init?.kind === 'var' || statement.init?.kind === 'let') &&
    names.includes(nameOf(statement.init));
  return needsCounter || statement.kind === 'continuing'
    ? { start: statement.body.start + 1, moment: 'within' }
    : { start: statement.end, moment: 'after' };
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
): { shader: Shader; moment: Plot['moment'] } {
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
  const text = ` let ${WATCHED} = (${expanded}); `;
  const { start, moment } = insertionPoint(statement, expanded.match(WORD) ?? []);
  const watched = splice(shader, [{ start, end: start, text }]);
  const stray = unboundIn(watched, { file: path, line }, expression).find(
    ({ offset }) => offset >= start && offset < start + text.length,
  );
  if (!stray) return { shader: watched, moment };
  const remedy = suggestName(stray.name, shader.text.slice(0, start).match(WORD) ?? []);
  throw new InputError({
    file: path,
    line,
    problem: `"${stray.name}" is not in scope here`,
    remedy,
  });
}
