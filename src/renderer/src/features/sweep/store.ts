import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { RunRequest } from '../../../../core/protocol/run';
import {
  requestAt,
  type HardInputs,
  type SweepPoint,
  type SweepReport,
} from '../../../../core/protocol/sweep';
import { engine } from '../../bridge';
import { useJob } from '../../components/use-job';
import { kept } from '../../shell/session';
import { useRunStore } from '../../stores/run';

export const VIEW = 'sweep';

interface SweepForm {
  case: string | null;
  ranges: { name: string; text: string }[];
  seeds: number;
  inputs: HardInputs[];
  everyAdapter: boolean;
  sanitize: boolean;
}

type RunSettings = Required<Pick<RunRequest, 'variant' | 'adapter'>>;

const emptyForm = (path: string | null): SweepForm => ({
  case: path,
  ranges: [],
  seeds: 1,
  inputs: [],
  everyAdapter: false,
  sanitize: false,
});

export const useSweepStore = defineStore('sweep', () => {
  const run = useRunStore();
  const form = kept('sweep.form', emptyForm(null));
  const shown = (): RunSettings => {
    const { variant = {}, adapter = {} } = run.request();
    return { variant, adapter };
  };
  const asSet = (): string => JSON.stringify([run.variantAsSet, run.adapter]);
  /** The point that was clicked, the settings that it gave the run, and those that it replaced. */
  const visit = shallowRef<{ point: SweepPoint; given: string; replaced: RunSettings }>();
  const opened = computed(() => (visit.value?.given === asSet() ? visit.value : undefined));
  /** Opening a point is no change to what was swept. */
  const own = (): RunSettings => opened.value?.replaced ?? shown();
  const job = useJob<SweepReport>(VIEW, own);
  const report = computed(() => job.last.value?.report);

  function apply({ variant = {}, adapter = {} }: Partial<RunSettings>): void {
    [run.variant, run.adapter] = [variant, adapter];
  }

  function open(point: SweepPoint): void {
    const replaced = own();
    apply(requestAt({ ...run.request(), ...replaced }, point));
    visit.value = { point, given: asSet(), replaced };
  }

  async function sweep(): Promise<void> {
    const { ranges, seeds, inputs, everyAdapter, sanitize } = form.value;
    const given = ranges.filter(({ text }) => text.trim() !== '');
    const over = Object.fromEntries(given.map(({ name, text }) => [name, text]));
    const settings = {
      over,
      seeds: Math.max(1, Math.floor(seeds) || 1),
      inputs,
      everyAdapter,
      sanitize,
    };
    const before = report.value;
    await job.start((request) => engine.sweep({ ...request, ...own(), ...settings }));
    if (report.value !== before && report.value?.failure && !job.stale.value)
      open(report.value.failure.point);
  }

  watch(
    () => run.casePath,
    (path) => {
      if (form.value.case !== path) form.value = emptyForm(path);
      visit.value = undefined;
    },
    { immediate: true },
  );

  const { running, stale, stop } = job;
  const point = computed(() => opened.value?.point);
  return { form, report, running, stale, point, sweep, stop, open, leave: () => apply(own()) };
});
