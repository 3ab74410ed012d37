import { z } from 'zod';
import { mapping } from '../document';

const lineFields = {
  file: z.string().optional().describe("Default: any of the case's kernels."),
  line: z.number().int().min(1),
  reason: z.string().trim().min(1).describe('Why this is no fault.'),
};

const boundsWaiver = mapping({ kind: z.literal('out-of-bounds'), ...lineFields });

const raceWaiver = mapping({
  kind: z.literal('race'),
  ...lineFields,
  otherLine: z
    .number()
    .int()
    .min(1)
    .optional()
    .describe('The line of the other access, to waive only that race.'),
  otherFile: z
    .string()
    .optional()
    .describe('The file of the other access. Default: the same file.'),
});

const mutantWaiver = mapping({
  kind: z.literal('mutant'),
  file: z.string().min(1),
  in: z.string().describe('The function or constant that holds the mutant.'),
  replace: z.string().describe('The code as it is written.'),
  with: z.string().describe('The code of the mutant. Empty for a dropped statement.'),
  occurrence: z
    .number()
    .int()
    .min(1)
    .optional()
    .describe('Which `replace` of that function. Default: the first.'),
  reason: z.string().trim().min(1).describe('Why no input could tell the mutant from the kernel.'),
});

export const waiverSchema = z.discriminatedUnion('kind', [boundsWaiver, raceWaiver, mutantWaiver], {
  error: 'expected out-of-bounds, race or mutant',
});

export type WaiverSpec = z.output<typeof waiverSchema>;
