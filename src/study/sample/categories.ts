/** A category is what documents are counted under: a topic, a subtopic, or a code (a user-defined keyword rule). */
import { t } from '@vscode/l10n';
import { resolveNameIndex } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import { NO_TOPIC, type Category } from '../../common/topics';
import type { EstimationContext } from '../../effects/estimation-context';
import type { LoadedStudy } from '../loaded-study';
import { isAssigned } from './assignment';
import { createEstimationContext } from './estimation-context';

export function createCategoryPredicate(study: LoadedStudy, category: Category): (document: number) => boolean {
  if (category.code === undefined) {
    const assignment = study.groupedTopics.getAssignment();
    const column = category.topic === NO_TOPIC ? NO_TOPIC : study.groupedTopics.getColumn(category.topic);
    if (category.part !== undefined)
      return (document) => study.groupedTopics.getDocumentSubtopic(column, document) === category.part;
    return (document) => isAssigned(assignment, document, column);
  }
  const skippedReason = study.definitions.getSkippedCodes().get(category.code);
  if (skippedReason) throw new Refusal(skippedReason);
  const codes = [...study.definitions.getCodes()];
  const names = codes.map(([name]) => name);
  const [, { documentMask, problem }] =
    codes[resolveNameIndex(category.code, names, (hint) => t('There is no code “{0}”. {1}', category.code, hint))];
  if (problem) throw new Refusal(problem);
  return (document) => documentMask[document] === 1;
}

/** Returns a function that counts documents in each of `categories`. All topics are counted in a single pass. */
export function createCategoryCounter(
  study: LoadedStudy,
  categories: Category[],
): (documents: ArrayLike<number>) => number[] {
  const { groupedTopics } = study;
  const predicates = categories.map((category) => createCategoryPredicate(study, category));
  const { primary, secondary } = groupedTopics.getAssignment();
  return (documents) => {
    // Indexed by column + 1, so that `NO_TOPIC` is at index 0.
    const countByColumn = new Uint32Array(groupedTopics.members.length + 1);
    for (let i = 0; i < documents.length; i++) {
      countByColumn[primary[documents[i]] + 1]++;
      if (secondary[documents[i]] !== NO_TOPIC) countByColumn[secondary[documents[i]] + 1]++;
    }
    return categories.map(({ topic, part }, index) => {
      if (topic !== undefined && part === undefined)
        return countByColumn[topic === NO_TOPIC ? 0 : groupedTopics.getColumn(topic) + 1];
      let matchCount = 0;
      for (let i = 0; i < documents.length; i++) if (predicates[index](documents[i])) matchCount++;
      return matchCount;
    });
  };
}

/** An estimation context whose outcomes are the codes instead of the topics: 1 if a document matches, and else 0. */
export function createCodeEstimationContext(study: LoadedStudy): EstimationContext {
  const predicates = [...study.definitions.getCodes().keys()].map((code) => createCategoryPredicate(study, { code }));
  if (predicates.length === 0) throw new Refusal(t('There are no codes to compare. Define one under `codes`.'));
  const context = createEstimationContext(study);
  const answeredDocuments = study.definitions.getAnsweredDocuments();
  const columns = [...predicates.keys()];
  const values = new Float32Array(answeredDocuments.length * predicates.length).map((_, offset) =>
    Number(predicates[offset % predicates.length](answeredDocuments[Math.floor(offset / predicates.length)])),
  );
  return {
    ...context,
    modelledDocuments: answeredDocuments,
    includedDocuments: answeredDocuments,
    outcomes: { outcomeCount: predicates.length, values },
    countUnfittedDocuments: () => ({ ...context.countUnfittedDocuments(), outOfVocabularyCount: 0 }),
    groupedTopics: { columnByTopic: columns, getTopicId: (column) => Number(column), getVisibleColumns: () => columns },
  };
}

/** Every topic and subtopic, then every code. Hidden topics are included, so that hiding one changes no q value. */
export function listCategories({ groupedTopics, definitions }: LoadedStudy): Category[] {
  return [
    ...groupedTopics.members.flatMap(([topic], column) => [
      { topic },
      ...(groupedTopics.getSubtopics(column)?.subtopics ?? []).map((_, part) => ({ topic, part })),
    ]),
    ...[...definitions.getCodes().keys()].map((code) => ({ code })),
  ];
}
