import { z } from 'zod';
import { DTYPES, type Dtype } from '../../dtypes';
import { mapping } from '../document';

export const version = z.literal(1).describe('The version of this format.');

export const quantity = z.union([z.number(), z.string()]);

export const setting = z.union([z.number(), z.string(), z.boolean()]);

export const dtype = z.enum(Object.keys(DTYPES) as Dtype[]);

export const shape = z.array(quantity).describe('Sizes, slowest axis first.');

export const region = z
  .array(quantity)
  .describe("For each axis an index, or 'start:stop' or 'start:stop:step'. Later axes stay whole.");

export const named = <Item extends z.ZodType>(item: Item): z.ZodRecord<z.ZodString, Item> =>
  z.record(z.string(), item);

export const requirements = z
  .array(mapping({ that: z.string(), else: z.string().describe('`{N}` shows a value.') }))
  .describe('Preconditions, checked before anything is launched.');

export type Requirement = z.output<typeof requirements>[number];
