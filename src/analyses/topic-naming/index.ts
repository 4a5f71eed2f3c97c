import type { Analysis } from '../analysis';
import { suggestNames } from './query';

export const analysis = {
  methods: {
    /** Calls the caller's language model with a prompt, and returns the names in its reply without applying them. */
    suggestNames,
  },
} as const satisfies Analysis;
