import { rewriteStages } from '../../../core/case/take-over';
import { InputError } from '../../../core/errors';
import { requestOfSide, setsLaunchKeys, type SideB } from '../../../core/protocol/beside';
import type { RunRequest } from '../../../core/protocol/run';
import { pathFromCase } from '../authoring/dumps';
import type { EngineContext } from '../context';
import { launchesOf, Session } from '../run/session';

/** Another version of a file becomes that file's text. Any other kernel is named by the case. */
export function takeOver(
  context: EngineContext,
  request: RunRequest,
  side: SideB,
): Promise<Record<string, string>> {
  return context.lanes.run(undefined, async (signal) => {
    const session = new Session(context, requestOfSide(request, side), signal);
    const textOf = (file: string): string => {
      const text = session.host.readText(file);
      if (text === undefined) throw new InputError({ file, problem: 'no such file' });
      return text.replace(/\r\n?/g, '\n');
    };
    const texts = side.replaces === undefined ? {} : { [side.replaces]: textOf(side.shader) };
    const older = Object.entries(side.includes ?? {}).filter(
      ([file, text]) => (session.host.readText(file)?.replace(/\r\n?/g, '\n') ?? null) !== text,
    );
    for (const [file, text] of older) if (text !== null) texts[file] = text;
    const changesCase = side.replaces === undefined || setsLaunchKeys(side);
    if (!changesCase && older.length === 0) return texts;

    const ranAsB = await session.blueprint();
    const shader = pathFromCase(request.case, side.shader);
    if (changesCase) {
      texts[request.case] = rewriteStages(textOf(request.case), await session.original(), ranAsB, {
        ...side,
        shader: side.replaces === undefined ? shader : undefined,
      });
    }

    // Launches are keyed by content, so equal keys prove that the new case runs what B ran.
    const edited = { ...request, texts: { ...request.texts, ...texts } };
    const rewritten = await new Session(context, edited, signal).blueprint();
    const [before, after] = [ranAsB, rewritten].map((blueprint) =>
      launchesOf(blueprint)
        .map(({ key }) => key)
        .join(),
    );
    if (before === after && rewritten.checks.length >= ranAsB.checks.length) return texts;
    if (older.length > 0) {
      throw new InputError({
        file: older[0][0],
        problem: "B's version of it cannot be written back without changing what else runs",
        remedy: 'Restore these files with git.',
      });
    }
    throw new InputError({
      file: request.case,
      problem: 'with B written into it, the case would not run and check what B did',
      remedy: 'An arm, a condition or an alias changes these stages: edit the case by hand.',
    });
  });
}
