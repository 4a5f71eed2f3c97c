/** Applies the user's variables, row filters and codes to a fitted corpus. Changing them needs no refit. */
import { t } from '@vscode/l10n';
import { formatQuotedList } from '../../common/captions';
import { createLazyGetter, memoize } from '../../common/collections';
import { joinSentences } from '../../common/formatting';
import { Refusal } from '../../common/refusal';
import type { CodeRule, Defined } from '../../config/options-schema';
import {
  filterDocuments,
  getExclusionReason,
  isAnswered,
  isTextDocument,
  restoreFilteredRows,
  type Corpus,
  type DocumentRegistry,
} from '../../corpus/corpus';
import { summarizeCovariates } from '../../corpus/covariates/summaries';
import { applyRowFilter } from '../../corpus/recoding/conditions';
import { defineVariables } from '../../corpus/recoding/variables';
import type { WordFinder } from '../../corpus/vectorization/word-finder';
import { findCovariate } from '../../stats/design-matrix';
import { resolveRowFilters } from './row-filters';

const MAX_LISTED_TERMS = 12;

export interface EvaluatedCode extends CodeMatch {
  /** Per document of the registry, 1 if it matches the rule. */
  documentMask: Uint8Array;
}

/** A setting that cannot be applied. `name` is its variable or code, or empty if the whole file is invalid. */
export interface SettingProblem {
  kind: 'file' | 'variable' | 'unresolvedVariable' | 'rowFilter' | 'code';
  name: string;
  message: string;
}

function listDocumentsWithMixtures(registry: DocumentRegistry): Uint32Array {
  return filterDocuments(registry, (d) => !registry.reason[d] || getExclusionReason(registry, d) === 'filteredAtFit');
}

export class Definitions {
  /** The corpus with the variables added to its covariates, and the filtered-out rows marked as excluded. */
  readonly getCorpus = createLazyGetter((): Corpus => {
    const { covariates } = this.getVariables();
    const { rows, failures } = this.getRowFilters();
    if (failures.length > 0 && !this.skipsInvalidEntries) throw new Refusal(failures[0].reason);
    const corpus = { ...this.fittedCorpus, covariates, registry: this.getUnfilteredRegistry() };
    return { ...corpus, registry: applyRowFilter(corpus, covariates, { rows }) };
  });
  /** Every row or text that passes the row filter. */
  readonly getAllDocuments = createLazyGetter(() =>
    filterDocuments(this.getCorpus().registry, (d) => isTextDocument(this.getCorpus(), d)),
  );
  /** Those of `getAllDocuments` that are not blank. */
  readonly getAnsweredDocuments = createLazyGetter(() =>
    this.getAllDocuments().filter((d) => isAnswered(this.getCorpus(), d)),
  );
  /** Those of `getAllDocuments` that were fitted, or that only the fit's row filter left out. */
  readonly getModelledDocuments = createLazyGetter(() => {
    const { registry } = this.getCorpus();
    if (registry === this.fittedCorpus.registry) return this.fittedDocuments;
    const documents = listDocumentsWithMixtures(registry);
    const isWholeFit = documents.length === this.fittedDocuments.length && documents.every((d) => !registry.reason[d]);
    return isWholeFit ? this.fittedDocuments : documents;
  });
  /** The documents that `getModelledDocuments` would have with no row filter. */
  readonly getUnfilteredDocuments = createLazyGetter(() =>
    this.fittedCorpus.registry.unfilteredReason
      ? listDocumentsWithMixtures(this.getUnfilteredRegistry())
      : this.fittedDocuments,
  );
  /** The registry as it is with no row filter, not even the fit's. */
  readonly getUnfilteredRegistry = createLazyGetter(() => restoreFilteredRows(this.fittedCorpus));
  readonly getCovariateSummaries = createLazyGetter(() =>
    summarizeCovariates(this.getCorpus(), this.getModelledDocuments()),
  );
  readonly getCodes = createLazyGetter(
    () =>
      new Map(
        Object.entries(this.defined.codes ?? {})
          .filter(([name]) => !this.getSkippedCodes().has(name))
          .map(([name, rule]) => [name, this.evaluateRule(rule, name)]),
      ),
  );
  /** Per code that `skipsInvalidEntries` leaves out of `getCodes`, the reason. */
  readonly getSkippedCodes = createLazyGetter(() => {
    const problems = new Map<string, string>();
    if (!this.skipsInvalidEntries) return problems;
    for (const [name, { any = [], all = [], none = [] }] of Object.entries(this.defined.codes ?? {})) {
      const problem = this.findProblem(name, [...any, ...all, ...none]);
      if (problem) problems.set(name, problem);
    }
    return problems;
  });
  readonly getVariables = createLazyGetter(() => defineVariables(this.fittedCorpus.covariates, this.defined));
  readonly getRowFilters = createLazyGetter(() =>
    resolveRowFilters(
      this.defined,
      this.getVariables().covariates,
      { ...this.fittedCorpus, registry: this.getUnfilteredRegistry() },
      this.getUnfilteredDocuments(),
    ),
  );
  private readonly designProblems = new Map<string, string>();

