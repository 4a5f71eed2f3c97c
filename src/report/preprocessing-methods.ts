/** The methods paragraph on preprocessing. It reports the sizes of the user's word lists, never their contents. */
import { t } from '@vscode/l10n';
import { describeCommonTerms, describeTextColumns } from '../common/captions';
import { formatInteger, joinSentences } from '../common/formatting';
import { PARTS_OF_SPEECH, type PartOfSpeech } from '../config/option-values';
import { getVariableLabel } from '../rendering/format';
import type { FitResult } from '../storage/study-data';
import type { LoadedStudy } from '../study/loaded-study';
import type { Overview } from '../study/overview';
import { resolveJapaneseRules } from '../tokenization/japanese/tokenizer';

function describeJapanese({ options }: FitResult): string {
  const names: Record<PartOfSpeech, string> = {
    noun: t('nouns'),
    properNoun: t('proper nouns'),
    adverbialNoun: t('adverbial nouns'),
    verb: t('verbs'),
    adjective: t('adjectives'),
    adverb: t('adverbs'),
  };
  const { partsOfSpeech, negation } = resolveJapaneseRules(options, false);
  const listPartsOfSpeech = (isKept: boolean): string =>
    PARTS_OF_SPEECH.filter((part) => partsOfSpeech.includes(part) === isKept)
      .map((part) => names[part])
      .join(t(', '));
  return joinSentences(
    t(
      'Japanese was cut into words with the IPADIC 2.7.0 dictionary, and these were kept: {0}.',
      listPartsOfSpeech(true),
    ),
    listPartsOfSpeech(false) && t('These were dropped: {0}.', listPartsOfSpeech(false)),
    negation && t('Negated words were kept apart from plain ones.'),
  );
}

export function describePreprocessing({ fit }: LoadedStudy, overview: Overview): string {
  const { options, corpus } = fit;
  const { documentCount, fileCount, tokenCount, termCount, rowFilterVariables } = overview;
  const documentFrequencies = fit.getDocumentFrequencies().filter(Boolean).sort();
  const exclusions = overview.exclusions.filter(({ reason }) => reason !== 'ownOutput');
  const countEntries = (list: object = {}): number => Object.keys(list).length;
  const ruleCounts = [options.stopWords, options.keepWords, options.phrases, options.synonyms].map(countEntries);
  const tokenizationSentences = [
    t('Function words and numbers were removed.'),
    corpus.terms.some((term) => /[ぁ-ヿ]/.test(term)) && describeJapanese(fit),
    options.mergeSpellings !== false && t('Inflections were merged.'),
    ruleCounts.some(Boolean) &&
      t(
        'Our own word rules removed {0} words, kept {1}, joined {2} phrases and merged {3} sets of synonyms.',
        ...ruleCounts,
      ),
    corpus.compounds.length > 0 &&
      t('{0} compounds were counted as single terms.', formatInteger(corpus.compounds.length)),
    corpus.repeatedLineHashes.length > 0 &&
      t('{0} lines that repeated across documents were removed.', corpus.repeatedLineHashes.length),
    t(
      'Rarer and commoner terms having been pruned, each term is in {0} to {1} documents.',
      formatInteger(documentFrequencies[0]),
      formatInteger(documentFrequencies[documentFrequencies.length - 1]),
    ),
    describeCommonTerms(overview),
  ];
  return joinSentences(
    overview.hasPassages
      ? t('The documents were {0} passages of {1} files.', formatInteger(documentCount), formatInteger(fileCount))
      : t('There were {0} documents.', formatInteger(documentCount)),
    describeTextColumns({ text: overview.text }),
    exclusions.length > 0 &&
      t(
        'Left out besides: {0}.',
        exclusions.map((exclusion) => `${exclusion.description} (${formatInteger(exclusion.count)})`).join('; '),
      ),
    rowFilterVariables.length > 0 &&
      t(
        'Only some rows were kept, by {0}.',
        rowFilterVariables.map((name) => getVariableLabel(overview, name)).join(', '),
      ),
    ...(corpus.files[0].kind === 'counts' ? [] : tokenizationSentences),
    t('That left {0} tokens of {1} terms.', formatInteger(tokenCount), formatInteger(termCount)),
  );
}
