/** The quality of topics on real corpora, from raw files with default settings. */
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { argmax, mean } from '../../src/common/collections';
import { getSourceFile } from '../../src/corpus/corpus';
import { listTextColumnCandidates } from '../../src/corpus/covariates/text-column-candidates';
import { getDocumentMixture } from '../../src/models/topic-model';
import { inspectSource } from '../../src/study/fitting/inspect';
import { reduceAnnotations } from '../../src/study/annotations/changes';
import { createLineage } from '../../src/study/annotations/lineage';
import { inferDocuments } from '../../src/study/inference/infer';
import { computeDiagnostics } from '../../src/analyses/diagnostics/query';
import { computeLabelNmi, fitCorpus, getCachePath } from '../helpers/labelled';
import { computeTotalVariation } from '../helpers/synthetic-corpus';
import { createExcerptGenerator } from '../benchmarks/inputs';
import { copyToWorkspace } from '../helpers/editor-helpers';
import { getSharedPath } from '../helpers/shared-data';
import { runCliJson, createJobControl, fitTestStudy, createFitRequest, createWorkspace } from '../helpers/workspace';

const getSections = ({ fit }) =>
  Array.from(fit.modelledDocuments, (document) => getSourceFile(fit.corpus, document).path.split('/')[0]);
const getModelledTopics = ({ fit }) =>
  Array.from(fit.modelledDocuments, (_, row) => argmax(getDocumentMixture(fit.model, row)));

test.each([
  ['bbc', 5, 0.88],
  ['livedoor', 9, 0.61],
  ['stackoverflow.csv', 20, 0.69],
  ['banking77.csv', 77, 0.67],
])('%s: dominant topics agree with the %i labels', async (name, topics, minNmi) => {
  const scores = [];
  for (const seed of [1, 2, 3]) {
    const study = await fitCorpus(name, { topics, seed });
    if (name === 'bbc') expect(study.summary.documents).toBe(2225);
    scores.push(computeLabelNmi(study));
  }
  const ctmNmi = computeLabelNmi(await fitCorpus(name, { topics, model: 'ctm' }));
  console.log(`${name}: NMI ${mean(scores).toFixed(3)}, CTM ${ctmNmi.toFixed(3)}`);
  expect(mean(scores)).toBeGreaterThanOrEqual(minNmi);
  expect(ctmNmi).toBeGreaterThan(mean(scores) - 0.03);
});

test('complaints get about 15 topics, Compare agrees, and parking and toilets are not flagged as junk', async () => {
  const study = await fitCorpus('fukui-survey', { text: '不便さの内容' });
  expect(Math.abs(study.summary.topics - 15)).toBeLessThanOrEqual(2);
  expect(runCliJson('compare', getSharedPath('corpora/fukui-survey'), '--text', '不便さの内容').suggested).toBe(
    study.summary.topics,
  );
  const coherentTopics = study.groupedTopics.getSummaries().filter(({ name }) => /^(?:駐車場|トイレ)/.test(name));
  expect(coherentTopics.length).toBeGreaterThanOrEqual(2);
  const junkTopics = computeDiagnostics(study).topics.filter(({ flags }) => flags.some(({ kind }) => kind === 'junk'));
  expect(junkTopics.filter(({ topic }) => coherentTopics.some(({ id }) => id === topic))).toEqual([]);
});

