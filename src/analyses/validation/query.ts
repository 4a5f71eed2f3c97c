/** Measures the agreement of coders with the model, and with each other. */
import { sum } from '../../common/collections';
import type { TaskKind } from '../../common/validation-tasks';
import { computeDesignEffect, computeWilsonInterval, type BinomialCount } from '../../effects/binomial';
import { computeKrippendorffAlpha } from '../../metrics/agreement';
import type { LoadedStudy } from '../../study/loaded-study';
import type { ProportionEstimate, ValidationMeasures, ValidationResults } from './schema';

/** Several judgements of one task are not independent, so the interval allows for clustering by task. */
function estimateProportion(tasks: BinomialCount[]): ProportionEstimate | undefined {
  const total = { hits: sum(tasks.map(({ hits }) => hits)), size: sum(tasks.map(({ size }) => size)) };
  // If all judgements are equal, the design effect cannot be estimated, and each task counts as one observation.
  const designEffect =
    tasks.length > 1 && total.hits % total.size === 0 ? total.size / tasks.length : computeDesignEffect(tasks);
  return total.size > 0
    ? { ...total, estimate: total.hits / total.size, ...computeWilsonInterval(total, designEffect) }
    : undefined;
}

export function computeValidationResults({ annotations, groupedTopics }: LoadedStudy): ValidationResults | null {
  if (!annotations.validation) return null;
  const { codebook, tasks, coders } = annotations.validation;
  const summaries = groupedTopics.getSummaries();
  const answeredTasks = tasks
    .map((task, taskIndex) => ({ ...task, responses: coders.flatMap(({ answers }) => answers[taskIndex] ?? []) }))
    .filter(({ responses }) => responses.length > 0);
  const getTasks = (kind: TaskKind): typeof answeredTasks => answeredTasks.filter((task) => task.kind === kind);
  // `topicIndex` is an index into the codebook. Without it, the measures are over all topics.
  const computeMeasures = (topicIndex?: number): ValidationMeasures => {
    const estimatePrecision = (kind: TaskKind): ProportionEstimate | undefined =>
      estimateProportion(
        getTasks(kind)
          .filter(({ codebookIndex }) => (topicIndex ?? codebookIndex) === codebookIndex)
          .map(({ responses, expectedAnswer }) => ({
            hits: responses.filter((answer) => answer === expectedAnswer).length,
            size: responses.length,
          })),
      );
    const recallCounts = getTasks('coding').map(({ responses, expectedAnswer }) => {
      const size = responses.filter((answer) => answer === topicIndex).length;
      return { size, hits: expectedAnswer === topicIndex ? size : 0 };
    });
    return {
      word: estimatePrecision('word'),
      topic: estimatePrecision('topic'),
      coding: estimatePrecision('coding'),
      recall: estimateProportion(recallCounts.filter(({ size }) => size > 0)),
      agreement: computeKrippendorffAlpha(
        getTasks('coding').map(({ responses }) =>
          responses.map((answer) => (topicIndex === undefined ? answer : Number(answer === topicIndex))),
        ),
      ),
    };
  };
  return {
    coders: coders
      .map(({ name, answers }) => ({ name, answered: answers.filter((answer) => answer !== null).length }))
      .filter(({ answered }) => answered > 0),
    tasks: { word: getTasks('word').length, topic: getTasks('topic').length, coding: getTasks('coding').length },
    topics: codebook.map(({ name, members }, topicIndex) => {
      const current = summaries.find((summary) => summary.members.join() === members.join());
      return { id: current?.id, name: current?.name ?? name, ...computeMeasures(topicIndex) };
    }),
    overall: computeMeasures(),
  };
}
