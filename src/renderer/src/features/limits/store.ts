import { defineStore } from 'pinia';
import { computed, shallowRef } from 'vue';
import { limitText } from '../../../../core/protocol/number-text';
import type { LimitProposal, ProposalReport } from '../../../../core/protocol/proposals';
import { engine } from '../../bridge';
import { useJob } from '../../components/use-job';
import { notify } from '../../shell/notices';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';

export const VIEW = 'limits';

/** A proposal was measured alone, so the limits that would have to hold beside it go. */
const REPLACED_KEYS = ['atol', 'rtol', 'ulp', 'nmse', 'preset'];

export const useLimitStore = defineStore('limits', () => {
  const run = useRunStore();
  const documents = useDocumentStore();
  const job = useJob<ProposalReport>(VIEW);
  const report = computed(() => job.last.value?.report);
  const taken = shallowRef(new Set<LimitProposal>());

  async function take(rows: readonly LimitProposal[]): Promise<void> {
    const { YamlText, Spelt } = await import('../../../../core/yaml/editing');
    const { path: file, text } = await documents.load(run.casePath ?? '');
    const yaml = new YamlText(text);
    for (const { path, proposed } of rows) {
      if (proposed === null) continue;
      yaml.set([...path, 'relL1'], new Spelt(limitText(proposed)));
      for (const key of REPLACED_KEYS) yaml.delete([...path, key]);
    }
    // A limit changes no error, so the evidence stays current.
    job.last.value?.texts.set(file, yaml.text);
    documents.setText(file, yaml.text);
    taken.value = new Set([...taken.value, ...rows]);
    notify('The limit is in the case, unsaved.');
  }

  const { running, stale, stop } = job;
  const propose = (): Promise<void> => job.start((request) => engine.proposeLimits(request));
  return { report, running, stale, taken, propose, stop, take };
});
