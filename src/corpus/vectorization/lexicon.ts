import { createLazyGetter } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import type { SplitUnit } from '../../config/option-values';
import type { Options } from '../../config/options-schema';
import { getBagOfWords, remapTerms, type BagOfWords, type DocumentTermMatrix } from '../../stats/document-term-matrix';
import { DEFAULT_LANGUAGES, type Languages } from '../../tokenization/language';
import { TokenRole } from '../../tokenization/surface-forms';
import { TextAnalyzer } from '../../tokenization/text-analyzer';
import type { Compound, Corpus } from '../corpus';
import type { Prose } from '../formats/types';
import { createTextSketcher } from '../identity/document-hashes';
import { createSketch, type Sketch } from '../identity/sketch';
import { CompoundMatcher } from './compound-matcher';
import { splitIntoDocuments, type FittedPreprocessing } from './documents';
import { NGRAM_KEY_SEPARATOR } from './ngram-counts';
import { listTextSpans, SegmentField, TokenStreamWriter, type SegmentSpan } from './token-stream';
import { countTerms, type Vocabulary } from './vocabulary';

export interface TermOccurrence {
  term: number;
  start: number;
  end: number;
  /** For a compound, the terms of its words that are also counted separately. */
  standaloneTerms?: number[];
}

/** Finds and counts the terms of a corpus in any text, using the word rules that the corpus was read with. */
export class Lexicon {
  readonly analyzer: TextAnalyzer;
  /** The default for a text that is too short for language detection. */
  readonly languages: Languages;
  readonly getPreprocessing = createLazyGetter((): FittedPreprocessing => ({
    repeatedLineCounts: new Map(Array.from(this.corpus.repeatedLineHashes, (hash) => [hash, 0])),
    proseFileCount: this.corpus.files.filter(({ kind }) => kind === 'prose').length,
    compounds: this.corpus.compounds,
  }));
  private readonly getCompoundMatcher = createLazyGetter(
    () => new CompoundMatcher(this.corpus.compounds, this.analyzer.forms),
  );
  private readonly getTermsByKey = createLazyGetter(() => new Map(this.corpus.keys.map((key, term) => [key, term])));
  private readonly getTermsByLabel = createLazyGetter(
    () => new Map(this.corpus.terms.map((label, term) => [label.toLowerCase(), term])),
  );

  constructor(
    private readonly corpus: Pick<Corpus, 'terms' | 'keys' | 'files' | 'repeatedLineHashes' | 'compounds'>,
    options: Options,
  ) {
    this.analyzer = new TextAnalyzer(options);
    this.languages = corpus.files.find((file) => file.languages)?.languages ?? DEFAULT_LANGUAGES;
  }

  private findTerm(key: string, label: string): number | undefined {
    const termByKey = this.getTermsByKey().get(key);
    // An LDA-C vocabulary can contain both "tax" and "taxes" with the same key, so an exact label match wins.
    const termByLabel = this.getTermsByLabel().get(label.toLowerCase());
    return termByLabel !== undefined && (termByKey === undefined || this.corpus.keys[termByLabel] === key)
      ? termByLabel
      : termByKey;
  }

  private tokenizeProse(prose: Prose, defaultLanguages?: Languages): SegmentSpan {
    const writer = new TokenStreamWriter(this.analyzer);
    writer.addText(prose, this.analyzer.resolveLanguages(prose.text, defaultLanguages));
    return listTextSpans(writer.flush())[0];
  }

  /** Tokenizes `prose` as the corpus's files were, and returns its similarity sketch, for matching it to one of them. */
  sketchText(prose: Prose): Sketch {
    const [document] = splitIntoDocuments(this.tokenizeProse(prose), 'file', this.getPreprocessing());
    const sketch = createSketch();
    createTextSketcher(this.analyzer.forms)(document, sketch);
    return sketch;
  }

  /** Maps the counts of another vocabulary onto the terms of the corpus. Unknown terms are dropped. */
  mapCounts({ terms, keys, counts }: Vocabulary): DocumentTermMatrix {
    const termMapping = Int32Array.from(terms, (label, term) => this.findTerm(keys[term], label) ?? -1);
    return remapTerms(counts, termMapping, this.corpus.terms.length);
  }

  /** Tokenizes `prose` once. The returned function gives each document's line and bag of words for a split unit. */
  createTermCounter(
    prose: Prose,
    defaultLanguages?: Languages,
  ): (split: SplitUnit) => { line: number; bag: BagOfWords }[] {
    const text = this.tokenizeProse(prose, defaultLanguages);
    return (split) => {
      const documents = splitIntoDocuments(text, split, this.getPreprocessing());
      const counts = this.mapCounts(countTerms(this.analyzer.forms, documents, this.getCompoundMatcher()));
      return documents.map(({ span }, d) => ({
        line: span.stream.segments[span.from + SegmentField.line],
        bag: getBagOfWords(counts, d),
      }));
    };
  }

  /** Counts the terms of `text` as a single document. */
  toBagOfWords(text: string): BagOfWords {
    return this.createTermCounter({ text, headings: [] }, this.languages)('file')[0].bag;
  }

  /** Returns the non-overlapping occurrences of corpus terms in `text`. */
  findTermOccurrences(text: string, defaultLanguages = this.languages): TermOccurrence[] {
    const { analyzer } = this;
    const compoundMatcher = this.getCompoundMatcher();
    const { length, formIds, starts, ends } = analyzer.tokenize(
      text,
      analyzer.resolveLanguages(text, defaultLanguages),
    );
    // Each token is packed as its form id × 2, plus 1 if it is adjacent to the previous token.
    const tokens = formIds
      .slice(0, length)
      .map((form, index) => 2 * form + Number(analyzer.isAdjacentToPrevious(text, index)));
    const findTokenTerm = (index: number): number | undefined => {
      const { key, label, role } = analyzer.forms.list[formIds[index]];
      return role >= TokenRole.term ? this.findTerm(key, label) : undefined;
    };
    const occurrences: TermOccurrence[] = [];
    for (let index = 0; index < length; index = compoundMatcher.matchEnd) {
      const compound = compoundMatcher.compounds[compoundMatcher.matchLongest(tokens, index, length)] as
        Compound | undefined;
      const standaloneTerms = compound?.standaloneWordIndices.flatMap(
        (wordIndex) => findTokenTerm(index + wordIndex) ?? [],
      );
      const term = compound
        ? (this.findTerm(compound.key, compound.label) ?? standaloneTerms?.[0])
        : findTokenTerm(index);
      if (term !== undefined)
        occurrences.push({
          term,
          start: starts[index],
          end: ends[compoundMatcher.matchEnd - 1],
          ...(standaloneTerms && { standaloneTerms }),
        });
    }
    return occurrences;
  }

  /** Resolves `query` to the term with that label, else to the terms of its words, else to a compound containing it. */
  lookUpTerms(query: string): number[] {
    const exactTerm = this.getTermsByLabel().get(normalizeName(query));
    if (exactTerm !== undefined) return [exactTerm];
    const terms = [...new Set(this.findTermOccurrences(query).map(({ term }) => term))];
    if (terms.length > 0) return terms;
    const keys = this.analyzer.extractTerms(query, this.languages).map(({ key }) => key);
    const containingTerm = this.corpus.keys.findIndex(
      (termKey) => keys.length > 0 && keys.every((key) => termKey.split(NGRAM_KEY_SEPARATOR).includes(key)),
    );
    return containingTerm < 0 ? [] : [containingTerm];
  }
}
