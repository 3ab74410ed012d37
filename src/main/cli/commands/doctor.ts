import type { AdapterDetails } from '../../../core/protocol/run';
import { VERSION } from '../../engine/installation';
import { runApi } from '../../engine/run';
import { electronBinary } from '../../runtime';
import { EXIT_CODES, type CommandAction } from '../command';
import { plainText } from '../plain-text';
import { engineFor, type RemoteFlags } from '../remote-flag';

const SHOWN_LIMITS =
  /^max(Compute|BufferSize|BindGroups$|(Storage|Uniform)Buffer(BindingSize|sPerShaderStage))/;

function adapterText(
  { id, driver, name, software, subgroupSizes, features, limits }: AdapterDetails,
  index: number,
): string {
  const facts = [
    ['device', name],
    ['driver', driver],
    ['subgroup size', subgroupSizes ? [...new Set(subgroupSizes)].join(' to ') : 'none'],
    ['features', features.join(', ')],
    ...Object.entries(limits).filter(([limit]) => SHOWN_LIMITS.test(limit)),
  ];
  const tags = [software ? 'software' : 'GPU', ...(index === 0 ? ['default'] : [])].join(', ');
  return [
    `${plainText(id)} (${tags})`,
    ...facts.map(([label, value]) => `  ${label.padEnd(35)}${plainText(String(value))}`),
  ].join('\n');
}

const doctor: CommandAction<RemoteFlags> = async (context, _, flags) => {
  const { adapters, findings } = await (await engineFor(context, flags, runApi)).adapters();
  const electron = electronBinary() ?? null;
  const verdict = adapters.length > 0 ? 'pass' : 'error';
  const heading = `Kernelscope ${VERSION}, Node ${process.versions.node}, ${electron ? `Electron at ${plainText(electron)}` : 'no Electron (the command line works without it)'}`;
  return {
    exitCode: EXIT_CODES[verdict],
    json: {
      version: 1,
      verdict,
      rows: [],
      firstFailure: null,
      findings,
      adapters,
      kernelscope: VERSION,
      node: process.versions.node,
      electron,
    },
    text: () =>
      [heading, ...adapters.map(adapterText), ...findings.map(({ message }) => message)].join(
        '\n\n',
      ),
  };
};

export default doctor;
