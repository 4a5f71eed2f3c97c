/** The Structural Topic Model (Roberts, Stewart and Airoldi 2016) by variational EM. CTM and SAGE are special cases. */
import { createSubtaskProgress, type Progress } from '../../common/progress';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { expandCountsByGroup } from '../../stats/content-groups';
import type { DesignMatrix } from '../../stats/design-matrix';
import { computeClusterPriorWeights } from '../cluster-prior';
import type { FitData, Initialization, ModelSettings } from '../model-family';
import { getFinalObjective, type StmParameters, type TopicModel } from '../topic-model';
import { computeMarginalPrior, updateCovariance } from './covariance';
import { DocumentPosteriors } from './posteriors';
import { fillPriorMeans, PrevalenceRegression } from './prevalence';
import { WordModel } from './word-model';

const INITIAL_VARIANCE = 20;
const MIN_ITERATIONS = 4;
const CONVERGENCE_WINDOW = 6;
const MAX_ITERATIONS = 500;
/** EM has converged when the relative gain in the bound is below this. */
const CONVERGENCE_TOLERANCE = 1e-5;
/** Below this relative gain, topics initialized by LDA are only being refined. Momentum harms topics still forming. */
const MOMENTUM_START_GAIN = 3e-4;
/** Loose, because the next EM iteration moves every mode again. */
const NEWTON_TOLERANCE = 0.1;

/** ν dominates the cost of an E-step and only its mean is needed, so it is sampled: more where it is cheap. */
const getCovarianceSampleSize = (topicCount: number): number => Math.max(50_000 / topicCount, 12 * topicCount);

/** The approximate bound is not monotonic, so a decrease ends the fit only if it stalls over `CONVERGENCE_WINDOW`. */
function hasConverged(bounds: number[]): boolean {
  const last = bounds.length - 1;
  const computeMeanGain = (iterationCount: number): number =>
    (bounds[last] - bounds[last - iterationCount]) / Math.abs(bounds[last]) / iterationCount;
  if (last < MIN_ITERATIONS - 1 || computeMeanGain(1) >= CONVERGENCE_TOLERANCE) return false;
  return (
    (computeMeanGain(1) >= 0 && computeMeanGain(2) >= 0) ||
    (last >= 2 * CONVERGENCE_WINDOW && !(computeMeanGain(CONVERGENCE_WINDOW) >= CONVERGENCE_TOLERANCE))
  );
}

/** The bound's relative gain decays about geometrically, so its logarithm measures progress. */
function estimateProgress(iteration: number, gain: number): number {
  return Math.max(
    iteration / MAX_ITERATIONS,
    Math.min(Math.max(Math.log(1e-2 / gain) / Math.log(1e-2 / CONVERGENCE_TOLERANCE), 0) ** 2, 1) || 0,
  );
}

async function runEm(
  posteriors: DocumentPosteriors,
  wordModel: WordModel,
  design: DesignMatrix,
  { topics: topicCount, iterations, model: kind, shrinkage = 0 }: ModelSettings,
  progress: Progress,
): Promise<TopicModel<StmParameters>> {
  const size = topicCount - 1;
  const { fields } = posteriors.kernelArguments;
  const regression = new PrevalenceRegression(design);
  let sigma: Float64Array = new Float64Array(size * size).map((_, offset) =>
    offset % (size + 1) === 0 ? INITIAL_VARIANCE : 0,
  );
  let gamma: Float64Array = new Float64Array(design.columnCount * size);

  const samplingInterval = Math.floor((design.offsets.length - 1) / getCovarianceSampleSize(topicCount)) || 1;
  const computeBound = async (interval: number): Promise<number> =>
    (await posteriors.runEStep(NEWTON_TOLERANCE, interval)) - posteriors.computeClusterPriorBound();

  const trace: TopicModel['trace'] = [];
  let converged: boolean;
  let usesMomentum = false;
  for (let iteration = 1; ; iteration++) {
    posteriors.setCovariance(sigma);
    const bound = await computeBound(samplingInterval);
    const gain = trace.length > 0 ? (bound - getFinalObjective({ trace })) / Math.abs(bound) : Infinity;
    trace.push({ iteration, value: bound });
    converged = hasConverged(trace.map(({ value }) => value));
    // Ending after an E-step makes θ exactly what the stored parameters infer.
    if (iterations ? iteration === iterations : converged || iteration === MAX_ITERATIONS) break;
    progress('fitting', iterations ? iteration / iterations : estimateProgress(iteration, gain));

    usesMomentum ||= posteriors.clusterPriorWeights !== undefined && gain < MOMENTUM_START_GAIN;
    await wordModel.runMStep(usesMomentum, () => {
      gamma = regression.fitCoefficients(fields.modes, size, fields.stride);
      fillPriorMeans(fields.priorMeans, fields.stride, design, gamma, new Float64Array(size));
    });
    sigma = updateCovariance(await posteriors.computeScatterMatrix(), design.offsets.length - 1, shrinkage);
  }
  // Computes the final bound exactly, and subtracts its sampling error from the whole trace.
  const samplingError = samplingInterval > 1 ? getFinalObjective({ trace }) - (await computeBound(1)) : 0;
  for (const point of trace) point.value -= samplingError;

  const { topicTerms, ...contentParameters } = wordModel.getEstimates();
  const parameters = {
    family: 'stm' as const,
    gamma,
    sigma,
    ...computeMarginalPrior(design, gamma, sigma),
    ...contentParameters,
  };
  return {
    kind,
    topicCount,
    topicTerms,
    mixtures: posteriors.getMixtures(),
    parameters,
    iterationCount: trace.length,
    converged,
    trace,
  };
}

/** Fits from each initialization, and returns the fit with the highest bound. */
export async function fitStm(
  runtime: KernelRuntime,
  { counts, design, content }: FitData,
  settings: ModelSettings,
  initializations: Initialization[],
  progress: Progress,
): Promise<TopicModel<StmParameters>> {
  const groupedCounts = expandCountsByGroup(counts, content?.documentGroups, content?.levels.length ?? 1);
  const isSparse = settings.model === 'sage' || content !== undefined;
  let best: TopicModel<StmParameters> | undefined;
  for (const [index, { computeInitialTopics, pseudoCounts }] of initializations.entries()) {
    const { topicTerms, clusterPrior } = await computeInitialTopics();
    const clusterPriorWeights = clusterPrior && computeClusterPriorWeights(clusterPrior, counts, clusterPrior.clusters);
    const model = await runtime.arena.runInScope(() => {
      const posteriors = new DocumentPosteriors(runtime, groupedCounts, settings.topics, clusterPriorWeights);
      const wordModel = new WordModel(runtime, posteriors, [counts, groupedCounts], {
        isSparse,
        content,
        pseudoCounts,
      });
      wordModel.initializeTopicTerms(topicTerms);
      return runEm(
        posteriors,
        wordModel,
        design,
        settings,
        createSubtaskProgress(progress, 'fitting', index, initializations.length),
      );
    });
    if (!best || getFinalObjective(model) > getFinalObjective(best)) best = { ...model, clusterPrior };
  }
  return best as TopicModel<StmParameters>;
}
