import type { Finding } from '../../../../core/protocol/result';
import type { Decoration, Feature } from '../../shell/feature';
import SanitizerStatus from './SanitizerStatus.vue';
import { useSanitizerStore } from './store';

const GLYPHS: Partial<Record<Finding['kind'], string>> = {
  'out-of-bounds': 'glyph-fail',
  race: 'glyph-fail',
  uninitialized: 'glyph-warn',
  'first-non-finite': 'glyph-warn',
};

function gutterMarks({ kind, message, file, line, related }: Finding): Decoration[] {
  const glyphClass = GLYPHS[kind];
  if (!glyphClass || file === undefined || line === undefined) return [];
  const isOneLine = !related || (related.file === file && related.line === line);
  return [{ file, line }, ...(isOneLine ? [] : [related])].map((at) => ({
    ...at,
    glyphClass,
    hover: message,
  }));
}

export default function sanitizerFeature(): Feature {
  const sanitizer = useSanitizerStore();
  const findings = (): Finding[] => [
    ...(sanitizer.report?.findings ?? []),
    ...sanitizer.findingsOfB,
  ];
  return {
    statusItems: [SanitizerStatus],
    checks: [() => ({ findings: findings(), failed: sanitizer.report?.verdict === 'fail' })],
    decorations: [() => findings().flatMap(gutterMarks)],
    commands: [
      {
        id: 'sanitizer.toggle',
        title: 'Turn the Sanitizer On or Off',
        key: 'CmdOrCtrl+Alt+S',
        menu: 'Tools',
        group: 2,
        run: () => (sanitizer.enabled = !sanitizer.enabled),
      },
    ],
  };
}
