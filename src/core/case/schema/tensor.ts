import { z } from 'zod';
import { mapping } from '../document';
import { DISTRIBUTION_NAMES } from '../random';
import { dtype, named, quantity, region, setting, shape } from './common';

const selection = {
  from: z.string().describe('A file, `file#name`, `capture#name` or another tensor.'),
  rows: z.string().describe('An integer tensor: takes those rows, and reads no others.'),
  slice: region,
  reshape: shape,
  permute: z.array(z.number()).describe('The new order of the axes.'),
  pad: z.array(z.tuple([quantity, quantity])).describe('For each axis, [before, after].'),
  padWith: quantity.describe('The padding value. Default: 0.'),
  cast: dtype.describe('Converts the values, rounding to nearest.'),
  reinterpret: dtype.describe('Reads the same bytes as another type.'),
};

/** Where contents come from, then what is done to them, in the order of `selection`. */
export const sourceFields = mapping({
  dtype: dtype.describe('Default: f32, or what the file says.'),
  shape,
  offset: quantity.describe('Bytes into a headerless file, or elements into a viewed tensor.'),
  values: z.unknown().describe('A number or nested lists of numbers and expressions.'),
  fill: quantity.describe('One value everywhere.'),
  formula: z.string().describe('Each element from `i`, `i0`, `i1`… and other tensors.'),
  random: z.enum(DISTRIBUTION_NAMES).describe('Seeded values of this distribution.'),
  seed: quantity.describe('Default: taken from the name, so that two tensors differ.'),
  range: z
    .tuple([quantity, quantity])
    .describe('[least, greatest] of uniform values and integers.'),
  scale: quantity.describe('Multiplies random values.'),
  maskedWhere: z
    .string()
    .describe('Where random values must not count, by `i0`, `i1`… A sweep makes those large.'),
  mask: z.literal('causal').describe('0 where a query may see a key, else `masked`.'),
  masked: quantity.describe('Default: -inf.'),
  concat: z.array(z.union([z.string(), mapping(selection).partial()])).describe('Joins tensors.'),
  axis: z.number().describe('The axis that `concat` joins along. Default: 0.'),
  module: z.string().describe('`file.ts#function`, which computes the contents on the host.'),
  inputs: z.array(z.string()).describe('The tensors that the function gets.'),
  with: z
    .union([z.array(z.string()), named(setting)])
    .describe('The params that the function gets.'),
  ...selection,
}).partial();

export const sourceSchema = z.union([z.string(), sourceFields]);

export const tensorSchema = z.union([
  z.string(),
  mapping({
    ...sourceFields.shape,
    state: z.boolean().optional().describe('Keeps what one step wrote for the next.'),
    exclusive: z.boolean().optional().describe('Refuses any view that overlaps it.'),
    view: z.string().optional().describe('Shares the buffer of this tensor, from `offset`.'),
  }),
]);

export type SourceFields = z.output<typeof sourceFields>;
export type SourceSpec = z.output<typeof sourceSchema>;
export type TensorSpec = z.output<typeof tensorSchema>;
