import { range } from '../../common/collections';
import { createSubtaskProgress, type JobControl, type Run } from '../../common/progress';
import { DEFAULT_STABILITY_RUNS, SAME_TOPIC_SIMILARITY } from '../../config/defaults';
import { computeTopicProfiles, matchTopics } from '../../metrics/similarity';
import { getModelFamily } from '../../models/families';
import { fitModel, validateFit } from '../../models/fit-model';
import { createJobControl } from '../../parallel/job-control';
import { withKernelRuntime } from '../../parallel/kernel-runtime';
import { createCovariateDesign } from '../../stats/covariate-design';
import { deriveSeed } from '../../stats/random';
import { annotateStudy } from '../../study/annotations/apply-change';
import { createSideInformation } from '../../study/fitting/embed-corpus';
import type { LoadedStudy } from '../../study/loaded-study';
import type { Stability, StabilityRequest } from './schema';

/** Refits `runCount` times with other seeds, and returns for each topic the number of refits in which it recurs. */
async function countTopicRecurrences(
  study: LoadedStudy,
  runCount: number,
  { threads, progress }: JobControl,
): Promise<number[]> {
  const { corpus, options } = study.fit;
  const data = {
    counts: study.fit.getTopics().counts,
    sideInformation: createSideInformation(study.fit, study.fit.modelledDocuments.length),
    ...createCovariateDesign(study.fit.getFitCovariates(), study.fit.modelledDocuments, options),
  };
  // Spectral initialization is deterministic, so every refit would be identical.
  const init = options.init === 'spectral' ? getModelFamily(options.model).stochasticInitialization : options.init;
  const settings = { ...study.fit.getModelSettings(), init };
  validateFit(data, settings);
  const originalProfiles = computeTopicProfiles(study.fit.getTopics(), corpus.terms);
  const recurrenceCounts = originalProfiles.map(() => 0);
  await withKernelRuntime(threads, async (runtime) => {
    for (const runIndex of range(runCount)) {
      const seed = deriveSeed(options.seed, 1000 + runIndex);
      const { topicCount, topicTerms } = await fitModel(
        runtime,
        data,
        { ...settings, seed },
        createSubtaskProgress(progress, 'fitting', runIndex, runCount),
      );
      matchTopics(originalProfiles, computeTopicProfiles({ topicCount, topicTerms }, corpus.terms)).forEach(
        (match, topic) => {
          if (match && match.similarity >= SAME_TOPIC_SIMILARITY) recurrenceCounts[topic]++;
        },
      );
    }
  });
  return recurrenceCounts;
}

/** Also stores the result in the study's annotations. */
export async function measureStability(
  study: LoadedStudy,
  { runs: runCount = DEFAULT_STABILITY_RUNS }: StabilityRequest = {},
  run?: Run,
): Promise<Stability> {
  const recoveryCounts = await countTopicRecurrences(study, runCount, createJobControl(run));
  annotateStudy(study, { kind: 'stability', runCount, recoveryCounts });
  const topics = study.annotations.topics.map(({ customName, automaticName }, id) => ({
    topic: id + 1,
    name: customName ?? automaticName,
    returns: recoveryCounts[id],
  }));
  return { runs: runCount, topics };
}
