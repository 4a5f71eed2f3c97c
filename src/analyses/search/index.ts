import type { Analysis } from '../analysis';
import { findCommand } from './command';
import { findDocuments } from './query';

export const analysis = {
  methods: {
    /** The documents that are most similar to `query`, in descending order of score. */
    find: findDocuments,
  },
  commands: [findCommand],
} as const satisfies Analysis;
