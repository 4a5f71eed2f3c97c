import { t } from '@vscode/l10n';
import { formatInteger, joinSentences } from '../../common/formatting';
import { describeNesting, getVariableLabel } from '../../rendering/format';
import type { Overview } from '../../study/overview';
import type { CategoryCounts } from './schema';

/** Describes the weights and clusters. Returns an empty string if there are none. */
export function describeCountDesign(overview: Overview, counts: CategoryCounts): string {
  const { by, cluster, nestedCovariate, weights, zeroWeightCount, levels } = counts;
  return joinSentences(
    weights &&
      t('Shares are weighted by {0}, and the numbers of answers are not.', getVariableLabel(overview, weights)),
    weights && by === undefined && t('The effective base is {0}.', formatInteger(Math.round(levels[0].effectiveBase))),
    zeroWeightCount > 0 && t('{0} with a missing or zero weight are in no share.', formatInteger(zeroWeightCount)),
    cluster && t('Intervals and tests allow for clustering by {0}.', getVariableLabel(overview, cluster)),
    describeNesting(overview, cluster, nestedCovariate),
  );
}
