/** A report's methods paragraphs: preprocessing, the model, its checks, and the analyses in the report. */
import { t } from '@vscode/l10n';
import { version } from '../../package.json';
import { BIBLIOGRAPHY, type CiteWorks } from '../analyses/bibliography';
import { describeCovariateModel } from '../analyses/topics/figure';
import { computeValidationResults } from '../analyses/validation/query';
import type { ProportionEstimate } from '../analyses/validation/schema';
import { formatInteger, joinSentences } from '../common/formatting';
import { DEFAULT_ENCODER } from '../config/default-encoder';
import { SAME_TOPIC_SIMILARITY } from '../config/defaults';
import type { ModelKind } from '../config/option-values';
import { formatPercent } from '../rendering/format';
import type { LoadedStudy } from '../study/loaded-study';
import type { Overview } from '../study/overview';
import { describePreprocessing } from './preprocessing-methods';
import { SectionRenderer } from './section-renderer';

const MODEL_DESCRIPTIONS: Record<ModelKind, { getName: () => string; works: (keyof typeof BIBLIOGRAPHY)[] }> = {
  lda: {
    getName: () =>
      t(
        'latent Dirichlet allocation (Blei, Ng and Jordan 2003), by collapsed Gibbs sampling (Griffiths and Steyvers 2004)',
      ),
    works: ['lda', 'gibbs'],
  },
  ctm: { getName: () => t('a correlated topic model (Blei and Lafferty 2007), by variational EM'), works: ['ctm'] },
  sage: {
    getName: () => t('a sparse additive generative model (Eisenstein, Ahmed and Xing 2011), by variational EM'),
    works: ['sage'],
  },
  stm: {
    getName: () => t('a structural topic model (Roberts, Stewart and Airoldi 2016), by variational EM'),
    works: ['stm'],
  },
};

function describeInitialization({ options, model }: LoadedStudy['fit']): string | undefined {
  if (model.clusterPrior)
    return t('The fit started from clusters of the documents, and each document’s prior leaned to its cluster.');
  if (options.init === 'clusters') return t('The fit started from clusters of the documents.');
  return options.init && t('Its start was “{0}”.', options.init);
}

function describeModel({ fit, annotations }: LoadedStudy, overview: Overview, cite: CiteWorks): string {
  const { options, supervision } = fit;
  const { kind, iterationCount, converged, topics } = overview;
  const listTopicNumbers = (predicate: (topic: Overview['topics'][number]) => unknown): string =>
    topics
      .filter(predicate)
      .map(({ number }) => number)
      .join(', ');
  const hiddenNumbers = listTopicNumbers((topic) => topic.hidden);
  const subdividedNumbers = listTopicNumbers((topic) => topic.subtopics);
  const generatedNameNumbers = listTopicNumbers((topic) => topic.writtenBy);
  const seededTopicCount = Object.keys(options.seedWords ?? {}).length;
  return joinSentences(
    cite(
      t(
        'With Topic Lens {0} we fitted {1}, with {2} topics and random seed {3}.',
        version,
        MODEL_DESCRIPTIONS[kind].getName(),
        options.topics,
        options.seed,
      ),
      ...MODEL_DESCRIPTIONS[kind].works,
    ),
    describeCovariateModel(overview),
    describeInitialization(fit),
    (options.starts ?? 1) > 1 && t('The best of {0} starts was kept.', options.starts ?? 1),
    (['alpha', 'beta', 'shrinkage'] as const)
      .flatMap((key) => (options[key] === undefined ? [] : t('{0} was fixed at {1}.', key, options[key])))
      .join(' '),
    !!options.meaning &&
      t(
        'The sentence encoder {0} gave each document a vector.',
        options.meaning === true ? DEFAULT_ENCODER.name : options.meaning,
      ),
    supervision?.examples &&
      t(
        '{0} documents that were already sorted served as examples.',
        formatInteger(supervision.examples.filter((topic) => topic >= 0).length),
      ),
    seededTopicCount > 0 && t('{0} topics were steered by seed words.', seededTopicCount),
    converged
      ? t('The fit converged after {0} iterations.', iterationCount)
      : t('The fit was stopped after {0} iterations, before it had converged.', iterationCount),
    annotations.groups.length > 0 &&
      t(
        'These topics were merged after the fit: {0}.',
        annotations.groups.map(({ members }) => members.map((member) => member + 1).join('+')).join(', '),
      ),
    hiddenNumbers && t('These topics were hidden after the fit, and are not shown: {0}.', hiddenNumbers),
    subdividedNumbers &&
      t('These topics were opened into subtopics, each by a model of its own documents: {0}.', subdividedNumbers),
    overview.correctedCount > 0 &&
      t(
        '{0} documents were given their topics by a person, and {1} similar ones followed.',
        formatInteger(overview.correctedCount),
        formatInteger(overview.propagatedCount),
      ),
    generatedNameNumbers &&
      t(
        'The names of these topics are model-written, by {0}: {1}.',
        [...new Set(topics.flatMap((topic) => topic.writtenBy ?? []))].join(', '),
        generatedNameNumbers,
      ),
    cite(
      t('Unless said otherwise, words are ranked by relevance with weight 0.6 (Sievert and Shirley 2014).'),
      'relevance',
    ),
  );
}

