import { formatInteger } from '../../common/formatting';
import type { LoadedStudy } from '../../study/loaded-study';
import { defineCommand } from '../analysis';
import { formatPercentCell } from '../terminal-format';
import { listTopics, listTopicWords } from './query';
import { wordsRequestSchema, type TopicWords } from './schema';

export function formatTopicsTable(topics: TopicWords[]): string[][] {
  const rows = topics.flatMap(({ topic, members, share, answerShare, name, named, words, hidden, parts = [] }) => [
    [
      members.join('+'),
      formatPercentCell(answerShare ?? share),
      `${named ? `${name}: ` : ''}${words.join(', ')}${hidden ? ' (hidden)' : ''}`,
    ],
    ...parts.map((subtopic, index) => [
      `${topic}.${index + 1}`,
      '',
      `  ${subtopic.name}: ${subtopic.words.join(', ')}`,
    ]),
  ]);
  return [['Topic', topics[0].answerShare === undefined ? 'Share' : 'Answers', 'Words'], ...rows];
}

function describeShares({ sample, fit }: LoadedStudy): string {
  const { weights } = sample.surveyDesign;
  const weighting = weights ? `, weighted by ${weights}` : '';
  return fit.isTabular()
    ? `Percent of ${formatInteger(sample.answeredDocuments.length)} answers${weighting}. An answer can count for two topics, or for none.`
    : `Mean percent of a document’s words, in ${formatInteger(sample.analyzedDocuments.length)} documents${weighting}.`;
}

export const topicsCommand = defineCommand({
  name: 'topics',
  description: 'print a saved model’s topics',
  flags: wordsRequestSchema,
  execute({ study, flags }) {
    const topics = flags.json ? listTopics(study, flags) : listTopicWords(study, flags);
    return { result: topics, formatText: () => ({ table: formatTopicsTable(topics), note: describeShares(study) }) };
  },
});
