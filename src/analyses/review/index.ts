import { listUnplacedCorrections } from '../../study/annotations/unplaced-corrections';
import type { Analysis } from '../analysis';
import { getReviewState, listUnplaced } from './query';

export const analysis = {
  queries: { getReviewState, listUnplacedCorrections },
  methods: {
    /** The corrections whose document or topic this fit lacks. `label` places or discards them. */
    unplaced: listUnplaced,
  },
  views: ['review'],
} as const satisfies Analysis;
