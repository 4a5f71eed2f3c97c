import { t } from '@vscode/l10n';
import { LIMITS } from '../../common/limits';
import { Refusal } from '../../common/refusal';
import type { Condition } from '../../config/options-schema';
import { assertColumnsStored } from '../../effects/survey-design';
import { assertCovariateValid } from '../../stats/basis';
import { findCovariate } from '../../stats/design-matrix';
import type { LoadedStudy } from '../loaded-study';
import { createBins, type Bins } from './bins';
import { createEstimationContext } from './estimation-context';

export interface LevelGroup {
  name: string;
  where?: Condition;
  allDocuments: number[];
  answeredDocuments: number[];
}

/**
 * Groups documents by the non-empty bins of the covariate `by`, or into one group if it is undefined. `canOverlap` is true
 * if a document can be in several groups.
 */
export function groupByLevel(
  study: LoadedStudy,
  by?: string,
): { levels: LevelGroup[]; name?: string; canOverlap: boolean } {
  const { definitions } = study;
  const allDocuments = definitions.getAllDocuments();
  const answeredDocuments = definitions.getAnsweredDocuments();
  if (by === undefined)
    return {
      levels: [{ name: '', allDocuments: [...allDocuments], answeredDocuments: [...answeredDocuments] }],
      canOverlap: false,
    };
  assertColumnsStored(createEstimationContext(study), [by]);
  const covariate = findCovariate(by, definitions.getCorpus().covariates);
  assertCovariateValid(covariate);
  const { list, forEachBin }: Bins = createBins(covariate, allDocuments);
  const levels = list.map((bin): LevelGroup => ({ ...bin, allDocuments: [], answeredDocuments: [] }));
  for (const document of allDocuments) forEachBin(document, (bin) => levels[bin].allDocuments.push(document));
  for (const document of answeredDocuments) forEachBin(document, (bin) => levels[bin].answeredDocuments.push(document));
  const nonEmptyLevels = levels.filter((level) => level.allDocuments.length > 0);
  if (nonEmptyLevels.length > LIMITS.levelCount)
    throw new Refusal(
      t(
        '`{0}` has {1} levels; at most {2} can be compared. Merge the rare ones.',
        covariate.name,
        nonEmptyLevels.length,
        LIMITS.levelCount,
      ),
    );
  return { levels: nonEmptyLevels, name: covariate.name, canOverlap: covariate.type === 'tags' };
}
