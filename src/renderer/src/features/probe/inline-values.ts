import { idsText } from '../../../../core/protocol/invocation-text';
import { lineValues } from '../../../../core/protocol/trace-view';
import { visible } from '../../format';
import type { Decoration } from '../../shell/feature';
import { useProbeStore, type Shown } from './store';

function marksOf({ label, result, view }: Shown, side: number, all: Shown[]): Decoration[] {
  const trace = result?.trace;
  if (!trace || !view) return [];
  const isShared = (file: string): boolean =>
    all.filter((other) => other.result?.trace?.sites.some((site) => site.file === file)).length > 1;
  const who = idsText(trace.invocation.global, result);
  const values = lineValues(result, trace, view).map(({ file, line, parts, isStore }) => ({
    file,
    line,
    after: [
      ...(isShared(file) ? [`${label}:`] : []),
      ...parts,
      ...(isStore ? [`◀ invocation ${who}`] : []),
    ]
      // A line then wraps between values, and not within one.
      .map((part) => visible(part).replaceAll(' ', '\u00a0'))
      .join('   '),
    afterClass: 'text-value',
    lineClass: isStore ? 'line-selected' : undefined,
  }));
  const steppers = view.steppers
    .filter(({ visits }) => visits.length > 1)
    .map(({ scope, visits, shown }) => ({
      file: trace.scopes[scope].file,
      line: trace.scopes[scope].line,
      glyphClass: 'glyph-step',
      hover: 'Click for the next, or press F10. Shift+F10 goes back.',
      onGlyphClick: () => useProbeStore().stepTo(side, scope, (shown + 1) % visits.length),
    }));
  return [...values, ...steppers];
}

export const inlineValues = (): Decoration[] => useProbeStore().sides.flatMap(marksOf);
