import { z } from 'zod';
import { mapping } from '../document';
import { named, quantity, region, requirements, setting } from './common';
import { sourceFields, sourceSchema } from './tensor';

export const defines = named(z.union([z.number(), z.string(), z.boolean(), z.null()])).describe(
  'Macros for the preprocessor. `true` defines an empty one, and `false` leaves it undefined.',
);

export const overrides = named(setting).describe('WGSL override constants.');

export const kernelFields = mapping({
  shader: z.string().describe('A WGSL file.'),
  entry: z.string().describe('Optional where there is one entry point.'),
  include: z.array(z.string()).describe('Further folders for #include.'),
  defines,
  overrides,
  bind: named(z.unknown()).describe(
    'By WGSL variable: a tensor, or a value (a struct by field). Default: the tensor of the same name.',
  ),
  workgroups: z.array(quantity).min(1).max(3).describe('The size of the dispatch.'),
  indirect: z
    .string()
    .describe('A u32 tensor whose first three values are the size of the dispatch.'),
}).partial();

const singleReference = mapping({
  ...sourceFields.shape,
  ...kernelFields.shape,
  arm: z.string().optional().describe('The same tensor in this arm.'),
});

const reference = z.union([z.string(), singleReference]);

const limit = z.number().min(0);

export const limitFields = mapping({
  precision: z
    .enum(['f32', 'f16', 'bf16', 'q8'])
    .describe('Arithmetic that is coarser than the storage.'),
  relL1: limit.describe(
    'The limit on Σ|got − ref| / Σ|ref|, from which the other defaults follow.',
  ),
  atol: limit.describe("NumPy's absolute tolerance."),
  rtol: limit.describe("NumPy's relative tolerance."),
  ulp: limit.describe('Units in the last place.'),
  nmse: limit.describe("ggml's normalised mean squared error."),
  exact: z.boolean().describe('The same bits.'),
  preset: z.literal('torch').describe('The tolerances of torch.testing.assert_close.'),
  nonFinite: z
    .enum(['fail', 'match'])
    .describe('`match` accepts the same NaN or infinity on both sides.'),
  subnormals: z.enum(['keep', 'flush']).describe('`flush` accepts 0 for a subnormal.'),
  zeros: z.literal('expected').describe('An all-zero reference is meant.'),
}).partial();

export const expectationSchema = mapping({
  tensor: z.string().describe("The tensor to check. Default: this row's name."),
  slice: region,
  ref: reference.describe('What the tensor should hold: a source, another kernel or another arm.'),
  oneOf: named(reference).describe('Named references, of which one must match as a whole.'),
  differs: reference.describe('What the tensor must not hold.'),
  by: limit.describe('The relative L1 that `differs` must exceed. Default: any difference.'),
  holds: z
    .union([z.string(), sourceFields])
    .describe('A condition on each element, or a module function.'),
  untouched: z.literal(true).describe('The stage changes no bit here.'),
  guard: z.literal(true).describe('No kernel of the stage stores outside a buffer or an array.'),
  ignore: z.array(region).describe('Regions that are not compared, such as padding.'),
  nanAt: z.array(region).describe('Regions that must be NaN. Elsewhere a NaN fails.'),
  relativeTo: sourceSchema.describe('Magnitudes that stand in for |ref|, where a sum cancels.'),
  unchanged: z
    .literal('expected')
    .describe('The tensor may meet its reference before the stage runs.'),
  replay: z.boolean().describe('Reruns must give the same bits.'),
  info: z.boolean().describe('The row informs, and decides nothing.'),
  quiet: z.boolean().describe('The row shows only where the fault starts in it.'),
  arms: z.array(z.string()).describe('The arms that this applies to. Default: all.'),
  when: setting.describe('The condition under which this applies.'),
  skipped: z.string().describe('Why not, reported where the row never applies.'),
  ...limitFields.shape,
}).partial();

export const stageSchema = mapping({
  name: z.string(),
  when: setting.optional().describe('The condition under which the stage runs.'),
  skipped: z.string().optional().describe('Why not, reported where `when` does not hold.'),
  require: requirements.optional(),
  arms: z.array(z.string()).optional().describe('The arms that run it. Default: all.'),
  set: named(sourceSchema).optional().describe('Gives tensors new contents on the host, first.'),
  ...kernelFields.shape,
  passes: z
    .array(kernelFields)
    .min(1)
    .optional()
    .describe("Several dispatches, with the stage's keys as defaults."),
  expect: named(expectationSchema).optional().describe('One row each.'),
  bytes: quantity.optional().describe('Bytes moved, for `bench`. Default: the bound bytes.'),
  flops: quantity.optional().describe('Floating-point operations, for `bench`.'),
});

export type KernelFields = z.output<typeof kernelFields>;
export type ReferenceSpec = z.output<typeof reference>;
export type ExpectationSpec = z.output<typeof expectationSchema>;
export type StageSpec = z.output<typeof stageSchema>;
