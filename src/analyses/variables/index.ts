import type { Analysis } from '../analysis';
import { getVariableDetail, listCovariatesByPriority, matchCode, validateCondition } from './query';

export const analysis = {
  queries: { listCovariatesByPriority, getVariableDetail, matchCode, validateCondition },
  views: ['variables', 'codes'],
} as const satisfies Analysis;
