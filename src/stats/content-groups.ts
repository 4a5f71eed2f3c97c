import { t } from '@vscode/l10n';
import { range } from '../common/collections';
import { LIMITS } from '../common/limits';
import { Refusal } from '../common/refusal';
import { createBasisCoder, listObservedLevels, planBasis } from './basis';
import type { Covariate } from './covariate';
import type { DocumentTermMatrix } from './document-term-matrix';

/** The cross-classification of the content covariates. A group is one observed combination of their levels. */
export interface ContentGroups {
  covariates: { name: string; levels: string[] }[];
  /** The total number of levels of all the covariates. */
  levelCount: number;
  /** Groups × covariates. Each entry is an index into the concatenated levels of all the covariates. */
  levels: number[][];
  /** Per modelled document, the index of its group. */
  documentGroups: Uint32Array;
}

/** Returns a function from a document to its level of each content covariate, indexed as in `ContentGroups.levels`. */
function createLevelCoder(
  contentCovariates: ContentGroups['covariates'],
  covariates: Covariate[],
): (document: number) => number[] {
  let offset = 0;
  const coders = contentCovariates.map(({ name, levels }) => {
    const getCode = createBasisCoder(
      { kind: 'levels', name, label: name, levels },
      covariates.find((covariate) => covariate.name === name),
    );
    const levelOffset = offset;
    offset += levels.length;
    return (document: number): number => levelOffset + Number(getCode(document));
  });
  return (document) => coders.map((getLevel) => getLevel(document));
}

/** @param covariates the content covariates, each with one value per modelled document */
export function planContentGroups(covariates: Covariate[]): ContentGroups {
  const contentCovariates = covariates.map((covariate) => {
    const basis = planBasis({ name: covariate.name, transform: 'factor' }, covariate);
    if (basis.kind === 'levels') return { name: covariate.name, levels: listObservedLevels(covariate) };
    throw new Refusal(
      t('`content` cannot be `{0}`, which holds tags. Choose a covariate with one value per document.', covariate.name),
    );
  });
  const documentKeys = range(covariates[0].values.length)
    .map(createLevelCoder(contentCovariates, covariates))
    .map((levels) => levels.map((level) => String(level).padStart(5)).join());
  const groupKeys = [...new Set(documentKeys)].sort();
  if (groupKeys.length > LIMITS.contentGroupCount) {
    throw new Refusal(
      t(
        'The content covariates make {0} groups; at most {1} can be fitted. Merge levels, or drop a covariate.',
        groupKeys.length,
        LIMITS.contentGroupCount,
      ),
    );
  }
  return {
    covariates: contentCovariates,
    levelCount: contentCovariates.flatMap(({ levels }) => levels).length,
    levels: groupKeys.map((key) => key.split(',').map(Number)),
    documentGroups: Uint32Array.from(documentKeys, (key) => groupKeys.indexOf(key)),
  };
}

/** Returns the group of each new document, or −1 if its combination of levels was not in the fit. */
export function assignContentGroups(content: ContentGroups, covariates: Covariate[], documentCount: number): number[] {
  return range(documentCount)
    .map(createLevelCoder(content.covariates, covariates))
    .map((documentLevels) =>
      content.levels.findIndex((levels) => levels.every((level, i) => level === documentLevels[i])),
    );
}

export function getContentGroupNames({ covariates, levels }: ContentGroups): string[] {
  const names = covariates.flatMap((covariate) => covariate.levels);
  return levels.map((groupLevels) => groupLevels.map((level) => names[level]).join(' × '));
}

/** Maps each term to column `group * termCount + term`, which matches the rows of φ in a model with content groups. */
export function expandCountsByGroup(
  counts: DocumentTermMatrix,
  documentGroups: ArrayLike<number> | undefined,
  groupCount: number,
): DocumentTermMatrix {
  if (!documentGroups) return counts;
  const terms = counts.terms.slice();
  for (let d = 0; d < documentGroups.length; d++) {
    for (let i = counts.offsets[d]; i < counts.offsets[d + 1]; i++) terms[i] += documentGroups[d] * counts.termCount;
  }
  return { ...counts, terms, termCount: groupCount * counts.termCount };
}
