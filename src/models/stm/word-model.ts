import type { KernelRuntime } from '../../parallel/kernel-runtime';
import { copyRows } from '../../parallel/row-layout';
import type { ContentGroups } from '../../stats/content-groups';
import { computeTermFrequencies, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { PseudoCount } from '../model-family';
import { TermPass } from '../term-pass';
import { normalizeColumns, type StmParameters, type TopicModel } from '../topic-model';
import { MIN_TERM_PROBABILITY, type DocumentPosteriors } from './posteriors';
import { SageWordModel } from './sage-word-model';

export interface WordModelSettings {
  /** Uses SAGE's sparse deviations instead of an unconstrained φ. Required with content covariates. */
  isSparse: boolean;
  content?: ContentGroups;
  pseudoCounts?: PseudoCount[];
}

/** The maximum fraction of its last change by which φ is extrapolated. */
const MAX_MOMENTUM = 0.8;

/** The M-step for φ. */
export class WordModel {
  private readonly termPass: TermPass;
  private readonly frequencies: Float64Array;
  private readonly groupCount: number;
  private sageModel?: SageWordModel;
  /** The φ of the previous M-step, before momentum was applied. */
  private previousTopicTerms?: Float32Array;
  private momentumStepCount = 0;

  constructor(
    runtime: KernelRuntime,
    private readonly posteriors: DocumentPosteriors,
    [counts, groupedCounts]: [DocumentTermMatrix, DocumentTermMatrix],
    private readonly settings: WordModelSettings,
  ) {
    this.frequencies = computeTermFrequencies(counts);
    this.groupCount = settings.content?.levels.length ?? 1;
    this.termPass = new TermPass(runtime, groupedCounts, posteriors.kernelArguments.fields);
  }

  /** @param topicTerms the initial φ of every group, terms × topics */
  initializeTopicTerms(topicTerms: Float32Array): void {
    const { topicCount, stride, kernelArguments } = this.posteriors;
    const floored = topicTerms.map((probability) => Math.max(probability, MIN_TERM_PROBABILITY));
    for (let group = 0; group < this.groupCount; group++) {
      copyRows(
        floored,
        topicCount,
        kernelArguments.fields.topicTerms.subarray(group * this.frequencies.length * stride),
        stride,
      );
    }
    if (this.settings.isSparse) this.sageModel = new SageWordModel(this.frequencies, topicCount, this.settings.content);
  }

  /**
   * @param usesMomentum whether to extrapolate φ along its last change
   * @param concurrentWork runs on this thread while the workers compute the expected counts
   */
  async runMStep(usesMomentum: boolean, concurrentWork: () => void): Promise<void> {
    const { stride, kernelArguments } = this.posteriors;
    const { expectedCounts } = this.termPass;
    const { topicTerms } = kernelArguments.fields;
    await this.termPass.computeExpectedCounts(concurrentWork);
    for (const { term, topic, count } of this.settings.pseudoCounts ?? []) {
      for (let group = 0; group < this.groupCount; group++)
        expectedCounts[(group * this.frequencies.length + term) * stride + topic] += count / this.groupCount;
    }
    if (this.sageModel) return this.sageModel.updateTopicTerms(expectedCounts, topicTerms, stride);

    this.setNormalizedTopicTerms(expectedCounts);
    if (usesMomentum) this.applyMomentum();
  }

  /** Momentum in log φ (Nesterov 1983): multiplies φ by a power of its last ratio, in Padé form, which is bounded. */
  private applyMomentum(): void {
    const { topicTerms } = this.posteriors.kernelArguments.fields;
    const current = topicTerms.slice();
    const previous = this.previousTopicTerms;
    this.previousTopicTerms = current;
    if (!previous) return;
    this.momentumStepCount++;
    const momentum = Math.min(this.momentumStepCount / (this.momentumStepCount + 1), MAX_MOMENTUM);
    for (let offset = 0; offset < current.length; offset++) {
      const total = current[offset] + previous[offset];
      const change = momentum * (current[offset] - previous[offset]);
      if (total > 0) topicTerms[offset] *= (total + change) / (total - change);
    }
    this.setNormalizedTopicTerms(topicTerms);
  }

  private setNormalizedTopicTerms(weights: Float32Array): void {
    const { topicCount, stride, kernelArguments } = this.posteriors;
    const { topicTerms } = kernelArguments.fields;
    const totals = new Float64Array(topicCount).fill(MIN_TERM_PROBABILITY);
    for (let offset = 0; offset < topicTerms.length; offset += stride)
      for (let k = 0; k < topicCount; k++) totals[k] += weights[offset + k];
    const scales = totals.map((total) => 1 / total);
    for (let offset = 0; offset < topicTerms.length; offset += stride) {
      for (let k = 0; k < topicCount; k++) {
        const probability = weights[offset + k] * scales[k];
        topicTerms[offset + k] = probability < MIN_TERM_PROBABILITY ? MIN_TERM_PROBABILITY : probability;
      }
    }
  }

  /** Returns φ averaged over groups, weighted by each group's token count in the topic; φ by group; and κ. */
  getEstimates(): Pick<TopicModel, 'topicTerms'> & Pick<StmParameters, 'groupTopicTerms' | 'kappa'> {
    const { topicCount, stride, kernelArguments } = this.posteriors;
    const groupLength = this.frequencies.length * topicCount;
    const groupTopicTerms = copyRows(
      kernelArguments.fields.topicTerms,
      stride,
      new Float32Array(this.groupCount * groupLength),
      topicCount,
    );
    const kappa = this.sageModel?.getKappa();
    if (!this.settings.content) return { topicTerms: groupTopicTerms, kappa };

    const counts = copyRows(this.termPass.expectedCounts, stride, new Float32Array(groupTopicTerms.length), topicCount);
    const groupTopicSizes = new Float64Array(this.groupCount * topicCount).fill(MIN_TERM_PROBABILITY);
    const getCell = (offset: number): number => Math.floor(offset / groupLength) * topicCount + (offset % topicCount);
    counts.forEach((count, offset) => (groupTopicSizes[getCell(offset)] += count));
    const averaged = new Float32Array(groupLength);
    groupTopicTerms.forEach(
      (probability, offset) => (averaged[offset % groupLength] += probability * groupTopicSizes[getCell(offset)]),
    );
    return { topicTerms: normalizeColumns(averaged, topicCount), groupTopicTerms: groupTopicTerms, kappa };
  }
}
