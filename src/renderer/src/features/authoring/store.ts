import { defineStore } from 'pinia';
import { computed } from 'vue';
import { fileName } from '../../../../core/errors';
import type { FormEdit, FormRequest, KernelAddress } from '../../../../core/protocol/authoring';
import { engine } from '../../bridge';
import { ask } from '../../shell/dialogs';
import { notify } from '../../shell/notices';
import { kept } from '../../shell/session';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';

export const TAB = 'case-form';

interface Offered extends KernelAddress {
  case: string;
  dumps: string[];
}

/** The form of the open case. It holds no values: those are in the case's text alone. */
export const useFormStore = defineStore('case-form', () => {
  const run = useRunStore();
  const tabs = useTabStore();
  const documents = useDocumentStore();

  const stored = kept<Offered | null>('form', null);
  const offered = computed<Offered>(() =>
    stored.value?.case === run.casePath
      ? stored.value
      : { case: run.casePath ?? '', dumps: [], stage: 0, pass: 0 },
  );
  const request = (): FormRequest => ({ ...offered.value, texts: documents.unsaved });

  function show(address?: KernelAddress): void {
    stored.value = { ...offered.value, ...address };
    tabs.open({ id: TAB, kind: TAB, title: 'Case form' });
  }

  async function create(kernel: string, dumps: string[]): Promise<void> {
    const { path, text } = await engine.proposeCase({ kernel, dumps, texts: documents.unsaved });
    const { text: existing } = await documents.load(path);
    const choice =
      existing === '' || existing === text
        ? 'Start Over'
        : await ask({
            title: `${fileName(path)} exists`,
            lines: [
              'Starting over replaces its text in the editor. Nothing is written until you save.',
            ],
            choices: ['Open It', 'Start Over'],
          });
    if (!choice) return;
    if (choice === 'Start Over') {
      documents.setText(path, text);
      notify(`${fileName(path)} is not saved yet.`);
    }
    await tabs.openText({ file: kernel });
    run.open(path);
    run.isNewlyOpened = false;
    stored.value = { case: path, dumps, stage: 0, pass: 0 };
    show();
  }

  async function applyNow(change: FormEdit): Promise<void> {
    const asked = request();
    const document = await documents.load(asked.case);
    const { text } = document;
    const edited = await engine.editCase(asked, change);
    // What was typed into the YAML meanwhile must not be lost.
    if (document.text !== text) return applyNow(change);
    documents.setText(asked.case, edited);
    stored.value = {
      ...offered.value,
      dumps: [...new Set([...asked.dumps, ...(change.dumps ?? [])])],
    };
  }

  let queue: Promise<unknown> = Promise.resolve();

  /** Edits apply in order, each to the text that the one before it left. */
  function edit(change: FormEdit): Promise<void> {
    const done = queue.then(() => applyNow(change));
    queue = done.catch(() => undefined);
    return done;
  }

  return { offered, request, show, create, edit };
});
