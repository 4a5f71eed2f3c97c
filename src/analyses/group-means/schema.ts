import type { Condition } from '../../config/options-schema';

export interface GroupMeans {
  covariate: string;
  groups: { label: string; proportion: number; documentCount: number; where?: Condition }[];
}
