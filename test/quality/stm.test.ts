/** Compares the STM with R stm's results, and measures the false positive rate of effects under shuffled covariates. */
import { readFileSync } from 'node:fs';
import Papa from 'papaparse';
import { expect, test, vi } from 'vitest';
import { scoreHeldOut } from '../../src/metrics/held-out';
import { matchTopics } from '../../src/metrics/similarity';
import { mean, memoize, range } from '../../src/common/collections';
import { parseLdac } from '../../src/corpus/vectorization/ldac';
import { findEncoder } from '../../src/embeddings/find-encoder';
import { getBagOfWords } from '../../src/stats/document-term-matrix';
import { createRandom, shuffle } from '../../src/stats/random';
import { computeCorrelation } from '../helpers/synthetic-corpus';
import { getSharedPath } from '../helpers/shared-data';
import {
  createJobControl,
  createCalibrationPool,
  computeTestEffects,
  fitTestStudy,
  readCsv,
} from '../helpers/workspace';

vi.mock(import('../../src/embeddings/embed-texts'), async (importOriginal) =>
  (await import('../helpers/memoized-embed')).createMemoizedEmbedModule(importOriginal),
);

const computeTermEffects = async (study, term) =>
  (await computeTestEffects(study, {}, 2)).filter((effect) => effect.term === term);
const POLIBLOG_OPTIONS = { init: 'spectral', topics: 20, prevalence: 'rating + s(day)' };

test('poliblog5k: the bound and the effects of matched topics agree with R’s', async () => {
  const study = await fitTestStudy(getSharedPath('corpora/poliblog5k'), POLIBLOG_OPTIONS, { threads: 2 });
  const referenceTopics = readCsv(getSharedPath('reference/poliblog5k-topics.csv'));
  const createProfile = (words) => words.map((word) => [word, Math.sqrt(1 / words.length)]);
  const fittedProfiles = range(20).map((topic) =>
    createProfile(
      study.groupedTopics.ranker.getTopTerms(topic, 'probability', 7).map((term) => study.fit.corpus.terms[term]),
    ),
  );
  const matches = matchTopics(
    referenceTopics.map(({ words }) => createProfile(words.split(' '))),
    fittedProfiles,
  );
  const effects = await computeTermEffects(study, 'rating=Liberal');
  const correlation = computeCorrelation(
    referenceTopics.map((row) => Number(row.liberal_minus_conservative)),
    matches.map(({ topic }) => effects[topic].estimate),
  );
  console.log(`poliblog5k: bound ${study.summary.bound.toFixed(0)}, effects correlate at ${correlation.toFixed(3)}`);
  expect(study.summary.bound).toBeGreaterThan(-6_935_744 * 1.0005);
  expect(correlation).toBeGreaterThan(0.95);
});

test.each([
  [[], -6.9268],
  [['rating'], -6.916],
])('poliblog5k: with content %j, the held-out likelihood matches R’s', async (content, referenceScore) => {
  const { fit } = await fitTestStudy(
    getSharedPath('reference/poliblog5k-split'),
    { ...POLIBLOG_OPTIONS, content },
    { target: 'train.ldac', threads: 2 },
  );
  const [counts] = parseLdac('', readFileSync(getSharedPath('reference/poliblog5k-split/held-out.ldac')), 2632);
  const heldOutDocuments = range(5000)
    .map((document) => ({ document, bag: getBagOfWords(counts, document) }))
    .filter(({ bag }) => bag.length > 0);
  const score = mean(scoreHeldOut(fit.model, heldOutDocuments, fit.content?.documentGroups));
  const nonZeroProportion = (fit.model.parameters.kappa?.value.length ?? 0) / (62 * 2632);
  console.log(
    `poliblog5k, content [${content}]: held-out ${score.toFixed(4)}, ${(100 * nonZeroProportion).toFixed(0)}% of κ non-zero`,
  );
  expect(score).toBeGreaterThan(referenceScore - 0.005);
  expect(nonZeroProportion).toBeLessThan(0.5);
});

const surveyRows = readCsv(getSharedPath('corpora/gadarian.csv'));
const SURVEY_OPTIONS = { topics: 3, prevalence: 'treatment' };

test('gadarian: the treatment effect is significant for at least three of five seeds', async () => {
  let significantSeedCount = 0;
  for (const seed of [1, 2, 3, 4, 5])
    significantSeedCount += Number(
      (
        await computeTermEffects(
          await fitTestStudy({ 'a.csv': Papa.unparse(surveyRows) }, { ...SURVEY_OPTIONS, seed }),
          'treatment',
        )
      ).some(({ p }) => p < 0.05),
    );
  expect(significantSeedCount).toBeGreaterThanOrEqual(3);
});

async function measureFalsePositiveRate(name, shuffleCount, term, fitShuffled) {
  const pValues = [];
  const reuseCalibration = createCalibrationPool(Math.ceil(shuffleCount / 5));
  for (const seed of range(shuffleCount)) {
    const study = reuseCalibration(await fitShuffled(createRandom(seed)));
    pValues.push(...(await computeTermEffects(study, term)).map((effect) => effect.p));
  }
  const rate = mean(pValues.map((value) => Number(value < 0.05)));
  console.log(`${name}: ${(100 * rate).toFixed(1)}% of ${pValues.length} null effects have p < 0.05`);
  return rate;
}

test.each([false, true])(
  'gadarian: with the treatment shuffled, at most 7% of effects are significant (by meaning: %s)',
  async (meaning) => {
    if (meaning) await findEncoder(true, [], { canDownload: true }, createJobControl());
    const rate = await measureFalsePositiveRate('gadarian', meaning ? 60 : 100, 'treatment', (random) => {
      const treatments = shuffle(
        surveyRows.map(({ treatment }) => treatment),
        random,
      );
      return fitTestStudy(
        { 'a.csv': Papa.unparse(surveyRows.map((row, i) => ({ ...row, treatment: treatments[i] }))) },
        { ...SURVEY_OPTIONS, meaning },
      );
    });
    expect(rate).toBeLessThanOrEqual(0.07);
  },
);

test('speeches: with a random per-speech covariate and errors clustered by speech, at most 7% of effects are significant', async () => {
  const paragraphs = readCsv(getSharedPath('corpora/speeches/paragraphs.csv'));
  const rate = await measureFalsePositiveRate('speeches', Number(process.env.SHUFFLES ?? 25), 'arm', (random) => {
    const arms = new Map();
    const rows = paragraphs.map(({ speech_id, text }) => ({
      speech_id,
      text,
      arm: memoize(arms, speech_id, () => Number(random() < 0.5)),
    }));
    return fitTestStudy({ 'a.csv': Papa.unparse(rows) }, { topics: 10, prevalence: 'arm' }, { threads: 2 });
  });
  expect(rate).toBeLessThanOrEqual(0.07);
});