const JUNK_WORD_PATTERN =
  /^(?:\d.*|https?|www|com|href|div|span|px|nbsp|amp|png|jpg|func|var|const|endif|raw|the|and|of|to|said|こと|もの|ため|よう|それ|さん|拍手|h[1-5]|関連リンク)$|[<>{}=/#*_]/i;

test.each(readdirSync(getSharedPath('corpora')).filter((name) => name !== 'README.md' && name !== 'poliblog5k'))(
  '%s fits with no settings, and its top words are no markup, number or function word',
  async (name) => {
    const options = name === 'fukui-survey' ? { text: '不便さの内容' } : {};
    const study = await fitCorpus(name, options);
    expect(study.summary.hasStructure).toBe(true);
    expect(
      study.groupedTopics
        .getSummaries()
        .flatMap(({ words }) => words)
        .filter((word) => JUNK_WORD_PATTERN.test(word)),
    ).toEqual([]);
  },
);

test('fukui-survey: the seven free-text columns are listed first, and none is stored as a covariate of another', async () => {
  const textColumns = [
    '満足度(商品・サービス)の理由',
    '推奨項目',
    '満足度の理由',
    '福井県に求めるもの',
    '施設に求めるもの',
    '福井県内での交通手段の満足度の理由',
    '不便さの内容',
  ];
  const candidates = await listTextColumnCandidates(createFitRequest(getSharedPath('corpora/fukui-survey')).source, {});
  expect(
    candidates
      .slice(0, 7)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(textColumns.toSorted());
  expect(candidates.find(({ name }) => name === '不便さの内容').answerCount).toBe(1163);
  const { summary } = await fitCorpus('fukui-survey', { text: '不便さの内容' });
  expect(summary.keptOut.toSorted()).toEqual(
    [...textColumns.slice(0, 6), 'その他', 'アンケート回答前に訪問した主な場所FA'].sort(),
  );
});

test('the speeches give the same terms in UTF-8 and Shift_JIS', () => {
  const [utf8Terms, shiftJisTerms] = ['utf8', 'shift-jis'].map((name) =>
    runCliJson('inspect', getSharedPath('corpora/speeches', name), '--split', 'file').documents.map(
      ({ terms }) => terms,
    ),
  );
  expect(utf8Terms).toHaveLength(82);
  expect(shiftJisTerms).toEqual(utf8Terms);
});

test.each([
  ['go-blog', 'by', 'tags'],
  ['japanese-blog', 'author', 'category'],
])('%s has date, author and tag covariates', async (name, authorCovariate, type) => {
  const { covariates } = await inspectSource(createFitRequest(getSharedPath('corpora', name)), {
    ...createJobControl(2),
    cachePath: getCachePath(name),
  });
  const types = Object.fromEntries(covariates.map((covariate) => [covariate.name, covariate.type]));
  expect(types).toMatchObject({ date: 'date', tags: 'tags', [authorCovariate]: type });
});

test.each(['lda', 'ctm'])(
  'bbc: the mixture that %s infers for a training document is close to the fitted one',
  async (model) => {
    const study = await fitCorpus('bbc', { model });
    const inferences = await inferDocuments(
      study,
      createFitRequest(getSharedPath('corpora/bbc')).source,
      {},
      createJobControl(2),
    );
    const distance = mean(
      Array.from(study.fit.modelledDocuments, (document, row) =>
        computeTotalVariation(inferences[document].mixture, getDocumentMixture(study.fit.model, row)),
      ),
    );
    console.log(`bbc, ${model}: total variation ${distance.toFixed(4)}`);
    expect(distance).toBeLessThan(0.05);
  },
);

test.each(['lda', 'stm'])(
  'bbc: three seed words for each section give %s topics that match the sections',
  async (model) => {
    const seedWords = {
      business: ['company', 'market', 'shares'],
      entertainment: ['film', 'music', 'award'],
      politics: ['election', 'minister', 'party'],
      sport: ['match', 'coach', 'cup'],
      tech: ['software', 'computer', 'internet'],
    };
    const study = await fitCorpus('bbc', { model, topics: 5, seedWords });
    const [names, sections] = [study.groupedTopics.getSummaries().map(({ name }) => name), getSections(study)];
    const accuracy = mean(getModelledTopics(study).map((topic, row) => Number(names[topic] === sections[row])));
    console.log(`bbc, seeded ${model}: ${accuracy.toFixed(3)} agree`);
    expect(accuracy).toBeGreaterThanOrEqual(0.88);
  },
);

test('livedoor: after 5% more files and a refit, renamed topics keep their names', async () => {
  const [directory, holdingDirectory] = [copyToWorkspace(getSharedPath('corpora/livedoor')), createWorkspace()];
  const heldBackPaths = readdirSync(directory, { recursive: true }).filter(
    (path, i) => path.endsWith('.txt') && i % 21 === 0,
  );
  heldBackPaths.forEach((path, i) => renameSync(join(directory, path), join(holdingDirectory, String(i))));
  const cachePath = getCachePath('livedoor-copy');
  const originalStudy = await fitTestStudy(directory, {}, { threads: 2, cachePath });
  const keywordsByName = { Films: '映画', Apps: 'アプリ', Women: '女性' };
  const findTopicsWithWord = ({ groupedTopics }, word) =>
    groupedTopics.getSummaries().filter(({ words }) => words.slice(0, 4).includes(word));
  originalStudy.setAnnotations(
    Object.entries(keywordsByName).reduce(
      (annotations, [name, word]) =>
        reduceAnnotations(annotations, { kind: 'rename', topic: findTopicsWithWord(originalStudy, word)[0].id, name }),
      originalStudy.annotations,
    ),
  );

  heldBackPaths.forEach((path, i) => renameSync(join(holdingDirectory, String(i)), join(directory, path)));
  const refittedStudy = await fitTestStudy(
    directory,
    {},
    {
      threads: 2,
      cachePath,
      lineage: createLineage(originalStudy.toStudyData()),
    },
  );
  for (const [name, word] of Object.entries(keywordsByName))
    expect(findTopicsWithWord(refittedStudy, word).map((topic) => topic.name)).toContain(name);
});

test('a fit of 100 topics to 40,000 short excerpts keeps its cluster prior instead of falling back to plain LDA', async () => {
  const generateExcerpt = createExcerptGenerator({ length: 30 });
  const rows = Array.from({ length: 40_000 }, () => `"${generateExcerpt()}"`);
  const { fit } = await fitTestStudy({ 'a.csv': ['text', ...rows].join('\n') }, { topics: 100 }, { threads: 2 });
  expect([fit.model.clusterPrior !== undefined, fit.model.iterationCount]).toEqual([true, 120]);
});
