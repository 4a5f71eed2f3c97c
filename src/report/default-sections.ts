/** Selects the sections of a report for which none are configured, and explains the selection. */
import { t } from '@vscode/l10n';
import { rankCovariatesByAssociation } from '../analyses/variables/query';
import { formatQuotedList } from '../common/captions';
import { joinSentences } from '../common/formatting';
import type { Section } from '../config/options-schema';
import type { CovariateSummary } from '../corpus/covariates/summaries';
import { getVariableLabel } from '../rendering/format';
import { getFittedCovariateNames } from '../stats/covariate-design';
import type { LoadedStudy } from '../study/loaded-study';
import type { Overview } from '../study/overview';

const ASSOCIATED_VARIABLE_COUNT = 3;
/** A counts table with more levels is unreadable. */
const MAX_TABLE_LEVEL_COUNT = 13;
/** Age, sex and date, which a survey report includes regardless of their association with the topics. */
const STANDARD_VARIABLE_PREDICATES: ((variable: CovariateSummary) => boolean)[] = [
  ({ name }) => /(?:^|[\W_])age(?:$|[\W_])|年代|年齢/i.test(name),
  ({ name }) => /(?:^|[\W_])(?:sex|gender)(?:$|[\W_])|性別/i.test(name),
  ({ type }) => type === 'date',
];

/** @param designVariables the names of the cluster and weight variables, which are never compared */
export function selectDefaultSections(
  study: LoadedStudy,
  overview: Overview,
  designVariables: (string | undefined)[],
): { introduction: Section[]; findings: Section[][]; tables: Section[]; selectionNote?: string } {
  const { isTabular } = overview;
  const fitCovariates = getFittedCovariateNames(study.fit);
  const candidates = rankCovariatesByAssociation(study).filter(({ name }) => !designVariables.includes(name));
  const ratings = isTabular ? candidates.filter(({ outcome }) => outcome === 'score') : [];
  const associatedVariables =
    fitCovariates.length > 0
      ? []
      : candidates.filter((variable) => !ratings.includes(variable)).slice(0, ASSOCIATED_VARIABLE_COUNT);
  const standardVariables = STANDARD_VARIABLE_PREDICATES.flatMap((predicate) =>
    !isTabular || fitCovariates.length > 0 || associatedVariables.some(predicate)
      ? []
      : (candidates.find(predicate) ?? []),
  );
  const outcome =
    fitCovariates.length > 0 ? undefined : (ratings.find(({ type }) => type === 'number') ?? ratings.at(0));
  const createContrastSections = (by: string): Section[] =>
    (['differences', 'shares', 'allTopics'] as const).map((show) => ({ show, by }));
  const createComparisonSections = ({ name }: CovariateSummary): Section[] =>
    isTabular ? [{ show: 'counts', by: name }] : createContrastSections(name);
  const tabulatedVariables = [...associatedVariables, ...standardVariables].filter(
    ({ type, distinct }) => isTabular && (distinct <= MAX_TABLE_LEVEL_COUNT || type === 'number' || type === 'date'),
  );
  const formatVariableList = (names: string[]): string =>
    formatQuotedList(names.map((name) => getVariableLabel(overview, name)));
  return {
    introduction: [{ show: isTabular ? 'counts' : 'topics' }],
    findings: [
      ...fitCovariates.map(createContrastSections),
      ...(fitCovariates.length > 0 ? [[{ show: 'regression' as const }]] : []),
      ...(outcome ? [[{ show: 'outcome' as const, of: outcome.name }]] : []),
      ...[...associatedVariables, ...standardVariables].map(createComparisonSections),
    ],
    tables: tabulatedVariables.map(({ name }) => ({ show: 'countsTable', by: name })),
    selectionNote:
      joinSentences(
        fitCovariates.length > 0 &&
          t('These are the variables that the model was fitted with: {0}.', formatVariableList(fitCovariates)),
        outcome && t('Of the ratings, {0} is set against the topics.', formatVariableList([outcome.name])),
        associatedVariables.length > 0 &&
          t(
            'Of {0} variables, these were picked as the ones by which the topics differ most: {1}. Their tests do not allow for that search.',
            candidates.length,
            formatVariableList(associatedVariables.map(({ name }) => name)),
          ),
        standardVariables.length > 0 &&
          t(
            'These are shown whatever they hold, as age, sex or date: {0}.',
            formatVariableList(standardVariables.map(({ name }) => name)),
          ),
      ) || undefined,
  };
}
