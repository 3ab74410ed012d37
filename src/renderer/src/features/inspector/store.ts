import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef } from 'vue';
import { fileName } from '../../../../core/errors';
import type { CaptureAddress } from '../../../../core/protocol/capture';
import { useTabStore } from '../../stores/tabs';
import type { Inspection } from './inspection';

export const useInspectorStore = defineStore('inspector', () => {
  const tabs = useTabStore();
  /** The tabs that have been shown. */
  const byTab = shallowReactive(new Map<string, Inspection>());
  const front = computed(() => byTab.get(tabs.activeId ?? ''));
  /** Captures whose layout is to be asked for, one at a time. */
  const awaitingLayout = shallowRef<CaptureAddress[]>([]);

  /** The address is the tab's props, so a layout is restored with the tab. */
  function open(capture: CaptureAddress): void {
    const { path } = capture;
    const id = `capture ${path}`;
    tabs.open({
      id,
      kind: 'capture',
      title: fileName(path),
      tooltip: path,
      props: { id, capture },
    });
  }

  function askLayout(capture: CaptureAddress): void {
    if (awaitingLayout.value.every(({ path }) => path !== capture.path))
      awaitingLayout.value = [...awaitingLayout.value, capture];
  }

  function answerLayout(capture?: CaptureAddress): void {
    awaitingLayout.value = awaitingLayout.value.slice(1);
    if (capture) open(capture);
  }

  return { byTab, front, awaitingLayout, open, askLayout, answerLayout };
});
