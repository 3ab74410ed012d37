import { fileName } from '../../../../core/errors';
import type { Provenance } from '../../../../core/protocol/provenance';
import type { Row } from '../../../../core/protocol/result';
import { foreignInputs, gatherSection, type Subject } from '../../../../core/report';
import { desktop, engine } from '../../bridge';
import { visible } from '../../format';
import { ask } from '../../shell/dialogs';
import type { Command, Feature } from '../../shell/feature';
import { notify } from '../../shell/notices';
import { useTableStore } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';
import { callsTo } from '../../workers';
import type { Writer } from './writing-worker';
import WritingWorker from './writing-worker?worker';

const ROWS_AT_ONCE = 1000;

/** The text of a long table takes seconds to make, so a worker makes it. */
async function written<Text>(
  rows: Row[],
  write: (writer: ReturnType<typeof callsTo<Writer>>) => Promise<Text>,
): Promise<Text> {
  const worker = new WritingWorker();
  try {
    const writer = callsTo<Writer>(worker);
    for (let start = 0; start < rows.length; start += ROWS_AT_ONCE)
      await writer.add(rows.slice(start, start + ROWS_AT_ONCE));
    return await write(writer);
  } finally {
    worker.terminate();
  }
}

/** A case may name any file as a tensor, and even a row's figures tell of its contents. */
async function mayLeave(provenance: Provenance): Promise<boolean> {
  const paths = foreignInputs(provenance);
  if (paths.length === 0) return true;
  const choice = await ask({
    title: 'Include values from other folders?',
    lines: ['The case reads these files, which lie outside its folder:', ...paths.map(visible)],
    choices: ['Include Them'],
  });
  return choice !== undefined;
}

export default function exportFeature(): Feature {
  const table = useTableStore();
  const tabs = useTabStore();

  /** With the findings and the verdict of the sanitizer, as the window shows them. */
  function subject(): Subject | undefined {
    const { shown, stepName, id } = table.source;
    if (!shown || table.stale || !table.verdict) return undefined;
    const name = table.showsCase ? fileName(id) : (tabs.active?.title ?? id);
    const result = { ...shown.result, verdict: table.verdict, findings: table.findings };
    return { name, runId: shown.runId, result, stepName };
  }

  const command = (id: string, title: string, run: (shown: Subject) => Promise<void>): Command => ({
    id,
    title,
    enabled: () => subject() !== undefined,
    run() {
      const shown = subject();
      return shown && run(shown);
    },
  });

  const copying = (format: 'Markdown' | 'CSV'): Command => ({
    ...command(`export.${format.toLowerCase()}`, `Copy Table as ${format}`, async (shown) => {
      if (!(await mayLeave(await engine.provenance(shown.runId, { hashes: false })))) return;
      const text = await written(shown.result.rows, (writer) => writer[format](shown.stepName));
      await desktop.copyText(text);
      notify(`Copied the table as ${format}.`);
    }),
    menu: 'Edit',
  });

  async function exportHtml(shown: Subject): Promise<void> {
    const section = await gatherSection(engine, shown);
    if (!(await mayLeave(section.provenance))) return;
    const { rows, ...result } = section.result;
    const contents = await written(rows, (writer) =>
      writer.html({ ...section, result: { ...result, rows: [] } }),
    );
    const filters = [{ name: 'HTML', extensions: ['html'] }];
    const request = { name: 'report.html', contents, filters };
    const path = await desktop.exportFile(request);
    if (path !== null) notify(`Wrote ${visible(fileName(path))}.`);
  }

  return {
    commands: [
      copying('Markdown'),
      copying('CSV'),
      { ...command('export.html', 'Export HTML Report…', exportHtml), menu: 'File', group: 50 },
    ],
  };
}
