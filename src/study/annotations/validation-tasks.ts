/** Samples validation tasks: word and topic intrusion (Chang et al. 2009), and a random sample for blind coding. */
import { t } from '@vscode/l10n';
import { findTopIndices, range } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import type { Validation } from '../../common/validation-tasks';
import { computeFingerprint } from '../../io/fingerprint';
import { createRandom, deriveSeed, shuffle, type Random } from '../../stats/random';
import { validationTaskCodec } from '../../storage/mapping/annotations';
import { LoadedStudy } from '../loaded-study';

type Task = Validation['tasks'][number];

const WORD_TASK_WORD_COUNT = 5;
const TOPIC_TASK_WORD_COUNT = 8;
/** An intruder word is one of this many top words of another topic. */
const INTRUDER_SOURCE_WORD_COUNT = 10;
/** It is drawn from this many of those words, the least probable in the topic under test. */
const INTRUDER_CANDIDATE_COUNT = 8;
/** Topic intrusion needs a document with three substantial topics. */
const MIN_THIRD_TOPIC_PROPORTION = 0.1;
const MIN_TOPIC_TASK_TOKENS = 15;
const TOPIC_TASKS_PER_TOPIC = 2;
const CODING_TASKS_PER_TOPIC = 8;
const MIN_CODING_TASK_COUNT = 100;
const MAX_CODING_TASK_COUNT = 400;

function shuffleWithIntruder(
  genuineChoices: string[],
  intruder: string,
  random: Random,
): Pick<Task, 'choices' | 'expectedAnswer'> {
  const choices = shuffle([...genuineChoices, intruder], random);
  return { choices, expectedAnswer: choices.indexOf(intruder) };
}

function sampleWordTasks({ groupedTopics, fit }: LoadedStudy, columns: number[], random: Random): Task[] {
  const { terms } = fit.corpus;
  const { topicTerms, topicCount } = groupedTopics.topics;
  const topTerms = columns.map((column) =>
    groupedTopics.ranker.getTopTerms(column, 'probability', INTRUDER_SOURCE_WORD_COUNT),
  );
  return columns.flatMap((column, codebookIndex) => {
    const otherTerms = [...new Set(topTerms.flat())].filter((term) => !topTerms[codebookIndex].includes(term));
    const [intruderIndex] = shuffle(
      findTopIndices(
        otherTerms.length,
        INTRUDER_CANDIDATE_COUNT,
        (i) => -topicTerms[otherTerms[i] * topicCount + column],
      ),
      random,
    );
    const topWords = topTerms[codebookIndex].slice(0, WORD_TASK_WORD_COUNT).map((term) => terms[term]);
    return intruderIndex === undefined
      ? []
      : { kind: 'word', codebookIndex, ...shuffleWithIntruder(topWords, terms[otherTerms[intruderIndex]], random) };
  });
}

function sampleTopicTasks(
  { groupedTopics, fit }: LoadedStudy,
  columns: number[],
  documents: number[],
  random: Random,
): Task[] {
  const items = groupedTopics.getItems();
  const wordLists = columns.map((column) =>
    groupedTopics.ranker
      .getTopTerms(column, 'probability', TOPIC_TASK_WORD_COUNT)
      .map((term) => fit.corpus.terms[term])
      .join(', '),
  );
  const tasks = [] as Task[];
  const taskCounts = columns.map(() => 0);
  for (const document of columns.length > 3 ? documents : []) {
    const mixture = items.getDocumentMixture(document);
    if (!mixture || items.countTokens(document) < MIN_TOPIC_TASK_TOKENS) continue;
    const topIndices = findTopIndices(columns.length, 3, (index) => mixture[columns[index]]);
    if (
      taskCounts[topIndices[0]] === TOPIC_TASKS_PER_TOPIC ||
      mixture[columns[topIndices[2]]] < MIN_THIRD_TOPIC_PROPORTION
    )
      continue;
    const absentIndices = range(columns.length).filter(
      (index) => mixture[columns[index]] < MIN_THIRD_TOPIC_PROPORTION / 4,
    );
    if (absentIndices.length === 0) continue;
    taskCounts[topIndices[0]]++;
    tasks.push({
      kind: 'topic',
      codebookIndex: topIndices[0],
      document,
      ...shuffleWithIntruder(
        topIndices.map((index) => wordLists[index]),
        wordLists[shuffle(absentIndices, random)[0]],
        random,
      ),
    });
  }
  return tasks;
}

export function sampleValidationTasks(study: LoadedStudy): Validation {
  const { groupedTopics } = study;
  const random = createRandom(deriveSeed(study.fit.options.seed, 2009));
  const columns = groupedTopics.getVisibleColumns();
  const summaries = groupedTopics.getSummaries();
  if (columns.length < 2)
    throw new Refusal(
      t(
        'Validation needs two topics or more that are visible, and this model has {0}. Show or ungroup topics, or fit more.',
        columns.length,
      ),
    );
  const hasTexts = study.fit.corpus.files[0].kind !== 'counts';
  const documents = shuffle(
    hasTexts ? [...study.definitions.getAnsweredDocuments()].filter((d) => study.sources.hasDocument(d)) : [],
    random,
  );
  const sampleSize = Math.min(
    Math.max(CODING_TASKS_PER_TOPIC * columns.length, MIN_CODING_TASK_COUNT),
    MAX_CODING_TASK_COUNT,
  );
  const codingTasks = documents.slice(0, sampleSize).map((document): Task => {
    // The index after the last topic stands for no topic, or a hidden one.
    const topicIndex = columns.indexOf(groupedTopics.getAssignment().primary[document]);
    const expectedAnswer = topicIndex < 0 ? columns.length : topicIndex;
    return { kind: 'coding', document, expectedAnswer, codebookIndex: expectedAnswer };
  });
  const tasks = [
    ...shuffle(sampleWordTasks(study, columns, random), random),
    ...shuffle(sampleTopicTasks(study, columns, documents.toReversed(), random), random),
    ...codingTasks,
  ];
  const codebook = columns
    .map((column) => summaries[column])
    .map(({ name, words, members }) => ({ name, words, members }));
  return {
    id: computeFingerprint(JSON.stringify([study.id, tasks.map(validationTaskCodec.encode)])),
    codebook,
    tasks,
    coders: [],
  };
}
