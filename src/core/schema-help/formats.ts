import { z } from 'zod';
import { layoutSchema } from '../case/layout';
import { caseSchema } from '../case/schema';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The YAML formats, by the word before `.yaml` in a file's name. */
export const FORMATS = { case: caseSchema, layout: layoutSchema };

export const formatOf = (path: string): z.ZodType | undefined =>
  Object.entries(FORMATS).find(([name]) => new RegExp(`\\.${name}\\.ya?ml$`, 'i').test(path))?.[1];

/** Draft 7, which every YAML language server reads. With `ref` it is shorter, and harder to walk. */
export const jsonSchemaOf = (format: z.ZodType, reused: 'inline' | 'ref' = 'inline'): JsonSchema =>
  z.toJSONSchema(format, { target: 'draft-7', io: 'input', reused });
