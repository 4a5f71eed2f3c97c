/**
 * The M-step for SAGE's word model (Eisenstein, Ahmed and Xing 2011): φ_akv ∝ exp(m_v + κ_kv + κ_av + κ_akv).
 *
 * Each term is an L1-penalised Poisson regression (Taddy 2015). Every column of its design is an indicator, so a
 * coordinate's optimum has a closed form: the observed count, soft-thresholded toward the expected count, divided by
 * the expected count. No step can overshoot, and a count within the penalty of its expectation leaves κ exactly zero.
 */
import { range, sum } from '../../common/collections';
import { DynamicTypedArray } from '../../common/dynamic-typed-array';
import type { ContentGroups } from '../../stats/content-groups';
import type { Kappa } from '../topic-model';

const COORDINATE_DESCENT_PASSES = 2;
/** In counts. Topic deviations are numerous and real, so they are only slightly shrunk. */
const TOPIC_PENALTY = 0.5;
/** A group deviation must exceed both this many standard deviations of Poisson noise and `MIN_GROUP_PENALTY` counts. */
const GROUP_PENALTY_STANDARD_DEVIATIONS = 1;
const MIN_GROUP_PENALTY = 2;

/** One κ of a term. `topic` or `level` is −1 if the feature applies to all topics or all levels. */
interface Feature {
  topic: number;
  level: number;
  /** The cells that it applies to, each as group × topicCount + topic. */
  cells: Int32Array;
}

function listFeatures(topicCount: number, content?: ContentGroups): Feature[] {
  const groups = content?.levels ?? [[]];
  const createFeature = (topic: number, level: number): Feature => {
    const memberGroups = range(groups.length).filter((group) => level < 0 || groups[group].includes(level));
    return {
      topic,
      level,
      cells: Int32Array.from(
        memberGroups.flatMap((group) => (topic < 0 ? range(topicCount) : [topic]).map((k) => group * topicCount + k)),
      ),
    };
  };
  const levels = range(content?.levelCount ?? 0);
  return [
    ...range(topicCount).map((k) => createFeature(k, -1)),
    ...levels.map((level) => createFeature(-1, level)),
    ...levels.flatMap((level) => range(topicCount).map((k) => createFeature(k, level))),
  ];
}

export class SageWordModel {
  private readonly features: Feature[];
  private readonly cellCount: number;
  /** exp m, per term. */
  private readonly baseline: Float64Array;
  /** exp κ, terms × features. */
  private readonly factors: Float32Array;

  constructor(
    frequencies: Float64Array,
    private readonly topicCount: number,
    content?: ContentGroups,
  ) {
    const total = sum(frequencies);
    this.baseline = frequencies.map((count) => Math.max(count, 0.01) / total);
    this.features = listFeatures(topicCount, content);
    this.cellCount = (content?.levels.length ?? 1) * topicCount;
    this.factors = new Float32Array(frequencies.length * this.features.length).fill(1);
  }

  /** Refits κ to `expectedCounts`, and writes φ. Both are groups × terms × topics, with rows `stride` apart. */
  updateTopicTerms(expectedCounts: Float32Array, topicTerms: Float32Array, stride: number): void {
    const { topicCount, cellCount, baseline } = this;
    const cellOffsets = Int32Array.from(
      range(cellCount),
      (cell) => Math.floor(cell / topicCount) * baseline.length * stride + (cell % topicCount),
    );
    const [cellSizes, totals, observed, fitted] = range(4).map(() => new Float64Array(cellCount));
    for (let cell = 0; cell < cellCount; cell++) {
      cellSizes[cell] = 1e-6;
      for (let v = 0; v < baseline.length; v++) cellSizes[cell] += expectedCounts[cellOffsets[cell] + v * stride];
    }
    for (let v = 0; v < baseline.length; v++) {
      for (let cell = 0; cell < cellCount; cell++) {
        observed[cell] = expectedCounts[cellOffsets[cell] + v * stride];
        fitted[cell] = cellSizes[cell] * baseline[v];
      }
      this.fitTerm(this.factors.subarray(v * this.features.length), observed, fitted);
      for (let cell = 0; cell < cellCount; cell++) {
        const rate = fitted[cell] / cellSizes[cell];
        topicTerms[cellOffsets[cell] + v * stride] = rate;
        totals[cell] += rate;
      }
    }
    for (let cell = 0; cell < cellCount; cell++) {
      for (let v = 0; v < baseline.length; v++) topicTerms[cellOffsets[cell] + v * stride] /= totals[cell];
    }
  }

  getKappa(): Kappa {
    const [topic, level, term] = range(3).map(() => new DynamicTypedArray(Int32Array));
    const values = new DynamicTypedArray(Float64Array);
    this.factors.forEach((factor, offset) => {
      if (factor === 1) return;
      const feature = this.features[offset % this.features.length];
      topic.push(feature.topic);
      level.push(feature.level);
      term.push(Math.floor(offset / this.features.length));
      values.push(Math.log(factor));
    });
    return {
      topic: topic.getView(),
      level: level.getView(),
      term: term.getView(),
      value: Float32Array.from(values.getView()),
    };
  }

  /** Coordinate descent, starting from the previous `factors`. On entry, `fitted` is the fit with every κ at zero. */
  private fitTerm(factors: Float32Array, observed: Float64Array, fitted: Float64Array): void {
    const { features } = this;
    for (let f = 0; f < features.length; f++) {
      if (factors[f] !== 1) for (const cell of features[f].cells) fitted[cell] *= factors[f];
    }
    for (let pass = 0; pass < COORDINATE_DESCENT_PASSES; pass++) {
      for (let f = 0; f < features.length; f++) {
        const { cells, level } = features[f];
        let observedSum = 0;
        let expectedSum = 0;
        for (let i = 0; i < cells.length; i++) {
          observedSum += observed[cells[i]];
          expectedSum += fitted[cells[i]];
        }
        expectedSum /= factors[f];
        const penalty =
          level < 0
            ? TOPIC_PENALTY
            : Math.max(MIN_GROUP_PENALTY, GROUP_PENALTY_STANDARD_DEVIATIONS * Math.sqrt(expectedSum));
        const thresholded = observedSum > expectedSum ? observedSum - penalty : observedSum + penalty;
        const factor = Math.abs(observedSum - expectedSum) <= penalty ? 1 : Math.fround(thresholded / expectedSum);
        if (factor === factors[f]) continue;
        for (let i = 0; i < cells.length; i++) fitted[cells[i]] *= factor / factors[f];
        factors[f] = factor;
      }
    }
  }
}
