import type { Analysis } from '../analysis';
import { stabilityCommand } from './command';
import { measureStability } from './query';

export const analysis = {
  methods: {
    /** Refits with other seeds, and counts the refits in which each topic recurs. */
    stability: measureStability,
  },
  commands: [stabilityCommand],
} as const satisfies Analysis;
