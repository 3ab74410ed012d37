import { z } from 'zod';
import { mapping } from '../document';
import { named, quantity, requirements, setting, version } from './common';
import { defines, kernelFields, overrides, stageSchema } from './stage';
import { tensorSchema } from './tensor';
import { waiverSchema } from './waiver';

const changeFields = mapping({
  params: named(setting),
  tensors: named(tensorSchema).describe('Tensors to replace.'),
  defines,
  overrides,
  stages: named(kernelFields).describe('Keys to replace, by stage.'),
  edit: z
    .array(mapping({ file: z.string(), replace: z.string().min(1), with: z.string() }))
    .describe('Edits to kernel text. Each `replace` must occur exactly once.'),
}).partial();

const challengeFields = {
  ...changeFields.shape,
  when: setting.optional().describe('It applies if this holds in some arm.'),
  skipped: z.string().optional().describe('Why not, reported where `when` holds in no arm.'),
};

export const caseSchema = mapping({
  version,
  title: z.string().optional(),
  about: z.string().optional().describe('A sentence for the gallery.'),
  featured: z.boolean().optional().describe('The shipped case that the window opens first.'),
  captures: named(mapping({ file: z.string(), layout: z.string() }))
    .optional()
    .describe('Raw files with their layouts. Their header fields become params.'),
  params: named(setting).optional().describe('Usable in every number. `--set` overrides one.'),
  each: named(z.array(setting).min(1))
    .optional()
    .describe('Params with several values. Every combination runs, and `--set` picks one value.'),
  require: requirements.optional(),
  steps: quantity.optional().describe('How often the stages run. Expressions read `step`, from 0.'),
  stepName: z.string().optional().describe('What one step is called, such as `token`.'),
  tensors: named(tensorSchema).optional(),
  stages: z.array(stageSchema).describe('Run in order. A later stage may bind an earlier output.'),
  arms: named(changeFields).optional().describe('Named variants that run over the same inputs.'),
  rivals: named(
    mapping({
      ...challengeFields,
      arms: z.array(z.string()).optional().describe('The arms that may catch it. Default: all.'),
      caughtBy: z
        .string()
        .optional()
        .describe('The row, or `stage/row`, that must fail. Default: any.'),
    }),
  )
    .optional()
    .describe('Wrong variants that the case must catch.'),
  refusals: named(
    mapping({
      ...challengeFields,
      says: z.string().min(1).describe('Words that the refusal holds.'),
      vacuous: z
        .string()
        .optional()
        .describe('It is launched, and this row is then refused as one that cannot fail.'),
    }),
  )
    .optional()
    .describe('Variants that must be refused.'),
  tune: named(z.array(setting).min(1))
    .optional()
    .describe('For the tuner: values to try, by define, override or param, or by `stage.NAME`.'),
  waive: z.array(waiverSchema).optional(),
});

/** Where a key goes when a tool adds it to a file. */
export const CASE_KEY_ORDER = ['tensors', 'stages', ...Object.keys(stageSchema.shape)];

export type ChangeSpec = z.output<typeof changeFields>;
export type CaseSpec = z.output<typeof caseSchema>;
