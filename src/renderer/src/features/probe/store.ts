import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import { findingsOf } from '../../../../core/errors';
import type { PlotRequest, ProbeRequest, ProbeResult } from '../../../../core/protocol/probe';
import type { Finding } from '../../../../core/protocol/result';
import {
  shownVisitIds,
  viewOfResult,
  type Choices,
  type TraceView,
} from '../../../../core/protocol/trace-view';
import { engine } from '../../bridge';
import { useQuery } from '../../components/use-query';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { useBesideStore } from '../beside/store';
import { followLine } from './follow-line';

/** One kernel's answer: the case's own, or that of a kernel beside it. */
interface Probed {
  /** `A` or `B`, and empty where there is one kernel. */
  label: string;
  request: ProbeRequest;
  result?: ProbeResult;
  findings: Finding[];
}

export interface Shown extends Probed {
  view?: TraceView;
}

interface Plotted {
  side: number;
  subject: PlotRequest['subject'];
  /** The text of an expression's line, before the first edit. */
  statement?: string;
  /** An edit has removed that statement. */
  isLost?: boolean;
}

async function ask(label: string, request: ProbeRequest): Promise<Probed> {
  try {
    const result = await engine.probe(request);
    return { label, request, result, findings: result.findings };
  } catch (error) {
    return { label, request, findings: findingsOf(error) };
  }
}

/** Follows the selected element to the invocation that wrote it, and again after every edit. */
export const useProbeStore = defineStore('probe', () => {
  const run = useRunStore();
  const table = useTableStore();
  const beside = useBesideStore();
  const documents = useDocumentStore();

  /** A global id that the user asked for in place of the element's writer. */
  const picked = shallowRef<number[]>();
  /** By side, then scope: the iterations and calls that the user stepped to. */
  const stepped = shallowRef<Partial<Record<number, Choices>>>({});
  const plotted = shallowRef<Plotted>();

  const target = computed(() => {
    const row = table.selectedRow;
    const flat = table.selectedElement;
    if (!table.showsCase || !row?.stage || (flat === undefined && !picked.value)) return undefined;
    const element = flat === undefined ? undefined : { tensor: row.tensor, index: [flat] };
    return { stage: row.stage, step: row.step, arm: row.arm, element, invocation: picked.value };
  });
  const targetKey = computed(() => JSON.stringify(target.value));
  const isRunnable = computed(
    () => run.current !== undefined && run.current.result.verdict !== 'error',
  );

  const isPaired = computed(
    () => beside.current !== undefined && beside.current.b.result.verdict !== 'error',
  );

  const answer = useQuery(() => {
    const { current } = run;
    const asked = target.value;
    if (!asked || !current || !isRunnable.value) return undefined;
    const requests = [current.request, ...(isPaired.value ? [beside.request()] : [])];
    const probes = requests.map((request, side) =>
      ask(isPaired.value ? 'AB'[side] : '', { ...request, ...asked, lane: `probe ${side}` }),
    );
    const of = { key: targetKey.value, current, pair: beside.current };
    return Promise.all(probes).then((probed) => ({ probed, ...of }));
  });

  /** Values of another text or element would mislead, so they vanish at once. */
  const sides = computed<Shown[]>(() => {
    const { value } = answer;
    if (
      !value ||
      value.current !== run.current ||
      value.key !== targetKey.value ||
      value.pair !== beside.current
    )
      return [];
    return value.probed.map((probed, side) => {
      const { result } = probed;
      return {
        ...probed,
        view: result?.trace && viewOfResult(result, result.trace, stepped.value[side]),
      };
    });
  });

  const plot = useQuery(() => {
    const { request, result, view } = (plotted.value && sides.value.at(plotted.value.side)) ?? {};
    if (!plotted.value || plotted.value.isLost || !request || !result?.trace || !view)
      return undefined;
    return engine.plot({
      ...request,
      lane: 'plot',
      stage: result.stage,
      pass: result.pass,
      invocation: result.trace.invocation.global,
      subject: plotted.value.subject,
      visitIds: shownVisitIds(result.trace, view),
    });
  });

  function stepTo(side: number, scope: number, shown: number): void {
    stepped.value = { ...stepped.value, [side]: { ...stepped.value[side], [scope]: shown } };
  }

  function clear(): void {
    picked.value = table.selectedElement = undefined;
  }

  watch(
    () => table.selectedElement,
    () => {
      picked.value = undefined;
      stepped.value = {};
    },
    { flush: 'sync' },
  );
  watch(
    () => table.selectedRow?.stage,
    () => {
      picked.value = plotted.value = undefined;
      stepped.value = {};
    },
    { flush: 'sync' },
  );
  // An edit renumbers the sites.
  watch([() => run.current, () => beside.current], () => {
    if (plotted.value && 'site' in plotted.value.subject) plotted.value = undefined;
  });

  // An expression stays with its statement, wherever an edit moves that.
  const plottedFile = computed(() => {
    const subject = plotted.value?.subject;
    return subject && 'file' in subject ? subject.file : undefined;
  });
  watch(
    () => [plottedFile.value, documents.all.get(plottedFile.value ?? '')?.text],
    ([file, text], [fileBefore, before]) => {
      if (!plotted.value || plotted.value.isLost || 'site' in plotted.value.subject) return;
      if (file !== fileBefore || text === undefined || before === undefined || text === before)
        return;
      const { side, subject } = plotted.value;
      const statement = plotted.value.statement ?? before.split('\n').at(subject.line - 1) ?? '';
      const line = followLine(before, text, subject.line, statement);
      plotted.value = {
        side,
        subject: { ...subject, line: line ?? subject.line },
        statement,
        isLost: !line,
      };
    },
    { flush: 'sync' },
  );

  const isOn = computed(() => target.value !== undefined);
  const pending = computed(() => answer.pending);
  return { picked, plotted, sides, plot, isOn, pending, stepTo, clear };
});
