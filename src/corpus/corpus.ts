/** The corpus data model, and accessors for its document registry. */
import type { Covariate } from '../stats/covariate';
import type { DocumentTermMatrix } from '../stats/document-term-matrix';
import type { Languages } from '../tokenization/language';
import type { ExclusionReason } from './exclusion-reasons';

/**
 * Kinds of column that are neither stored nor exported unless the options name them. Model files store these values.
 */
export const PRIVATE_COLUMN_KINDS = ['text', 'name', 'contact', 'sensitive'] as const;
export type PrivateColumnKind = (typeof PRIVATE_COLUMN_KINDS)[number];

export interface SourceFile {
  path: string;
  kind: 'prose' | 'table' | 'counts' | 'skipped';
  title?: string;
  encoding?: string;
  /** Fingerprints of the file's bytes and of its decoded text, at read time. */
  byteHash?: string;
  textHash?: string;
  /** Tables only: the worksheet, the text columns, their languages, and a title (text prefix) for each row. */
  sheet?: string;
  textColumns?: string[];
  languages?: Languages;
  rowTitles?: string[];
  /** Tables only: the names of all columns, their hash, and the column that identifies the rows, if any. */
  columns?: string[];
  columnsHash?: number;
  idColumn?: string;
  /** In-memory documents only: the ids that the caller supplied. */
  rowIds?: string[];
}

/** Columnar index of all documents, modelled or excluded, in input order. A skipped file counts as one document. */
export interface DocumentRegistry {
  /** Index into `Corpus.files`. */
  file: Uint32Array;
  /** 1-based number of a passage or row within its file; 0 for a whole file. */
  partNumber: Uint32Array;
  /** 1-based line on which the document starts. */
  line: Uint32Array;
  /** A prose document's UTF-16 range in its file's text. */
  start: Uint32Array;
  end: Uint32Array;
  /** 0 if modelled, else 1 + an index into `reasonNames`. */
  reason: Uint8Array;
  reasonNames: ExclusionReason[];
  /** What `reason` was before the fit's row filter. Present if the filtered rows have term counts. */
  unfilteredReason?: Uint8Array;
}

/** What identifies the documents in later versions of their files. It contains no text. */
export interface DocumentHashes {
  /** Per document, the hash of all cells of its row, or of its text; 0 for a skipped file. */
  contents: Float64Array;
  /** Per document, the hash of its id, or 0. Absent if no table has an id column. */
  rowIds?: Float64Array;
  /** One sketch for each document of a prose file, in registry order. */
  sketches: Uint16Array;
}

export const NOTICE_KINDS = [
  'brokenHeader',
  'badBytes',
  'duplicate',
  'otherSheets',
  'noMetadata',
  'unusedMetadata',
] as const;

/** A warning about a file that did not prevent it from being read. */
export interface Notice {
  kind: (typeof NOTICE_KINDS)[number];
  path: string;
  detail?: string;
}

/** A word sequence that is counted as one term. */
export interface Compound {
  /** The keys of its words, joined by `NGRAM_KEY_SEPARATOR`. */
  key: string;
  label: string;
  /** Indices of the words that are also counted as separate terms. */
  standaloneWordIndices: number[];
}

export interface Corpus {
  files: SourceFile[];
  registry: DocumentRegistry;
  /** Absent for model formats 1 and 2, and for LDA-C input. */
  hashes?: DocumentHashes;
  /** Each has one row per registry document, as does `counts`. */
  covariates: Covariate[];
  /** Columns that are not stored because they contain free text or personal data. */
  privateColumns: { name: string; kind: PrivateColumnKind }[];
  counts: DocumentTermMatrix;
  /** Per term, the display label and the key that tokens are matched against. */
  terms: string[];
  keys: string[];
  /** The pruned terms and their counts, for codes and searches. Absent for model format 1 and LDA-C input. */
  pruned?: Pick<Corpus, 'terms' | 'keys' | 'counts'>;
  /** Terms that were pruned for exceeding `maxDocumentShare`. */
  commonTerms: string[];
  notices: Notice[];
  /** The most frequent of the lines that were removed as boilerplate, each with its document count. */
  repeatedLines: { text: string; documents: number }[];
  /** Hashes of all boilerplate lines, so that they can also be removed from new text. */
  repeatedLineHashes: Float64Array;
  compounds: Compound[];
  suggestedPhrases: { phrase: string; count: number }[];
}

export function getExclusionReason(
  { reason, reasonNames }: DocumentRegistry,
  document: number,
): ExclusionReason | undefined {
  return reason[document] === 0 ? undefined : reasonNames[reason[document] - 1];
}

