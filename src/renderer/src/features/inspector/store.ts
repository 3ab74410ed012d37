import { defineStore } from 'pinia';
import { computed, shallowReactive, shallowRef } from 'vue';
import { fileName } from '../../../../core/errors';
import { layoutBeside } from '../../../../core/formats/layout-path';
import type { CaptureAddress } from '../../../../core/protocol/capture';
import { placeOf } from '../../../../core/protocol/open-options';
import { desktop, engine } from '../../bridge';
import { useTabStore } from '../../stores/tabs';
import type { Inspection } from './inspection';

export const tabIdOf = (path: string): string => `capture ${path}`;

export const useInspectorStore = defineStore('inspector', () => {
  const tabs = useTabStore();
  /** The tabs that have been shown. */
  const byTab = shallowReactive(new Map<string, Inspection>());
  const front = computed(() => byTab.get(tabs.activeId ?? ''));
  /** Captures whose layout is to be asked for, one at a time. */
  const awaitingLayout = shallowRef<CaptureAddress[]>([]);

  /** The address is the tab's props, so a layout is restored with the tab. */
  function open(capture: CaptureAddress): void {
    const path = placeOf(capture, capture.path);
    const id = tabIdOf(path);
    tabs.open({
      id,
      kind: 'capture',
      title: fileName(path),
      tooltip: path,
      props: { id, capture },
    });
  }

  function askLayout(capture: CaptureAddress): void {
    if (
      awaitingLayout.value.every(
        (each) => placeOf(each, each.path) !== placeOf(capture, capture.path),
      )
    )
      awaitingLayout.value = [...awaitingLayout.value, capture];
  }

  /** A file of no known format is read by the layout beside it, or else that is asked for. */
  async function inspect(file: CaptureAddress): Promise<void> {
    const capture = { ...file, layout: layoutBeside(file.path) };
    if (await engine.openCapture(file)) open(file);
    else if (await engine.openCapture(capture).catch(() => null)) open(capture);
    // A saved layout that no longer fits is shown in the dialog, with the reason.
    else if ((await desktop.describePaths([capture.layout]))[0].kind === 'file') askLayout(capture);
    else askLayout(file);
  }

  function answerLayout(capture?: CaptureAddress): void {
    awaitingLayout.value = awaitingLayout.value.slice(1);
    if (capture) open(capture);
  }

  return { byTab, front, awaitingLayout, open, inspect, askLayout, answerLayout };
});
