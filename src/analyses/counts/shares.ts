/** The shares, intervals and tests of categories by level, under the sample's weights and clusters. */
import { computeWilsonInterval, testEqualProportions, type BinomialCount } from '../../effects/binomial';
import {
  computeSurveyInterval,
  estimateDomain,
  testSurveyProportions,
  type SurveyResponse,
} from '../../effects/survey-proportions';

/** The documents that shares are taken of. None has a weight of 0. */
export interface ShareBases {
  overall: number[];
  levels: number[][];
  /** The indices of the levels whose shares are compared. */
  testedLevels: number[];
  /** Whether a document can be in several levels. */
  canOverlap: boolean;
}

export interface LevelShares {
  cells: { share: number; lower: number; upper: number }[];
  p?: number;
}

/** Tags overlap, so each is tested against its complement, and the smallest p gets a Bonferroni correction. */
function adjustTagTests(results: (number | undefined)[]): number | undefined {
  const pValues = results.filter((p) => p !== undefined);
  return pValues.length > 0 ? Math.min(1, pValues.length * Math.min(...pValues)) : undefined;
}

/** For independent documents of equal weight, of which only the counts are needed. */
export function estimateSimpleShares(bases: ShareBases, overallHits: number, levelHits: number[]): LevelShares {
  const counts = bases.levels.map(({ length }, level) => ({ hits: levelHits[level], size: length }));
  const testedCounts = bases.testedLevels.map((level) => counts[level]);
  const testTag = (tag: BinomialCount): number | undefined =>
    testEqualProportions([tag, { hits: overallHits - tag.hits, size: bases.overall.length - tag.size }]);
  return {
    cells: counts.map((count) => ({ share: count.hits / (count.size || 1), ...computeWilsonInterval(count) })),
    p: bases.canOverlap ? adjustTagTests(testedCounts.map(testTag)) : testEqualProportions(testedCounts),
  };
}

/** @param response indexed by document */
export function estimateSurveyShares(bases: ShareBases, response: SurveyResponse): LevelShares {
  const overall = estimateDomain(response, bases.overall);
  const domains = bases.levels.map((documents) => estimateDomain(response, documents));
  const testTag = (level: number): number | undefined => {
    const taggedDocuments = new Set(bases.levels[level]);
    const otherDocuments = bases.overall.filter((document) => !taggedDocuments.has(document));
    return testSurveyProportions(response, [domains[level], estimateDomain(response, otherDocuments)]);
  };
  const testedDomains = bases.testedLevels.map((level) => domains[level]);
  return {
    cells: domains.map((domain) => ({ share: domain.proportion, ...computeSurveyInterval(domain, overall) })),
    p: bases.canOverlap
      ? adjustTagTests(bases.testedLevels.map(testTag))
      : testSurveyProportions(response, testedDomains),
  };
}
