import { Matrix } from 'ml-matrix';
import { range } from '../../common/collections';
import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { getPaddedStride } from '../../parallel/row-layout';
import { getDocumentCount } from '../../stats/document-term-matrix';
import { selectTopicTermRows, type InferenceInput, type ModelFamily } from '../model-family';
import { permuteColumns, type StmParameters, type TopicModel } from '../topic-model';
import { fitStm } from './fit';
import { DocumentPosteriors } from './posteriors';
import { fillPriorMeans } from './prevalence';

const INFERENCE_TOLERANCE = 1e-4;

function loadPosteriors(
  runtime: KernelRuntime,
  model: TopicModel<StmParameters>,
  documents: InferenceInput,
  sigma: Float64Array,
): DocumentPosteriors {
  const [counts, rows] = selectTopicTermRows(model, documents);
  const posteriors = new DocumentPosteriors(runtime, counts, model.topicCount, documents.clusterPriorWeights);
  const { topicTerms, priorMeans, modes, stride } = posteriors.kernelArguments.fields;
  rows.forEach((row, index) => topicTerms.set(row, index * stride));
  posteriors.setCovariance(sigma);
  const emptyDesign = {
    columnCount: 0,
    offsets: new Uint32Array(counts.offsets.length),
    columns: new Uint32Array(),
    values: new Float64Array(),
  };
  fillPriorMeans(
    priorMeans,
    stride,
    documents.design ?? emptyDesign,
    model.parameters.gamma,
    model.parameters.meanPrior,
  );
  modes.set(priorMeans);
  return posteriors;
}

export const STM_FAMILY: ModelFamily<StmParameters> = {
  objective: 'bound',
  hasDispersion: true,
  stochasticInitialization: 'lda',
  fitModel: fitStm,

  estimateMemory({ counts, content }, topicCount) {
    const stride = getPaddedStride(topicCount);
    const rowCount = counts.termCount * (content?.levels.length ?? 1);
    return {
      kernelBytes: 16 * counts.terms.length + stride * (12 * getDocumentCount(counts) + 8 * rowCount + 600 * stride),
      topicTermCopyCount: 4,
    };
  },

  async inferMixtures(runtime, model, documents) {
    const { parameters, topicCount } = model;
    const { counts, design } = documents;
    const inferWithCovariance = (sigma: Float64Array): Promise<Float32Array> =>
      runtime.arena.runInScope(async () => {
        const posteriors = loadPosteriors(runtime, model, documents, sigma);
        await posteriors.runEStep(INFERENCE_TOLERANCE, 0);
        return posteriors.getMixtures();
      });
    // Documents without covariates use `marginalSigma`, which includes the variance that covariates would explain.
    const documentsWithoutCovariates = range(getDocumentCount(counts)).filter(
      (d) => design?.offsets[d] === design?.offsets[d + 1],
    );
    if (documentsWithoutCovariates.length === getDocumentCount(counts))
      return inferWithCovariance(parameters.marginalSigma);
    const mixtures = await inferWithCovariance(parameters.sigma);
    const marginalMixtures =
      documentsWithoutCovariates.length > 0 ? await inferWithCovariance(parameters.marginalSigma) : mixtures;
    for (const d of documentsWithoutCovariates)
      mixtures.set(marginalMixtures.subarray(d * topicCount, (d + 1) * topicCount), d * topicCount);
    return mixtures;
  },

  /** η is relative to the last topic, so reordering topics is a linear transform of η, and therefore of Γ and Σ. */
  reorderParameters(parameters, order) {
    const { gamma, sigma, meanPrior, marginalSigma, groupTopicTerms, kappa } = parameters;
    const size = order.length - 1;
    const transform = Matrix.zeros(size, size).apply(function (this: Matrix, from, to) {
      this.set(from, to, Number(order[to] === from) - Number(order[size] === from));
    });
    const transformRows = (values: Float64Array): Matrix =>
      Matrix.from1DArray(values.length / size, size, values).mmul(transform);
    const toFloat64Array = (matrix: Matrix): Float64Array => Float64Array.from(matrix.to1DArray());
    const transformCovariance = (covariance: Float64Array): Float64Array => {
      const transformed = transform.transpose().mmul(transformRows(covariance));
      return toFloat64Array(transformed.add(transformed.transpose()).div(2));
    };
    return {
      ...parameters,
      gamma: toFloat64Array(transformRows(gamma)),
      meanPrior: toFloat64Array(transformRows(meanPrior)),
      sigma: transformCovariance(sigma),
      marginalSigma: transformCovariance(marginalSigma),
      groupTopicTerms: groupTopicTerms && permuteColumns(groupTopicTerms, order),
      kappa: kappa && { ...kappa, topic: kappa.topic.map((topic) => order.indexOf(topic)) },
    };
  },

  hasValidDimensions: (
    { parameters: { sigma, marginalSigma, meanPrior, gamma, groupTopicTerms }, topicCount, topicTerms },
    designColumnCount,
    contentGroupCount,
  ) =>
    [sigma, marginalSigma].every((covariance) => covariance?.length === (topicCount - 1) ** 2) &&
    meanPrior.length === topicCount - 1 &&
    gamma.length === designColumnCount * (topicCount - 1) &&
    (groupTopicTerms?.length ?? 0) === contentGroupCount * topicTerms.length,
};
