/** Merges surface forms into terms, counts them, and prunes terms by document frequency. */
import { compareCodeUnits, findTopIndices, range, sum } from '../../common/collections';
import { DEFAULT_MAX_TERMS, getDefaultMaxDocumentShare, getDefaultMinDocuments } from '../../config/defaults';
import type { Options } from '../../config/options-schema';
import {
  computeDocumentFrequencies,
  countTotalTokens,
  DocumentTermMatrixBuilder,
  remapTerms,
  type DocumentTermMatrix,
} from '../../stats/document-term-matrix';
import { TokenRole, type SurfaceFormTable } from '../../tokenization/surface-forms';
import { CompoundMatcher } from './compound-matcher';
import { forEachTokenRange, type TokenizedDocument } from './documents';
import { countSpanTokens } from './token-stream';

export interface Vocabulary {
  terms: string[];
  keys: string[];
  counts: DocumentTermMatrix;
}

export interface UnprunedVocabulary extends Vocabulary {
  /** The terms that `keepWords` protects. */
  protectedTerms: Set<number>;
}

/** A term's label is its shortest form with this frequency relative to its most frequent: "policy", not "policies". */
const MIN_LABEL_FREQUENCY_RATIO = 0.2;

/** Returns the concatenated form ids of `documents`, with compounds replacing their words, and the document offsets. */
function flattenFormIds(documents: TokenizedDocument[], compoundMatcher: CompoundMatcher): [Uint32Array, Uint32Array] {
  const tokenCount = sum(documents.map(({ span }) => (span ? countSpanTokens(span) : 0)));
  // In the worst case, a two-word compound with two standalone words turns 2 tokens into 3.
  const formIds = new Uint32Array(Math.ceil(1.5 * tokenCount));
  const offsets = new Uint32Array(documents.length + 1);
  let length = 0;
  const appendRange = (tokens: Uint32Array, from: number, to: number): void => {
    for (let index = from; index < to; index = compoundMatcher.matchEnd) {
      const compound = compoundMatcher.matchLongest(tokens, index, to);
      formIds[length++] = compound < 0 ? tokens[index] >>> 1 : compoundMatcher.compoundFormIds[compound];
      if (compound >= 0)
        for (const wordIndex of compoundMatcher.compounds[compound].standaloneWordIndices)
          formIds[length++] = tokens[index + wordIndex] >>> 1;
    }
  };
  documents.forEach((document, d) => {
    forEachTokenRange(document, appendRange);
    offsets[d + 1] = length;
  });
  return [formIds.subarray(0, length), offsets];
}

/** Returns the label id for `formIds`, which share a key. */
function selectLabel(formIds: number[], { labelIds, strings }: SurfaceFormTable, formFrequencies: Uint32Array): number {
  const labelFrequencies = new Map<number, number>();
  for (const form of formIds)
    labelFrequencies.set(labelIds[form], (labelFrequencies.get(labelIds[form]) ?? 0) + formFrequencies[form]);
  const maxFrequency = Math.max(...labelFrequencies.values());
  const frequentLabels = [...labelFrequencies].filter(([, count]) => count >= MIN_LABEL_FREQUENCY_RATIO * maxFrequency);
  const [[label]] = frequentLabels.sort(
    (a, b) =>
      strings[a[0]].length - strings[b[0]].length || b[1] - a[1] || compareCodeUnits(strings[b[0]], strings[a[0]]),
  );
  return label;
}

/** Returns the label id for each key id; −1 for a key that no form in `usedForms` has. */
function assignLabelsToKeys(forms: SurfaceFormTable, usedForms: number[], formFrequencies: Uint32Array): Int32Array {
  const { labelIds, keyIds } = forms;
  const labelByKey = new Int32Array(forms.strings.length).fill(-1);
  const formsByAmbiguousKey = new Map<number, number[]>();
  for (const form of usedForms) {
    if (labelByKey[keyIds[form]] < 0) labelByKey[keyIds[form]] = labelIds[form];
    else if (labelByKey[keyIds[form]] !== labelIds[form]) formsByAmbiguousKey.set(keyIds[form], []);
  }
  for (const form of usedForms) formsByAmbiguousKey.get(keyIds[form])?.push(form);
  formsByAmbiguousKey.forEach((formIds, key) => (labelByKey[key] = selectLabel(formIds, forms, formFrequencies)));
  return labelByKey;
}

/** Sorts the ids of distinct strings in place. Three code units packed into one number decide most comparisons. */
function sortStringIds(stringIds: number[], strings: string[]): number[] {
  const packedPrefixes = new Float64Array(strings.length);
  for (const id of stringIds) {
    const string = strings[id];
    for (let i = 0; i < 3; i++)
      packedPrefixes[id] = 0x10000 * packedPrefixes[id] + (i < string.length ? string.charCodeAt(i) : 0);
  }
  return stringIds.sort((a, b) =>
    (packedPrefixes[a] === packedPrefixes[b] ? strings[a] < strings[b] : packedPrefixes[a] < packedPrefixes[b])
      ? -1
      : 1,
  );
}

