import { z } from 'zod';
import { mapping } from '../document';

export const waiverSchema = mapping({
  kind: z.enum(['out-of-bounds', 'race']),
  file: z.string().optional().describe("Default: any of the case's kernels."),
  line: z.number().int().min(1),
  reason: z.string().trim().min(1).describe('Why this is no fault.'),
});