function describeChecks(study: LoadedStudy, cite: CiteWorks): string {
  const { comparison, stability } = study.annotations;
  const { config, overrides, options } = study.fit;
  const results = computeValidationResults(study);
  const { word, topic, coding, agreement } = results?.overall ?? {};
  const formatProportion = ({ estimate, lower, upper }: ProportionEstimate): string =>
    t('{0} (95% interval {1} to {2})', ...[estimate, lower, upper].map((value) => formatPercent(value, 0)));
  return joinSentences(
    (overrides.topics ?? config.topics) === undefined &&
      !options.examples &&
      options.init &&
      t('The number of topics was chosen automatically, from the documents.'),
    comparison &&
      cite(
        t(
          'Models of {0} topics were compared by held-out likelihood, coherence (Mimno et al. 2011) and exclusivity, which suggested {1}.',
          comparison.asked.join(t(', ')),
          comparison.suggested ?? '',
        ),
        'coherence',
      ),
    stability &&
      t(
        'The model was fitted {0} more times with other seeds: {1} of its {2} topics came back every time, and {3} in under half, where coming back is a similarity of their words of {4} or more.',
        stability.runCount,
        stability.recoveryCounts.filter((count) => count === stability.runCount).length,
        stability.recoveryCounts.length,
        stability.recoveryCounts.filter((count) => 2 * count < stability.runCount).length,
        SAME_TOPIC_SIMILARITY,
      ),
    !!results?.coders.length && t('The topics were judged by people (coders: {0}).', results.coders.length),
    word &&
      cite(
        t(
          'In {0} tasks of word intrusion (Chang et al. 2009), the intruder was found in {1}.',
          results?.tasks.word ?? 0,
          formatProportion(word),
        ),
        'intrusion',
      ),
    topic &&
      cite(
        t(
          'In {0} tasks of topic intrusion (Chang et al. 2009), the intruder was found in {1}.',
          results?.tasks.topic ?? 0,
          formatProportion(topic),
        ),
        'intrusion',
      ),
    coding &&
      t(
        'Blind coding of {0} documents drawn at random agreed with the model in {1}.',
        results?.tasks.coding ?? 0,
        formatProportion(coding),
      ),
    agreement && cite(t('Between the coders, α (Krippendorff 2004) was {0}.', agreement.estimate.toFixed(2)), 'alpha'),
  );
}

export function describeMethods(
  study: LoadedStudy,
  renderer: SectionRenderer,
): { methods: string[]; references: string[] } {
  const { overview } = renderer;
  const references = new Set<string>();
  const cite: CiteWorks = (sentence, ...works) => {
    for (const work of works) references.add(BIBLIOGRAPHY[work]);
    return sentence;
  };
  const methods = [
    describePreprocessing(study, overview),
    describeModel(study, overview, cite),
    describeChecks(study, cite),
    renderer.describeAnalyses(cite),
  ];
  return { methods: methods.filter(Boolean), references: [...references].sort() };
}
