import * as z from 'zod';
import { DEFAULT_STABILITY_RUNS } from '../../config/defaults';
import { defineCountFlag } from '../flags';

export const stabilityRequestSchema = z
  .object({ runs: defineCountFlag(100, `The number of refits (default: ${DEFAULT_STABILITY_RUNS}).`) })
  .partial();

export type StabilityRequest = z.infer<typeof stabilityRequestSchema>;

export interface Stability {
  runs: number;
  /** `returns` is the number of refits in which the topic recurred. */
  topics: { topic: number; name: string; returns: number }[];
}
