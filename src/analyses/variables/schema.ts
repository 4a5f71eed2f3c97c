import type { Options, VariableOptions } from '../../config/options-schema';

export interface VariableDetail {
  name: string;
  definition: VariableOptions;
  /** The variable's entry in the `rows` setting, if any. */
  rowFilter?: NonNullable<Options['rows']>[string];
  /** `members` are the source levels that were merged into the level. */
  levels: { name: string; members: string[]; totalCount: number; answeredCount: number }[];
  reference?: string;
  /** Whether the fit used the variable, so that a change to it requires a refit. */
  isFitCovariate: boolean;
}
