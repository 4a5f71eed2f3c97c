/** Compares topic counts, by fitting each on the same corpus and scoring it on the same held-out split. */
import { t } from '@vscode/l10n';
import { mean, range, sum } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import type { FitOptions } from '../../config/options-schema';
import type { ReadContext } from '../../corpus/vectorization/scan-files';
import { computeFingerprint } from '../../io/fingerprint';
import { measureCoherence } from '../../metrics/coherence';
import { computeResidualDispersion } from '../../metrics/dispersion';
import {
  computeBaselineScore,
  computeStandardError,
  createHeldOutSplit,
  scoreHeldOut,
  selectTopicCount,
} from '../../metrics/held-out';
import { createTopicMatrices } from '../../metrics/topic-matrices';
import { WordRanker } from '../../metrics/word-ranker';
import { getModelFamily } from '../../models/families';
import { fitModel, validateFit } from '../../models/fit-model';
import { withKernelRuntime } from '../../parallel/kernel-runtime';
import { countTotalTokens, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { Comparison } from '../../storage/annotation-types';
import { estimateDefaultTopicCount, prepareFit } from './prepare';
import { resolveFitSettings, type FitRequest } from './settings';

const MIN_HELD_OUT_DOCUMENTS = 4;
const COHERENCE_WORD_COUNT = 10;
/** Multiples of the default topic count that are compared unless the user specifies the counts. */
const CANDIDATE_FACTORS = [0.4, 0.7, 1, 1.5, 2.2];

/** Identifies the corpus and settings of a comparison, which is valid only for a model with the same fingerprint. */
export function computeComparisonFingerprint(
  { model, prevalence = '', content = [], meaning = false }: FitOptions,
  counts: DocumentTermMatrix,
): string {
  return computeFingerprint(
    JSON.stringify([
      model,
      prevalence,
      [content].flat(),
      meaning,
      counts.offsets.length,
      counts.termCount,
      counts.terms.length,
      countTotalTokens(counts),
    ]),
  );
}

export function getCandidateTopicCounts(defaultCount: number): number[] {
  return [...new Set(CANDIDATE_FACTORS.map((factor) => Math.max(2, Math.round(factor * defaultCount))))];
}

function explainSuggestion(
  topicCounts: number[],
  selectedIndex: number,
  defaultIndex: number,
  defaultCount: number,
): string {
  if (topicCounts.length === 1) return t('{0} is the only count that was tried.', topicCounts[0]);
  if (selectedIndex < defaultIndex)
    return t(
      '{0} topics predict held-out words as well as {1}, and are fewer to read.',
      topicCounts[selectedIndex],
      topicCounts[defaultIndex],
    );
  if (selectedIndex > defaultIndex)
    return t(
      '{0} topics predict held-out words far better than {1}.',
      topicCounts[selectedIndex],
      topicCounts[defaultIndex],
    );
  return t(
    'The documents’ clusters point to {0} topics. Held-out words give no reason for fewer than {1}, and too little for more.',
    defaultCount,
    topicCounts[selectedIndex],
  );
}

/** @param onUpdate called with the partial comparison before the first fit, and after each */
export async function compareTopicCounts(
  request: FitRequest,
  topicCounts: number[] | undefined,
  context: ReadContext,
  onUpdate: (partialResult: Comparison) => void,
): Promise<Comparison> {
  const { merged } = await resolveFitSettings(request);
  const prepared = await prepareFit(request, merged, context);
  const { model: kind, seed } = prepared.options;
  const candidateCounts = [...new Set(topicCounts ?? getCandidateTopicCounts(prepared.options.topics))].sort(
    (a, b) => a - b,
  );
  const split = createHeldOutSplit(prepared.data.counts, seed);
  const data = { ...prepared.data, counts: split.training };
  const settings = candidateCounts.map((topics) => ({ ...prepared.settings, topics }));
  for (const candidateSettings of settings) validateFit(data, candidateSettings);
  if (split.heldOutDocuments.length < MIN_HELD_OUT_DOCUMENTS)
    throw new Refusal(
      t(
        'There are too few documents to compare topic counts: {0} could be held out, and at least {1} are required. Add documents, or set `topics` yourself.',
        split.heldOutDocuments.length,
        MIN_HELD_OUT_DOCUMENTS,
      ),
    );

  const comparison: Comparison = {
    kind,
    basis: computeComparisonFingerprint(prepared.options, prepared.data.counts),
    asked: candidateCounts,
    results: [],
  };
  const scores: number[][] = [];
  const groups = data.content?.documentGroups;
  onUpdate(comparison);
  await withKernelRuntime(context.threads, async (runtime) => {
    for (const [i, topicCount] of candidateCounts.entries()) {
      // For progress, the cost of a fit is taken to be proportional to its topic count.
      const completedWork = sum(candidateCounts.slice(0, i));
      const model = await fitModel(runtime, data, settings[i], (phase, fraction) =>
        context.progress(
          'fitting',
          (completedWork + (phase === 'fitting' ? fraction * topicCount : 0)) / sum(candidateCounts),
        ),
      );
      const ranker = new WordRanker(createTopicMatrices(model, data.counts));
      scores.push(scoreHeldOut(model, split.heldOutDocuments, groups));
      comparison.results.push({
        topics: topicCount,
        heldOut: mean(scores[i]),
        heldOutError: computeStandardError(scores[i]),
        coherence: mean(
          measureCoherence(
            prepared.data.counts,
            range(topicCount).map((topic) => ranker.getTopTerms(topic, 'probability', COHERENCE_WORD_COUNT)),
          ).map(({ coherence }) => coherence),
        ),
        exclusivity: mean(range(topicCount).map((topic) => ranker.computeExclusivity(topic))),
        dispersion: getModelFamily(kind).hasDispersion
          ? await computeResidualDispersion(runtime, model, data.counts, groups)
          : undefined,
      });
      onUpdate(comparison);
    }
  });
  const defaultCount = await estimateDefaultTopicCount(prepared.data.counts);
  const { selectedIndex, defaultIndex } = selectTopicCount(
    candidateCounts,
    scores,
    computeBaselineScore(split),
    defaultCount,
  );
  return {
    ...comparison,
    suggested: candidateCounts[selectedIndex],
    reason: explainSuggestion(candidateCounts, selectedIndex, defaultIndex, defaultCount),
  };
}
