import { defineStore } from 'pinia';
import { computed, onWatcherCleanup, ref, shallowReactive, shallowRef, watch } from 'vue';
import {
  waiverOf,
  withFault,
  type CoverageReport,
  type Mutant,
  type MutationReport,
} from '../../../../core/protocol/mutate';
import { engine } from '../../bridge';
import { useJob } from '../../components/use-job';
import { useLayoutStore } from '../../shell/layout';
import { notify } from '../../shell/notices';
import { kept } from '../../shell/session';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore, type FinishedRun } from '../../stores/run';
import { useBesideStore } from '../beside/store';

export const PANEL = 'mutants';
const COVERAGE_LANE = 'coverage';
const COVERAGE_PAUSE_MS = 400;

export type Listed = Mutant & { reason?: string };

export const isSurvivor = ({ status, reason }: Listed): boolean =>
  status === 'survived' && reason === undefined;

export const useMutantStore = defineStore('mutants', () => {
  const run = useRunStore();
  const documents = useDocumentStore();
  const job = useJob<MutationReport>(PANEL);
  /** Waived since the report was made, with their reasons. */
  const waivedSince = shallowReactive(new Map<Mutant, string>());
  /** The survivor whose waiver is being written. */
  const waiving = shallowRef<Mutant>();
  /** The list's own state is kept here, since the detail pane is made anew when the front tab changes. */
  const showsAll = ref(false);
  const selected = ref(-1);

  const report = computed((): MutationReport | undefined => {
    const made = job.last.value?.report;
    if (!made) return undefined;
    const since = made.mutants.flatMap((mutant) => {
      const reason = waivedSince.get(mutant);
      return reason === undefined ? [] : [{ ...mutant, reason }];
    });
    const mutants = made.mutants.filter((mutant) => !waivedSince.has(mutant));
    return { ...made, mutants, waived: [...made.waived, ...since] };
  });

  async function mutate(withSiblings = false): Promise<void> {
    useLayoutStore().detailTab = PANEL;
    selected.value = -1;
    await job.start((request) => engine.mutate({ cases: [request], withSiblings, lane: PANEL }));
  }

  async function openBeside(mutant: Mutant): Promise<void> {
    const { file, line, description } = mutant;
    const text = job.last.value?.texts.get(file);
    if (text === undefined || !job.isUnchanged(file)) {
      notify('The kernel has changed since this mutant was made. Run the mutants again.');
      return;
    }
    const title = `mutant: ${description}`;
    await useBesideStore().openText({ file, text: withFault(text, mutant), title, line });
  }

  async function waive(mutant: Mutant, reason: string): Promise<void> {
    const { YamlText } = await import('../../../../core/yaml/editing');
    const { path, text } = await documents.load(run.casePath ?? '');
    const yaml = new YamlText(text);
    yaml.append('waive', waiverOf(mutant, reason));
    documents.setText(path, yaml.text);
    waivedSince.set(mutant, reason);
    notify('The waiver is in the case, unsaved.');
  }

  const showsCoverage = kept('mutants.coverage', false);
  const observed = shallowRef<{ of: FinishedRun; report: CoverageReport }>();
  const subject = computed(() =>
    showsCoverage.value && run.current?.result.verdict !== 'error' ? run.current : undefined,
  );
  watch(subject, (of) => {
    if (!of) return;
    async function observe(finished: FinishedRun): Promise<void> {
      const found = await engine.coverage({ ...finished.request, lane: COVERAGE_LANE });
      if (subject.value === finished) observed.value = { of: finished, report: found };
    }
    const timer = setTimeout(() => void observe(of).catch(() => undefined), COVERAGE_PAUSE_MS);
    onWatcherCleanup(() => clearTimeout(timer));
  });
  /** Of the text on screen, where the user has asked to follow it. */
  const liveCoverage = computed(() =>
    subject.value && observed.value?.of === subject.value ? observed.value.report : undefined,
  );
  const coverage = computed(() => {
    if (showsCoverage.value) return liveCoverage.value?.coverage ?? [];
    return job.stale.value ? [] : (report.value?.coverage ?? []);
  });

  const { running, stale, stop, isUnchanged } = job;
  return {
    report,
    running,
    stale,
    waiving,
    showsAll,
    selected,
    showsCoverage,
    liveCoverage,
    coverage,
    mutate,
    stop,
    isUnchanged,
    openBeside,
    waive,
  };
});
