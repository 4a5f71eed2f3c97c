/** The exported settings files: one refits the exported term counts, and the other the original texts. */
import { pickModelOptions, pickWordRules, type Options } from '../config/options-schema';
import { isPassage } from '../corpus/corpus';
import { WordRanker } from '../metrics/word-ranker';
import type { Covariate } from '../stats/covariate';
import { createNamingWordsGetter } from '../study/annotations/names';
import { resolveSeedWords } from '../study/fitting/prepare';
import type { LoadedStudy } from '../study/loaded-study';
import { getSurveyDesign } from '../study/sample/estimation-context';

export const EXPORTED_SETTINGS_SIGNATURE = '{\n  "$comment": "Exported by Topic Lens.';

function createNamesSetting({ fit, annotations }: LoadedStudy): Options['names'] {
  const getNamingWords = createNamingWordsGetter(new WordRanker(fit.getTopics()), fit.corpus.terms);
  const names = annotations.topics.flatMap(({ customName }, topic) =>
    customName ? [[customName, getNamingWords(topic)] as const] : [],
  );
  return names.length > 0 ? Object.fromEntries(names) : undefined;
}

export function createTextRefitSettings(study: LoadedStudy): Options {
  const { cluster, weights } = getSurveyDesign(study);
  return {
    $comment:
      'Exported by Topic Lens. `topic-lens fit PATH --config settings.json` fits the texts again with these settings.',
    ...study.fit.options,
    ...study.definitions.defined,
    cluster: cluster || undefined,
    weights: weights || undefined,
    names: createNamesSetting(study),
  };
}

/** @param effectsCluster the name that the exported effects were clustered by */
export function createCountRefitSettings(
  study: LoadedStudy,
  covariates: Covariate[],
  effectsCluster?: string | null,
): Options {
  const { corpus, options, modelledDocuments } = study.fit;
  const { cluster, weights } = getSurveyDesign(study);
  // Counts have no source files, so the clusters of passages must be named.
  const passageCluster = covariates.find(({ name }) => name === effectsCluster)?.name ?? 'path';
  const seeds = resolveSeedWords(corpus, options)[0].map((terms) => terms.map((term) => corpus.terms[term]));
  const types = covariates.flatMap(({ name, type }) =>
    type === 'category' || type === 'tags' ? [[name, type] as const] : [],
  );
  return {
    $comment: 'Exported by Topic Lens. `topic-lens fit corpus.ldac` refits the model with these settings.',
    ...pickModelOptions(options),
    // The counts are already tokenized, but inference on new text still needs the word rules.
    ...pickWordRules(options),
    names: createNamesSetting(study),
    weights: weights || undefined,
    cluster:
      cluster || (modelledDocuments.some((document) => isPassage(corpus, document)) ? passageCluster : undefined),
    seedWords:
      options.seedWords &&
      Object.fromEntries(
        Object.keys(options.seedWords).flatMap((name, topic) =>
          seeds[topic].length > 0 ? [[name, seeds[topic]]] : [],
        ),
      ),
    covariateTypes: Object.fromEntries(types),
    // The variables are already recoded, but a CSV file stores no labels, level order or reference level.
    variables: Object.fromEntries(
      covariates.flatMap(({ name, label, levelLabels, levels, reference, isScale }) =>
        reference || isScale || label || levelLabels
          ? [[name, { label, labels: levelLabels, order: reference || isScale ? levels : undefined, reference }]]
          : [],
      ),
    ),
  };
}
