import { computed } from 'vue';
import { isFailure, type Row } from '../../../../core/protocol/result';
import { FAULT_SUMMARY, summaryOf } from '../../results/summary';
import type { SecondSide } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useSanitizerStore } from '../sanitizer/store';
import { useBesideStore } from './store';

export function secondSide(): () => SecondSide | undefined {
  const run = useRunStore();
  const beside = useBesideStore();
  const sanitizer = useSanitizerStore();

  const failures = computed(() => {
    const found = new Map<number, Row>();
    const { b, rows = [] } = beside.current ?? {};
    for (const [index, { b: indexInB }] of rows.entries()) {
      const row = b?.result.rows.at(indexInB ?? Infinity);
      if (row && isFailure(row)) found.set(index, row);
    }
    return found;
  });

  return () => {
    if (!beside.side) return undefined;
    const result = beside.current?.b.result;
    if (!result) return {};
    const hasFault = result.verdict === 'pass' && sanitizer.failsB;
    return {
      outcome: {
        verdict: hasFault ? 'fail' : result.verdict,
        summary: hasFault ? FAULT_SUMMARY : summaryOf(result, run.outline?.stepName ?? 'step'),
        failures: failures.value,
      },
    };
  };
}
