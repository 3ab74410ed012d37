import { computed, onScopeDispose, reactive, ref, shallowRef, watch } from 'vue';
import { findingsOf } from '../../../../core/errors';
import type {
  CaptureAddress,
  CaptureOutline,
  ListedTensor,
  TensorStats,
} from '../../../../core/protocol/capture';
import type { Finding } from '../../../../core/protocol/result';
import { engine } from '../../bridge';

/** A larger capture, such as a whole model, is read through only when the user asks. */
const MAX_UNASKED_ELEMENTS = 2 ** 31;

/** One capture tab: its list of tensors, their figures as they arrive, and the selection. */
export interface Inspection {
  capture: CaptureAddress;
  lanes: Record<'list' | 'stats' | 'histogram' | 'map', string>;
  outline?: CaptureOutline;
  tensors: ListedTensor[];
  /** Of the first tensors, as far as the scan has got. */
  stats: (TensorStats | null)[];
  /** The tensors among those that hold a NaN or an infinity. */
  nonFinite: number[];
  firstWithNan?: number;
  findings: Finding[];
  isScanning: boolean;
  /** Holds back the long reads of the selected tensor. */
  isStopped: boolean;
  takesLayout: boolean;
  openedAtMs: number;
  /** A new object each time, so that choosing the same tensor again moves the cursor again. */
  selection: { tensor: number; flat?: number | null; byUser: boolean };
  select(tensor: number, flat?: number | null): void;
  moveToNonFinite(direction: 1 | -1): void;
  /** Reads the capture afresh. The selection stays with its name. */
  load: () => Promise<void>;
  /** Reads the figures of the tensors that have none yet. */
  scan(): Promise<void>;
  stop(): Promise<void>;
}

export const nonFiniteCount = (stats?: TensorStats | null): number =>
  stats ? stats.nan + stats.infinite : 0;

/** The tool bar's Stop ends all of the engine's work, without a word to its owners. */
export const wasStopped = (findings: Finding[]): boolean => findings.at(0)?.kind === 'timeout';

export function useInspection(id: string, address: () => CaptureAddress): Inspection {
  const lanes = {
    list: `${id} list`,
    stats: `${id} stats`,
    histogram: `${id} histogram`,
    map: `${id} map`,
  };
  const outline = shallowRef<CaptureOutline>();
  const tensors = shallowRef<ListedTensor[]>([]);
  const stats = shallowRef<(TensorStats | null)[]>([]);
  const findings = shallowRef<Finding[]>([]);
  const isScanning = ref(false);
  const isStopped = ref(false);
  const openedAtMs = ref(Date.now());
  const selection = shallowRef<Inspection['selection']>({ tensor: 0, byUser: false });
  /** Each load and each scan takes a number, and gives up once it is not the newest of its kind. */
  const newest = { load: 0, scan: 0 };

  const nonFinite = computed(() => {
    const found: number[] = [];
    stats.value.forEach((each, tensor) => nonFiniteCount(each) > 0 && found.push(tensor));
    return found;
  });
  const firstWithNan = computed(() => nonFinite.value.find((tensor) => stats.value[tensor]?.nan));
  const takesLayout = computed(() => {
    const { raw, layout } = address();
    return (
      Boolean(raw ?? layout) ||
      !outline.value ||
      tensors.value.some(({ unsupported }) => unsupported?.includes('--raw'))
    );
  });

  function select(tensor: number, flat?: number | null): void {
    selection.value = { tensor, flat, byUser: true };
    isStopped.value = false;
  }

  // A mask may hold -Inf on purpose, so a NaN counts for more.
  watch(
    () => firstWithNan.value ?? nonFinite.value.at(0),
    (tensor) => {
      if (tensor !== undefined && !selection.value.byUser)
        selection.value = { tensor, byUser: false };
    },
  );

  function moveToNonFinite(direction: 1 | -1): void {
    const inTurn = direction > 0 ? nonFinite.value : nonFinite.value.toReversed();
    select(inTurn.find((tensor) => (tensor - selection.value.tensor) * direction > 0) ?? inTurn[0]);
  }

  async function scan(): Promise<void> {
    const number = ++newest.scan;
    [isScanning.value, isStopped.value, findings.value] = [true, false, []];
    try {
      while (stats.value.length < tensors.value.length) {
        const batch = await engine.captureStats(address(), stats.value.length, lanes.list);
        if (number !== newest.scan) return;
        if (batch.length === 0) break;
        stats.value = stats.value.concat(batch);
      }
    } catch (error) {
      if (number !== newest.scan) return;
      if (wasStopped(findingsOf(error))) return stop();
      findings.value = findingsOf(error);
    }
    isScanning.value = false;
  }

  async function list(): Promise<[CaptureOutline, ListedTensor[]]> {
    const opened = await engine.openCapture(address());
    if (opened) return [opened, await engine.captureTensors(address())];
    throw new Error('The file has no known format.');
  }

  async function load(): Promise<void> {
    void stop();
    const number = ++newest.load;
    openedAtMs.value = Date.now();
    let failure: Finding[] = [];
    const [opened, listed] = await list().catch((error: unknown): [undefined, ListedTensor[]] => {
      failure = findingsOf(error);
      return [undefined, []];
    });
    if (number !== newest.load) return;
    const name = tensors.value.at(selection.value.tensor)?.name;
    const tensor = listed.findIndex((each) => each.name === name);
    selection.value = {
      tensor: Math.max(tensor, 0),
      byUser: tensor >= 0 && selection.value.byUser,
    };
    [outline.value, tensors.value, stats.value, findings.value] = [opened, listed, [], failure];
    isStopped.value = false;
    if (opened && opened.elements <= MAX_UNASKED_ELEMENTS) await scan();
  }

  async function stop(): Promise<void> {
    newest.scan++;
    [isScanning.value, isStopped.value] = [false, true];
    await Promise.all(Object.values(lanes).map((lane) => engine.stop(lane)));
  }

  onScopeDispose(() => {
    newest.load++;
    void stop();
  });

  return reactive({
    capture: computed(address),
    ...{ lanes, outline, tensors, stats, findings, isScanning, isStopped, openedAtMs, selection },
    ...{ nonFinite, firstWithNan, takesLayout, select, moveToNonFinite, scan, load, stop },
  });
}
