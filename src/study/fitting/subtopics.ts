/** Fits subtopics: an LDA model of the documents that are assigned to one topic. */
import { t } from '@vscode/l10n';
import { argmax, range } from '../../common/collections';
import type { JobControl } from '../../common/progress';
import { ignoreRefusal, Refusal } from '../../common/refusal';
import { MAX_SUBTOPIC_COUNT } from '../../common/topics';
import { RELATED_TOPIC_SIMILARITY } from '../../config/defaults';
import { getProjectionDimension } from '../../embeddings/embed-texts';
import { computeTopicProfiles, matchTopics } from '../../metrics/similarity';
import { computeTopicTotals, createTopicMatrices } from '../../metrics/topic-matrices';
import { WordRanker } from '../../metrics/word-ranker';
import { chooseTopicCount } from '../../models/clustering/topic-count';
import { reorderTopics } from '../../models/families';
import { fitModel, validateFit } from '../../models/fit-model';
import { getDocumentMixture } from '../../models/topic-model';
import { withKernelRuntime } from '../../parallel/kernel-runtime';
import { createCovariateDesign } from '../../stats/covariate-design';
import {
  computeDocumentFrequencies,
  computeDocumentLengths,
  remapTerms,
  selectDocuments,
} from '../../stats/document-term-matrix';
import type { Annotations, Subtopics } from '../../storage/annotation-types';
import { generateTopicNames, listSubtopicNames } from '../annotations/names';
import type { LoadedStudy } from '../loaded-study';
import { createCategoryPredicate } from '../sample/categories';

const MIN_DOCUMENT_COUNT = 10;
const MAX_DEFAULT_SUBTOPIC_COUNT = 6;
/** A term in a larger fraction of the topic's documents distinguishes no subtopic, and is dropped. */
const MAX_DOCUMENT_FRACTION = 0.6;
const PROFILE_WORD_COUNT = 30;
const SUMMARY_WORD_COUNT = 10;

/**
 * Fits subtopics of `topic`, ordered by decreasing prevalence. It does not modify `study`.
 *
 * @param subtopicCount if undefined, it is chosen by clustering
 * @param previous the subtopics whose custom names the matching new ones inherit; by default, the topic's current ones
 */
