import type { Feature } from '../../shell/feature';
import SanitizerStatus from './SanitizerStatus.vue';
import { useSanitizerStore } from './store';

export default function sanitizerFeature(): Feature {
  const sanitizer = useSanitizerStore();
  return {
    statusItems: [SanitizerStatus],
    checks: [
      () =>
        sanitizer.report && {
          findings: sanitizer.report.findings,
          failed: sanitizer.report.verdict === 'fail',
        },
    ],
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