/** Returns a copy of `registry` that assigns `reason` to each document matching `predicate`, even an excluded one. */
export function overrideExclusionReason(
  registry: DocumentRegistry,
  reason: ExclusionReason,
  predicate: (document: number) => boolean,
): DocumentRegistry {
  const reasonNames = [...new Set([...registry.reasonNames, reason])];
  const code = 1 + reasonNames.indexOf(reason);
  return {
    ...registry,
    reasonNames,
    reason: registry.reason.map((currentCode, document) => (predicate(document) ? code : currentCode)),
  };
}

/** Returns a copy of `registry` that excludes the modelled documents matching `predicate`. Existing reasons stay. */
export function excludeDocuments(
  registry: DocumentRegistry,
  reason: ExclusionReason,
  predicate: (document: number) => boolean,
): DocumentRegistry {
  return overrideExclusionReason(
    registry,
    reason,
    (document) => registry.reason[document] === 0 && predicate(document),
  );
}

/** Returns the registry without the fit's row filter, or unchanged if the filtered rows have no term counts. */
export function restoreFilteredRows({ registry, counts, pruned }: Corpus): DocumentRegistry {
  const { unfilteredReason } = registry;
  if (!unfilteredReason) return registry;
  const reasonNames = [...new Set<ExclusionReason>([...registry.reasonNames, 'filteredAtFit'])];
  const reason = registry.reason.map((code, d) => {
    if (getExclusionReason(registry, d) !== 'filtered') return code;
    const hasTerms = (matrix?: DocumentTermMatrix): boolean => !!matrix && matrix.offsets[d + 1] > matrix.offsets[d];
    const unfittedReason = hasTerms(pruned?.counts) ? 'pruned' : 'noTerms';
    return unfilteredReason[d] || 1 + reasonNames.indexOf(hasTerms(counts) ? 'filteredAtFit' : unfittedReason);
  });
  return { ...registry, reason, reasonNames };
}

/** Returns the ascending indices of the documents that match `predicate`. */
export function filterDocuments({ file }: DocumentRegistry, predicate: (document: number) => boolean): Uint32Array {
  const matches = new Uint32Array(file.length);
  let matchCount = 0;
  for (let document = 0; document < file.length; document++) if (predicate(document)) matches[matchCount++] = document;
  return matches.slice(0, matchCount);
}

/** Whether `document` is a text or row, possibly empty, as opposed to a skipped file or a filtered row. */
export function isTextDocument(corpus: Pick<Corpus, 'files' | 'registry'>, document: number): boolean {
  const reason = getExclusionReason(corpus.registry, document);
  return reason !== 'filtered' && (getSourceFile(corpus, document).kind !== 'skipped' || reason === 'empty');
}

export function isAnswered({ registry }: Pick<Corpus, 'registry'>, document: number): boolean {
  const reason = getExclusionReason(registry, document);
  return reason !== 'empty' && reason !== 'nonResponse' && reason !== 'brokenRow' && reason !== 'filtered';
}

/** Sets the exclusion reason of `document` in place, unless it has one. For a registry that is under construction. */
export function markExcluded(registry: DocumentRegistry, document: number, reason: ExclusionReason): void {
  registry.reason[document] ||= 1 + registry.reasonNames.indexOf(reason);
}

export function getSourceFile({ files, registry }: Pick<Corpus, 'files' | 'registry'>, document: number): SourceFile {
  return files[registry.file[document]];
}

/** Returns the registry indices of the modelled documents. */
export function listModelledDocuments(registry: DocumentRegistry): Uint32Array {
  return filterDocuments(registry, (document) => registry.reason[document] === 0);
}

/** Returns the names of the text columns of a tabular corpus; empty for any other corpus. */
export function getTextColumns({ files }: Pick<Corpus, 'files'>): string[] {
  return files.find(({ textColumns }) => textColumns)?.textColumns ?? [];
}

export function isPassage(corpus: Pick<Corpus, 'files' | 'registry'>, document: number): boolean {
  return corpus.registry.partNumber[document] > 0 && getSourceFile(corpus, document).kind === 'prose';
}

/** Returns the caller-supplied id, or else the file's path, followed by `#partNumber` for a passage or row. */
export function getDocumentId(corpus: Pick<Corpus, 'files' | 'registry'>, document: number): string {
  const partNumber = corpus.registry.partNumber[document];
  const { path, rowIds } = getSourceFile(corpus, document);
  return rowIds?.[partNumber - 1] ?? path + (partNumber > 0 ? `#${partNumber}` : '');
}

export function getDocumentTitle(corpus: Pick<Corpus, 'files' | 'registry'>, document: number): string {
  const { title, rowTitles } = getSourceFile(corpus, document);
  return rowTitles?.[corpus.registry.partNumber[document] - 1] ?? title ?? '';
}
