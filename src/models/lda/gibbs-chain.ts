import { range } from '../../common/collections';
import type { KernelRuntime, KernelStruct } from '../../parallel/kernel-runtime';
import { getPaddedStride } from '../../parallel/row-layout';
import {
  computeDocumentLengths,
  computeTermFrequencies,
  getDocumentCount,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import { deriveSeed } from '../../stats/random';
import type { PseudoCount } from '../model-family';
import { normalizeColumns, normalizeRows, type TopicModel } from '../topic-model';
import { CountLists } from './count-lists';
import { CountRows, HISTOGRAM_BIN_COUNT } from './count-rows';
import {
  createCountHistogram,
  type CountHistogram,
  type DirichletPriors,
  type SufficientStatistics,
} from './dirichlet';
import { testLackOfFit, type LackOfFitResult } from './lack-of-fit';
import { createBlockSchedule, type BlockSchedule } from './schedule';

export interface ChainOptions {
  topicCount: number;
  seed: number;
  /** Draws a token's initial topic. */
  drawInitialTopic: (document: number, term: number) => number;
  pseudoCounts: PseudoCount[];
  /** Per document, the topic that receives the cluster prior weight. */
  clusters?: Int32Array;
}

/** The state of a collapsed Gibbs sampler, in the runtime's arena. Call `setPriors` before the first sweep. */
export class GibbsChain {
  readonly documents: CountRows;
  readonly terms: CountRows;
  readonly kernelArguments: KernelStruct<'SweepArguments'>;
  /** n_k, the token count of each topic. */
  readonly topicSizes: Float64Array;
  sweepCount = 0;
  private readonly lengthHistogram: CountHistogram;
  /** Per document, the offset in `documents.cells` of its cluster's topic. */
  private readonly clusterCellOffsets: Uint32Array;
  private termPriorSum = 0;
  private clusterPriorWeight = 0;

  constructor(
    private readonly runtime: KernelRuntime,
    private readonly counts: DocumentTermMatrix,
    private readonly options: ChainOptions,
    readonly schedule: BlockSchedule = createBlockSchedule(counts, options.topicCount),
  ) {
    const { arena, threadCount } = runtime;
    const { topicCount, pseudoCounts } = options;

    const { tokenCount, batchSize, isSparse } = this.schedule;
    const stride = getPaddedStride(topicCount);
    const threadStride = (batchSize + 16) * stride;
    const lengths = computeDocumentLengths(counts);
    const frequencies = computeTermFrequencies(counts);
    for (const { term, count } of pseudoCounts) frequencies[term] += count;
    this.documents = new CountRows(runtime, this.schedule.documents, topicCount, lengths);
    const TermCounts = isSparse ? CountLists : CountRows;
    this.terms = new TermCounts(runtime, this.schedule.terms, topicCount, frequencies);
    this.topicSizes = new Float64Array(topicCount);
    this.lengthHistogram = createCountHistogram(lengths);
    this.clusterCellOffsets = new Uint32Array(options.clusters ?? []).map(
      (cluster, d) => this.documents.getRowOffset(d) + cluster,
    );

    this.kernelArguments = runtime.createStruct('SweepArguments', {
      stride,
      batchSize,
      seed: 0,
      firstBlock: 0,
      blockOffsets: arena.allocateCopy(Uint32Array, this.schedule.blockOffsets),
      documentRows: arena.allocate(Uint32Array, tokenCount),
      termRows: arena.allocate(Uint32Array, tokenCount),
      assignments: arena.allocate(Uint16Array, tokenCount),

      beta: this.terms.kernelArguments.fields.priors,
      totals: arena.allocate(Float64Array, stride),
      inverseTotals: arena.allocate(Float32Array, stride),
      totalDeltas: arena.allocate(Int32Array, threadCount * threadStride),
      cumulativeWeights: arena.allocate(Float32Array, threadCount * threadStride),
      sampledTopics: arena.allocate(Int32Array, threadCount * threadStride),
      threadStride,
    });
    this.initializeTokens();
    for (const { term, topic, count } of pseudoCounts) {
      this.terms.cells[this.terms.getRowOffset(term) + topic] += count;
      this.topicSizes[topic] += count;
    }
  }

  async setPriors({ alpha, beta, clusterPriorWeight }: DirichletPriors): Promise<void> {
    await this.runWithoutClusterPrior(() => this.documents.setPriors(alpha), clusterPriorWeight);
    await this.terms.setPriors(alpha.map(() => beta));
    this.termPriorSum = this.counts.termCount * beta;
    this.mergeTotals();
  }

  async runSweep(): Promise<void> {
    const { partitionCount, isSparse } = this.schedule;

    await this.terms.prepareSweep(this.sweepCount);
    this.kernelArguments.setFields({ seed: deriveSeed(this.options.seed, this.sweepCount) });
    this.sweepCount++;
    for (let diagonal = 0; diagonal < partitionCount; diagonal++) {
      this.kernelArguments.setFields({ firstBlock: diagonal * partitionCount });
      await this.runtime.callKernel(
        isSparse ? 'sampleSparseBlock' : 'sampleBlock',
        this.kernelArguments,
        partitionCount,
      );
      this.mergeTotals();
    }
  }

  async computeStatistics(): Promise<SufficientStatistics> {
    return {
      ...(await this.runWithoutClusterPrior(async () => ({
        documentTopics: await this.documents.computeHistograms(),
        clusterTopics: this.computeClusterHistograms(),
      }))),
      termTopics: await this.terms.computeHistograms(),
      documentLengths: this.lengthHistogram,
      topicSizes: createCountHistogram(this.topicSizes),
      termCount: this.counts.termCount,
    };
  }

  /** Adds the current counts to the sums that `estimateDistributions` averages. */
  async recordSample(): Promise<void> {
    await this.runWithoutClusterPrior(() => this.documents.recordSample());
    await this.terms.recordSample();
  }

  /** φ and θ, from the recorded counts. */
  estimateDistributions(sampleCount: number): Pick<TopicModel, 'topicTerms' | 'mixtures'> {
    const { topicCount, clusters } = this.options;
    const mixtures = this.documents.computeMeanCounts(sampleCount);
    clusters?.forEach((cluster, d) => (mixtures[d * topicCount + cluster] += this.clusterPriorWeight));
    return {
      topicTerms: normalizeColumns(this.terms.computeMeanCounts(sampleCount), topicCount),
      mixtures: normalizeRows(mixtures, topicCount),
    };
  }

  async testLackOfFit(): Promise<LackOfFitResult> {
    const { counts, documents, terms, topicSizes, options } = this;
    // Refreshes the dense rows from the sparse sampler's lists, so that `terms.getCount` is current.
    await terms.computeHistograms();
    const getTermProbability = (term: number, topic: number): number =>
      terms.getCount(term, topic) / (topicSizes[topic] || 1);
    return this.runWithoutClusterPrior(() =>
      testLackOfFit(counts, options.topicCount, (d, topic) => documents.getCount(d, topic), getTermProbability),
    );
  }

  /** Runs `callback` with the cluster prior subtracted from the document rows, then adds `nextWeight` instead. */
  private async runWithoutClusterPrior<T>(
    callback: () => T | Promise<T>,
    nextWeight = this.clusterPriorWeight,
  ): Promise<T> {
    this.addClusterPriorWeight(-this.clusterPriorWeight);
    const result = await callback();
    this.clusterPriorWeight = nextWeight;
    this.addClusterPriorWeight(nextWeight);
    return result;
  }

  private addClusterPriorWeight(weight: number): void {
    const { cells } = this.documents;
    const { clusterCellOffsets } = this;
    if (weight !== 0) for (let d = 0; d < clusterCellOffsets.length; d++) cells[clusterCellOffsets[d]] += weight;
  }

  private computeClusterHistograms(): CountHistogram[] | undefined {
    const { topicCount, clusters } = this.options;
    if (!clusters || this.clusterPriorWeight === 0) return undefined;
    const countsByCluster = range(topicCount).map((): number[] => []);
    clusters.forEach((cluster, d) => countsByCluster[cluster].push(this.documents.getCount(d, cluster)));
    return countsByCluster.map((counts) => createCountHistogram(Float64Array.from(counts), HISTOGRAM_BIN_COUNT));
  }

  /** Adds each thread's `totalDeltas` to `topicSizes`, and updates the totals that the kernel reads. */
  private mergeTotals(): void {
    const { totalDeltas, threadStride, totals, inverseTotals } = this.kernelArguments.fields;
    for (let k = 0; k < this.topicSizes.length; k++) {
      for (let offset = k; offset < totalDeltas.length; offset += threadStride) {
        this.topicSizes[k] += totalDeltas[offset];
        totalDeltas[offset] = 0;
      }
      totals[k] = this.topicSizes[k] + this.termPriorSum;
      inverseTotals[k] = 1 / totals[k];
    }
  }

  /** Fills each block column by column, one batch per row, so that a document's tokens are in different batches. */
  private initializeTokens(): void {
    const { counts, documents, terms, topicSizes, schedule } = this;
    const { documentRows, termRows, assignments } = this.kernelArguments.fields;
    const { blockOffsets, getBlockIndex, batchSize } = schedule;
    const { drawInitialTopic } = this.options;

    const nextToken = blockOffsets.slice();
    const columnStart = blockOffsets.slice();
    for (let d = 0; d < getDocumentCount(counts); d++) {
      const documentOffset = documents.getRowOffset(d);
      const documentAddress = documents.getAddress(d);
      for (let i = counts.offsets[d]; i < counts.offsets[d + 1]; i++) {
        const term = counts.terms[i];
        const termOffset = terms.getRowOffset(term);
        const termAddress = terms.getAddress(term);
        const block = getBlockIndex(d, term);
        for (let remaining = counts.counts[i]; remaining > 0; remaining--) {
          const token = nextToken[block];
          nextToken[block] = token + batchSize < blockOffsets[block + 1] ? token + batchSize : ++columnStart[block];
          const topic = drawInitialTopic(d, term);
          documentRows[token] = documentAddress;
          termRows[token] = termAddress;
          assignments[token] = topic;
          documents.cells[documentOffset + topic]++;
          terms.cells[termOffset + topic]++;
          topicSizes[topic]++;
        }
      }
    }
  }
}
