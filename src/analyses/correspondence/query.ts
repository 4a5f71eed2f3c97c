import { t } from '@vscode/l10n';
import { findTopIndices, sum } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import { MIN_REPORTED_LEVEL_SIZE } from '../../config/defaults';
import { computeCorrespondenceAnalysis } from '../../metrics/word-statistics';
import type { LoadedStudy } from '../../study/loaded-study';
import { groupDocuments, tallyTerms, type WordsQuery } from '../../study/sample/word-groups';
import type { WordCorrespondence } from './schema';

/** The plotted terms are those with the largest χ² among this number of terms of highest document frequency. */
const CANDIDATE_TERM_COUNT = 150;
const PLOTTED_TERM_COUNT = 50;

/** Correspondence analysis of the terms × groups table of document frequencies. */
export async function computeWordCorrespondence(study: LoadedStudy, query: WordsQuery): Promise<WordCorrespondence> {
  const { counts, terms } = study.fit.corpus;
  const grouping = await groupDocuments(study, query);
  const largeGroups = grouping.groups.filter(({ documentCount }) => documentCount >= MIN_REPORTED_LEVEL_SIZE);
  const groupFrequencies = largeGroups.map(({ members }) => tallyTerms(counts, members, true));
  const getTermRow = (term: number): number[] => groupFrequencies.map((frequencies) => frequencies[term]);
  const candidateTerms = findTopIndices(
    terms.length,
    CANDIDATE_TERM_COUNT,
    (term) => sum(getTermRow(term)) || -Infinity,
  );
  const groupTotals = groupFrequencies.map((frequencies) => sum(candidateTerms.map((term) => frequencies[term])));
  const grandTotal = sum(groupTotals);
  const computeChiSquare = (row: number[]): number => {
    const rowTotal = sum(row);
    return sum(
      row.map((observed, group) => {
        const expected = (rowTotal * groupTotals[group]) / grandTotal;
        return (observed - expected) ** 2 / expected || 0;
      }),
    );
  };
  const plottedTerms = findTopIndices(candidateTerms.length, PLOTTED_TERM_COUNT, (index) =>
    computeChiSquare(getTermRow(candidateTerms[index])),
  ).map((index) => candidateTerms[index]);
  const plottedGroups = [...largeGroups.keys()].filter((group) =>
    plottedTerms.some((term) => groupFrequencies[group][term] > 0),
  );
  if (Math.min(plottedGroups.length, plottedTerms.length) < 3)
    throw new Refusal(
      t(
        'A correspondence analysis needs three groups of five documents or more, and three words; got {0} groups and {1} words. Choose another variable, or use the Distinctive view for two groups.',
        plottedGroups.length,
        plottedTerms.length,
      ),
    );
  const { rows, columns, inertia } = computeCorrespondenceAnalysis(
    plottedTerms.map((term) => plottedGroups.map((group) => groupFrequencies[group][term])),
  );
  return {
    by: grouping.by,
    inertia,
    words: rows.map(([x, y], i) => ({
      term: terms[plottedTerms[i]],
      documentFrequency: sum(getTermRow(plottedTerms[i])),
      x,
      y,
    })),
    groups: columns.map(([x, y], i) => {
      const { members, ...group } = largeGroups[plottedGroups[i]];
      return { ...group, x, y };
    }),
  };
}