  /**
   * @param skipsInvalidEntries whether an invalid row filter or code is left out and reported by `listProblems`.
   * Otherwise each result that depends on it is refused.
   */
  constructor(
    readonly defined: Defined,
    readonly fittedCorpus: Corpus,
    private readonly fittedDocuments: Uint32Array,
    private readonly wordFinder: WordFinder,
    private readonly skipsInvalidEntries = false,
  ) {}

  /** Returns the result of applying `defined` to the same corpus. */
  withDefined(defined: Defined): Definitions {
    return new Definitions(defined, this.fittedCorpus, this.fittedDocuments, this.wordFinder, this.skipsInvalidEntries);
  }

  /** Returns why the variable `name` cannot be the sample's `key`, or undefined if it can. */
  findDesignProblem(key: 'cluster' | 'weights', name: string): string | undefined {
    return (
      memoize(this.designProblems, `${key} ${name}`, () => {
        try {
          const covariate = findCovariate(name, this.getVariables().covariates);
          return key === 'weights' && (covariate.type !== 'number' || covariate.values.some((weight) => weight < 0))
            ? t('`weights` cannot be `{0}`. Choose a covariate whose values are all non-negative numbers.', name)
            : '';
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          return error.message;
        }
      }) || undefined
    );
  }

  /** The setting `key`, unless it is invalid and `skipsInvalidEntries` is set. */
  getDesignVariable(key: 'cluster' | 'weights'): string | undefined {
    const name = this.defined[key];
    return name && this.skipsInvalidEntries && this.findDesignProblem(key, name) ? undefined : name;
  }

  /** Lists the invalid variables, and the row filters and codes that were skipped. Each cause is stated once. */
  listProblems(): SettingProblem[] {
    const { covariates, variableByNotice } = this.getVariables();
    const failures = this.skipsInvalidEntries ? this.getRowFilters().failures : [];
    return [
      ...Array.from(variableByNotice, ([message, name]): SettingProblem => {
        const isResolved = covariates.some((covariate) => covariate.name === name);
        return { kind: isResolved ? 'variable' : 'unresolvedVariable', name, message };
      }),
      ...failures.map(({ name, reason }): SettingProblem => {
        const status = t('Rows are not filtered by `{0}`.', name);
        return { kind: 'rowFilter', name, message: joinSentences(status, !variableByNotice.has(reason) && reason) };
      }),
      ...(['cluster', 'weights'] as const).flatMap((key): SettingProblem[] => {
        const name = this.defined[key];
        const problem = name && this.findDesignProblem(key, name);
        return problem
          ? [{ kind: 'file', name: '', message: joinSentences(t('The setting `{0}` is not applied.', key), problem) }]
          : [];
      }),
      ...Array.from(this.getSkippedCodes(), ([name, message]): SettingProblem => ({ kind: 'code', name, message })),
    ];
  }

  /** A document matches if it contains at least one word of `any`, every word of `all`, and no word of `none`. */
  evaluateRule({ any = [], all = [], none = [] }: CodeRule, name = ''): EvaluatedCode {
    const documentMask = new Uint8Array(this.fittedCorpus.registry.file.length);
    const [anyMasks, allMasks, noneMasks] = [any, all, none].map((words) =>
      words.map((word) => this.wordFinder.find(word).documentMask),
    );
    let documentCount = 0;
    for (const d of any.length + all.length > 0 ? this.getAnsweredDocuments() : []) {
      const hasWord = (wordMask: Uint8Array): boolean => wordMask[d] === 1;
      const isMatch =
        (anyMasks.length === 0 || anyMasks.some(hasWord)) && allMasks.every(hasWord) && !noneMasks.some(hasWord);
      documentMask[d] = Number(isMatch);
      documentCount += documentMask[d];
    }
    const ruleWords = [...any, ...all, ...none];
    const words = ruleWords.map((word) => {
      const { documentMask: wordMask, terms } = this.wordFinder.find(word);
      return {
        word,
        terms: terms.slice(0, MAX_LISTED_TERMS),
        documentCount: this.getAnsweredDocuments().filter((d) => wordMask[d]).length,
      };
    });
    return { documentMask, documentCount, words, problem: this.findProblem(name, ruleWords) };
  }

  private findProblem(name: string, words: string[]): string | undefined {
    const unsearchableWords = words.filter((word) => !this.wordFinder.find(word).isSearchable);
    if (unsearchableWords.length > 0)
      return t(
        'The code “{0}” has words that are not counted, such as stop words: {1}. List them in keepWords, and fit again.',
        name,
        formatQuotedList(unsearchableWords),
      );
    const lacksPrunedTerms = !this.fittedCorpus.pruned && this.fittedCorpus.files[0].kind !== 'counts';
    return lacksPrunedTerms
      ? t('This model does not hold the words that were pruned, so codes would miss them. Fit it again.')
      : undefined;
  }
}

export interface CodeMatch {
  documentCount: number;
  words: { word: string; documentCount: number; terms: string[] }[];
  /** Why the rule's counts would be incomplete, if they would. */
  problem?: string;
}