export async function fitSubtopics(
  study: LoadedStudy,
  topic: number,
  subtopicCount: number | undefined,
  control: JobControl,
  previous = study.groupedTopics.getSubtopics(study.groupedTopics.getColumn(topic)),
): Promise<Subtopics> {
  const { corpus, options, embeddings } = study.fit;
  const isInTopic = createCategoryPredicate(study, { topic });
  const candidateRows = range(study.fit.modelledDocuments.length).filter((row) =>
    isInTopic(study.fit.modelledDocuments[row]),
  );
  const candidateCounts = selectDocuments(study.fit.getTopics().counts, candidateRows);
  const documentFrequencies = computeDocumentFrequencies(candidateCounts);
  const retainedTerms = range(candidateCounts.termCount).filter(
    (term) =>
      documentFrequencies[term] >= 2 && documentFrequencies[term] <= MAX_DOCUMENT_FRACTION * candidateRows.length,
  );
  const termMap = new Int32Array(candidateCounts.termCount).fill(-1);
  retainedTerms.forEach((term, index) => (termMap[term] = index));
  const prunedCounts = remapTerms(candidateCounts, termMap, retainedTerms.length);
  const lengths = computeDocumentLengths(prunedCounts);
  const nonEmptyIndices = range(candidateRows.length).filter((index) => lengths[index] > 0);
  if (nonEmptyIndices.length < MIN_DOCUMENT_COUNT)
    throw new Refusal(
      t(
        'Cannot fit subtopics of topic {0}: it has too few documents with usable terms ({1}), and at least {2} are required. Choose a larger topic.',
        topic + 1,
        nonEmptyIndices.length,
        MIN_DOCUMENT_COUNT,
      ),
    );

  const counts = selectDocuments(prunedCounts, nonEmptyIndices);
  const rows = nonEmptyIndices.map((index) => candidateRows[index]);
  const dimension = embeddings ? getProjectionDimension(embeddings) : 0;
  const vectors =
    embeddings &&
    new Int16Array(rows.length * dimension).map(
      (_, offset) => embeddings.vectors[rows[Math.floor(offset / dimension)] * dimension + (offset % dimension)],
    );
  const data = { counts, sideInformation: { vectors }, ...createCovariateDesign([], Uint32Array.from(rows), {}) };
  const unorderedModel = await withKernelRuntime(control.threads, async (runtime) => {
    const requestedCount =
      subtopicCount ?? Math.min(await chooseTopicCount(runtime, counts), MAX_DEFAULT_SUBTOPIC_COUNT);
    const topics = Math.min(requestedCount, MAX_SUBTOPIC_COUNT);
    const settings = { model: 'lda' as const, topics, seed: options.seed, anchorShare: 0 };
    validateFit(data, settings);
    return fitModel(runtime, data, settings, control.progress);
  });
  const prevalences = computeTopicTotals({ mixtures: unorderedModel.mixtures, topicCount: unorderedModel.topicCount });
  const model = reorderTopics(
    unorderedModel,
    range(unorderedModel.topicCount).sort((a, b) => prevalences[b] - prevalences[a]),
  );
  const topics = createTopicMatrices(model, counts);
  const vocabulary = {
    terms: retainedTerms.map((term) => corpus.terms[term]),
    keys: retainedTerms.map((term) => corpus.keys[term]),
  };
  const names = generateTopicNames(topics, vocabulary);
  const ranker = new WordRanker(topics);
  const profiles = computeTopicProfiles(topics, vocabulary.terms).map((profile) =>
    profile.slice(0, PROFILE_WORD_COUNT),
  );
  const matches = previous
    ? matchTopics(
        profiles,
        previous.subtopics.map(({ profile }) => profile),
      )
    : [];
  // One character for each document of the registry: its subtopic as a base-36 digit, or "." for none.
  const assignments = new Array<string>(corpus.registry.file.length).fill('.');
  for (const [index, row] of rows.entries())
    assignments[study.fit.modelledDocuments[row]] = argmax(getDocumentMixture(model, index)).toString(36);
  return {
    members: study.groupedTopics.members[study.groupedTopics.getColumn(topic)],
    assignments: assignments.join(''),
    subtopics: names.map((automaticName, subtopic) => ({
      automaticName,
      customName:
        (matches.at(subtopic)?.similarity ?? 0) >= RELATED_TOPIC_SIMILARITY
          ? previous?.subtopics[matches[subtopic]?.topic ?? 0].customName
          : undefined,
      words: ranker.getUsedTerms(subtopic, 'relevance', SUMMARY_WORD_COUNT).map((term) => vocabulary.terms[term]),
      profile: profiles[subtopic],
    })),
  };
}

/**
 * Fits subtopics in `study` for each topic that had them in the previous fit. A custom name that matches no new
 * subtopic is added to `unmatchedNames`.
 *
 * @param findSuccessor maps a topic id of the previous fit to its id in `study`, or to −1
 */
export async function refitSubtopics(
  study: LoadedStudy,
  previous: Subtopics[],
  findSuccessor: (topic: number) => number,
  control: JobControl,
): Promise<Annotations> {
  const { annotations } = study;
  const subtopics: Subtopics[] = [];
  for (const previousEntry of previous) {
    const members = previousEntry.members
      .map(findSuccessor)
      .filter((topic) => topic >= 0)
      .sort((a, b) => a - b);
    if (members.length === 0) continue;
    // An entry is refitted on its own members, which may have been grouped or ungrouped since it was fitted.
    const isShownAsFitted = study.groupedTopics.members.some((shown) => shown.join() === members.join());
    if (!isShownAsFitted) study.setAnnotations({ ...annotations, groups: members.length > 1 ? [{ members }] : [] });
    const subtopicCount = previousEntry.subtopics.length;
    const entry = await fitSubtopics(study, members[0], subtopicCount, control, previousEntry).catch(ignoreRefusal);
    if (entry) subtopics.push(entry);
    study.setAnnotations(annotations);
  }
  const retainedNames = subtopics.flatMap(listSubtopicNames);
  const unmatchedNames = previous.flatMap(listSubtopicNames).filter((name) => !retainedNames.includes(name));
  return { ...annotations, subtopics, unmatchedNames: [...annotations.unmatchedNames, ...unmatchedNames] };
}