/** Returns the terms sorted by label, and the term index of each form, or −1. */
function mergeForms(
  forms: SurfaceFormTable,
  formFrequencies: Uint32Array,
): [Omit<UnprunedVocabulary, 'counts'>, Int32Array] {
  const { strings, keyIds, roles } = forms;
  const usedForms = range(roles.length).filter((form) => formFrequencies[form] > 0 && roles[form] >= TokenRole.term);
  const labelByKey = assignLabelsToKeys(forms, usedForms, formFrequencies);
  // Two languages can stem one word to different keys. It remains one term, with the key that sorts first.
  const keyByLabel = new Int32Array(strings.length).fill(-1);
  const labels: number[] = [];
  for (const form of usedForms) {
    const key = keyIds[form];
    const existingKey = keyByLabel[labelByKey[key]];
    if (existingKey < 0) labels.push(labelByKey[key]);
    if (existingKey < 0 || (existingKey !== key && strings[key] < strings[existingKey]))
      keyByLabel[labelByKey[key]] = key;
  }

  const termByLabel = new Int32Array(strings.length);
  sortStringIds(labels, strings).forEach((label, term) => (termByLabel[label] = term));
  const termByForm = new Int32Array(roles.length).fill(-1);
  for (const form of usedForms) termByForm[form] = termByLabel[labelByKey[keyIds[form]]];
  const vocabulary = {
    terms: labels.map((label) => strings[label]),
    keys: labels.map((label) => strings[keyByLabel[label]]),
    protectedTerms: new Set(
      usedForms.filter((form) => roles[form] === TokenRole.protectedTerm).map((form) => termByForm[form]),
    ),
  };
  return [vocabulary, termByForm];
}

function countFormFrequencies(formIds: Uint32Array, formCount: number): Uint32Array {
  const formFrequencies = new Uint32Array(formCount);
  for (let i = 0; i < formIds.length; i++) formFrequencies[formIds[i]]++;
  return formFrequencies;
}

/** Builds the unpruned vocabulary and document-term matrix of `documents`. */
export function countTerms(
  forms: SurfaceFormTable,
  documents: TokenizedDocument[],
  compoundMatcher: CompoundMatcher,
): UnprunedVocabulary {
  const [formIds, offsets] = flattenFormIds(documents, compoundMatcher);
  const [vocabulary, termByForm] = mergeForms(forms, countFormFrequencies(formIds, forms.list.length));
  const builder = new DocumentTermMatrixBuilder(documents.length, vocabulary.terms.length, formIds.length);
  for (let d = 0; d < documents.length; d++) {
    for (let i = offsets[d]; i < offsets[d + 1]; i++)
      if (termByForm[formIds[i]] >= 0) builder.add(termByForm[formIds[i]], 1);
    builder.endDocument();
  }
  return { ...vocabulary, counts: builder.build() };
}

type PruningLimits = Required<Pick<Options, 'minDocuments' | 'maxDocumentShare' | 'maxTerms'>>;

/**
 * Selects the terms within the frequency limits. Also returns the pruned terms, the too-common terms and the limits.
 *
 * @param seedKeys the keys of the seed words, which are exempt from the limits
 */
export function pruneTerms(
  unpruned: UnprunedVocabulary,
  options: Options,
  seedKeys = new Set<string>(),
): Vocabulary & { commonTerms: string[]; pruned: Vocabulary; limits: PruningLimits } {
  const { counts, keys } = unpruned;
  const protectedTerms = new Set([
    ...unpruned.protectedTerms,
    ...range(seedKeys.size && keys.length).filter((term) => seedKeys.has(keys[term])),
  ]);
  const documentFrequencies = computeDocumentFrequencies(counts);
  const documentCount = sum(counts.offsets.subarray(1).map((end, d) => Number(end > counts.offsets[d])));
  const selectTerms = (
    defaultMinDocuments: number,
    defaultMaxDocumentShare: number,
  ): { limits: PruningLimits; chosen: number[]; common: number[] } => {
    const {
      minDocuments = defaultMinDocuments,
      maxDocumentShare = defaultMaxDocumentShare,
      maxTerms = DEFAULT_MAX_TERMS,
    } = options;
    const isCommon = (term: number): boolean =>
      documentFrequencies[term] > maxDocumentShare * documentCount && !protectedTerms.has(term);
    const chosen = findTopIndices(counts.termCount, maxTerms, (term) => {
      if (protectedTerms.has(term)) return Number.MAX_VALUE;
      return documentFrequencies[term] >= minDocuments && !isCommon(term) ? documentFrequencies[term] : -Infinity;
    });
    return {
      limits: { minDocuments, maxDocumentShare, maxTerms },
      chosen,
      common: range(counts.termCount).filter(isCommon),
    };
  };
  const meanLength = countTotalTokens(counts) / documentCount;
  const defaultSelection = selectTerms(
    getDefaultMinDocuments(documentCount, meanLength),
    getDefaultMaxDocumentShare(documentCount, meanLength),
  );
  // The default limits are disabled if they leave at most one term, as when all documents are identical or disjoint.
  const { limits, chosen, common } = defaultSelection.chosen.length > 1 ? defaultSelection : selectTerms(1, 1);
  const createSubVocabulary = (terms: number[]): Vocabulary => {
    const newIndices = new Int32Array(counts.termCount).fill(-1);
    terms.sort((a, b) => a - b).forEach((term, index) => (newIndices[term] = index));
    return {
      terms: terms.map((term) => unpruned.terms[term]),
      keys: terms.map((term) => keys[term]),
      counts: remapTerms(counts, newIndices, terms.length),
    };
  };
  const chosenTerms = new Set(chosen);
  return {
    ...createSubVocabulary(chosen),
    pruned: createSubVocabulary(range(counts.termCount).filter((term) => !chosenTerms.has(term))),
    commonTerms: common
      .sort((a, b) => documentFrequencies[b] - documentFrequencies[a])
      .map((term) => unpruned.terms[term]),
    limits,
  };
}
