import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { readDocument } from '../../../core/case/document';
import { loadCase } from '../../../core/case/load';
import { CASE_KEY_ORDER, caseSchema } from '../../../core/case/schema';
import { InputError } from '../../../core/errors';
import { Draft } from '../../../core/init/draft';
import { formOf } from '../../../core/init/form';
import { propose } from '../../../core/init/propose';
import { applyEdit, follow } from '../../../core/init/rewrite';
import type { AuthoringApi, FormRequest, InitRequest } from '../../../core/protocol/authoring';
import { flowText, Spelt, YamlText } from '../../../core/yaml/editing';
import type { EngineContext } from '../context';
import { splitReference } from '../files';
import { EngineHost } from '../run/host';
import { dumpsAtHand, pathFromCase } from './dumps';

export function casePathFor(kernel: string): string {
  const { dir, name } = parse(kernel);
  return join(dir, `${name}.case.yaml`);
}

function skeleton({ kernel, defines = {}, entry, include = [] }: InitRequest): string {
  const path = casePathFor(kernel);
  const stage = `  - name: ${flowText(parse(kernel).name)}\n    shader: ${flowText(parse(kernel).base)}`;
  const yaml = new YamlText(`version: 1\nstages:\n${stage}\n`, CASE_KEY_ORDER);
  if (entry !== undefined) yaml.set(['stages', 0, 'entry'], entry);
  if (include.length > 0)
    yaml.set(
      ['stages', 0, 'include'],
      include.map((folder) => pathFromCase(path, folder)),
    );
  for (const [name, text] of Object.entries(defines)) {
    const isNumber = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/.test(text);
    yaml.set(['stages', 0, 'defines', name], isNumber ? new Spelt(text) : text || true);
  }
  return yaml.text;
}

export function authoringApi(context: EngineContext): AuthoringApi {
  /** Reads headers and kernels alone: no GPU, and no module code. */
  async function open(request: FormRequest, givenText?: string) {
    const deadline = { signal: new AbortController().signal, timeoutSeconds: Infinity };
    const host = new EngineHost(context, request.texts, 'check', deadline);
    const text = (givenText ?? host.readText(request.case))?.replace(/\r\n?/g, '\n');
    if (text === undefined) throw new InputError({ file: request.case, problem: 'no such file' });
    const loaded = await loadCase(readDocument(request.case, text, caseSchema, 'skip'), {}, host);
    const draft = new Draft(loaded, text, request);
    return { draft, proposal: propose(draft, await dumpsAtHand(context, loaded, request.dumps)) };
  }

  /** A dump that was offered once may be gone by now. */
  const withPresentDumps = (request: FormRequest): FormRequest => ({
    ...request,
    dumps: request.dumps.filter((dump) => existsSync(splitReference(dump).path)),
  });

  return {
    async proposeCase(request) {
      const { kernel, dumps, texts } = request;
      const path = casePathFor(kernel);
      const { draft, proposal } = await open(
        { case: path, texts, dumps, stage: 0, pass: 0 },
        skeleton(request),
      );
      if (draft.survey.reflection.entries.length === 0)
        throw new InputError({ file: kernel, problem: 'it has no compute entry point' });
      follow(draft, undefined, proposal.lines);
      return { path, text: draft.yaml.text };
    },

    async caseForm(request) {
      const { draft, proposal } = await open(withPresentDumps(request));
      return formOf(draft, proposal);
    },

    async editCase(given, { values = [], dumps = [] }) {
      const request = withPresentDumps(given);
      const before = await open(request);
      applyEdit(before.draft, before.proposal.lines, values);
      const { draft, proposal } = await open(
        { ...request, dumps: [...request.dumps, ...dumps] },
        before.draft.yaml.text,
      );
      follow(
        draft,
        before.proposal.lines,
        proposal.lines,
        values.map(({ path }) => path),
      );
      return draft.yaml.text;
    },
  };
}
