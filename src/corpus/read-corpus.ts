/** The reading pipeline: files → documents with covariates → document-term matrix, and a registry of exclusions. */
import { t } from '@vscode/l10n';
import { mean } from '../common/collections';
import { resolveNameIndex } from '../common/name-matching';
import { DEFAULT_TEXT_ANCHOR_SHARE, getDefaultMinDocuments } from '../config/defaults';
import type { Options } from '../config/options-schema';
import { computeFingerprint } from '../io/fingerprint';
import type { Source } from '../io/roots';
import { maskSensitiveText } from '../tokenization/contact-masking';
import { resolveJapaneseRules } from '../tokenization/japanese/tokenizer';
import type { SurfaceFormTable } from '../tokenization/surface-forms';
import { TextAnalyzer } from '../tokenization/text-analyzer';
import { excludeDocuments, type Corpus } from './corpus';
import { collectRawColumns, createHeaderFieldSource, createPathFieldSource } from './covariates/collect-columns';
import { createGitFieldSource } from './covariates/git-history';
import { joinMetadata } from './covariates/metadata-table';
import { filterPiiColumns } from './covariates/pii-filter';
import { readFileOrSkip } from './discovery/discovered-file';
import { findFiles } from './discovery/find-files';
import { getFileFormat } from './formats/format-registry';
import { cleanMaskedText } from './formats/mask';
import { computeDocumentHashes } from './identity/document-hashes';
import { applyRowFilter } from './recoding/conditions';
import { defineVariables } from './recoding/variables';
import { SourceTextReader, type RowTexts } from './source-text-reader';
import { CompoundMatcher } from './vectorization/compound-matcher';
import { findCompounds } from './vectorization/compounds';
import { buildDocumentLayout, type DocumentLayout, type FittedPreprocessing } from './vectorization/documents';
import { addFilteredCounts } from './vectorization/filtered-counts';
import { readLdac } from './vectorization/ldac';
import { joinNgramKey } from './vectorization/ngram-counts';
import { excludeNonResponses } from './vectorization/non-responses';
import { scanDocuments, scanFiles, type CacheableScans, type ReadContext } from './vectorization/scan-files';
import type { FileScan } from './vectorization/scanner';
import { resolveCorpusWordRules } from './vectorization/short-text-detection';
import { countSpanTokens } from './vectorization/token-stream';
import { countTerms, pruneTerms, type Vocabulary } from './vectorization/vocabulary';

const MAX_LISTED_LINE_COUNT = 50;

/** Reads the text of the most frequent repeated lines from the source files, with contact details masked. */
async function readRepeatedLines(
  { repeatedLines }: DocumentLayout,
  reader: SourceTextReader,
): Promise<Corpus['repeatedLines']> {
  const lines: Corpus['repeatedLines'] = [];
  // `reader` caches one file, so the lines are read in document order.
  const occurrences = repeatedLines.slice(0, MAX_LISTED_LINE_COUNT).sort((a, b) => a.document - b.document);
  for (const { document, start, end, documentCount } of occurrences) {
    const maskedLine = (await reader.readEnclosingText(document))?.slice(start, end) ?? '';
    lines.push({ text: maskSensitiveText(cleanMaskedText(maskedLine)).trim(), documents: documentCount });
  }
  return lines.sort((a, b) => b.documents - a.documents);
}

/** Returns the key of every word in `seedWords`, and the n-gram key of each multi-word seed. */
function computeSeedKeys(options: Options, scans: FileScan[]): Set<string> {
  const seedWords = Object.values(options.seedWords ?? {}).flat();
  const analyzer = new TextAnalyzer(resolveJapaneseRules(options, true));
  const languages = scans.find(({ file }) => file.languages)?.file.languages;
  return new Set(
    seedWords
      .map((seed) => analyzer.extractTerms(seed, languages))
      .flatMap((terms) => [joinNgramKey(terms), ...terms.map(({ key }) => key)]),
  );
}

function findPhrases(
  forms: SurfaceFormTable,
  { documents }: DocumentLayout,
  options: Options,
  seedKeys: Set<string>,
): ReturnType<typeof findCompounds> {
  const meanLength = mean(documents.flatMap(({ span }) => (span && countSpanTokens(span)) || []));
  const minDocumentCount = Math.max(options.minDocuments ?? getDefaultMinDocuments(documents.length, meanLength), 2);
  return findCompounds(forms, documents, options.compounds === false ? Infinity : minDocumentCount, seedKeys);
}

function filterRegistryRows(
  corpus: Pick<Corpus, 'files' | 'registry' | 'covariates'>,
  options: Options,
): Corpus['registry'] {
  return options.rows
    ? applyRowFilter(corpus, defineVariables(corpus.covariates, options).covariates, options)
    : corpus.registry;
}

/** Refuses the setting `id` if there are tables and none has that column. */
function validateIdColumn(files: Corpus['files'], name: string): void {
  const columns = [...new Set(files.flatMap((file) => file.columns ?? []))];
  if (columns.length > 0)
    resolveNameIndex(name, columns, (hint) =>
      t('The setting `id` names the column `{0}`, which no table has. {1}', name, hint),
    );
}

export interface ReadCorpusResult {
  corpus: Corpus;
  /** Every document's terms before pruning. */
  unpruned: Vocabulary;
  /** The data-dependent defaults that reading resolved. */
  resolvedOptions: Options;
  rowTexts?: RowTexts;
}

/** @param fittedPreprocessing the preprocessing state of a fitted corpus, to read this corpus in the same way */
export async function readCorpus(
  source: Source,
  options: Options,
  context: ReadContext,
  fittedPreprocessing?: FittedPreprocessing,
): Promise<ReadCorpusResult> {
  context.progress('finding', 0);
  const discoveredFiles = findFiles(source, options);
  const ldacFile = discoveredFiles.find(({ path, reason }) => !reason && getFileFormat(path)?.kind === 'counts');
  if (ldacFile) {
    const corpus = await readLdac(source.roots, ldacFile, options);
    const registry = filterRegistryRows(corpus, options);
    const unfilteredReason = registry === corpus.registry ? undefined : corpus.registry.reason;
    return {
      corpus: { ...corpus, registry: { ...registry, unfilteredReason } },
      unpruned: corpus,
      resolvedOptions: { anchorShare: 0 },
    };
  }

  const pendingGitSource = createGitFieldSource(source, discoveredFiles);
  const { forms, scans, rowTexts, saveToCache }: CacheableScans = await (source.documents
    ? scanDocuments(source.documents, options, context)
    : scanFiles(discoveredFiles, options, context));
  // The metadata table gets a fingerprint, so that editing it makes the model stale as editing a document does.
  const files = scans.map(({ file, reason }, index) =>
    reason === 'metadata'
      ? { ...file, byteHash: computeFingerprint(readFileOrSkip(discoveredFiles[index].absolutePath)) }
      : file,
  );
  if (options.id !== undefined && !fittedPreprocessing) validateIdColumn(files, options.id);
  const scannedLayout = buildDocumentLayout(scans, options, fittedPreprocessing);
  const unfilteredLayout = await excludeNonResponses(
    scannedLayout,
    files,
    new SourceTextReader({ ...source, rowTexts }, { files, registry: scannedLayout.registry }),
    options.nonResponses,
  );
  const [metadataSource, joinNotices = []] = options.metadata
    ? await joinMetadata(source.roots, options.metadata, files)
    : [];
  const fieldSources = [
    createPathFieldSource(scans, source.target),
    await pendingGitSource,
    createHeaderFieldSource(scans),
    ...(metadataSource ? [metadataSource] : []),
  ];
  const columns = filterPiiColumns(
    { files, registry: scannedLayout.registry },
    collectRawColumns(scans, unfilteredLayout.registry, fieldSources),
    options,
  );
  await saveToCache?.(columns.privateColumns);

  // Rows that `options.rows` filters out do not contribute to the vocabulary.
  const filteredRegistry = filterRegistryRows({ files, registry: unfilteredLayout.registry, ...columns }, options);
  const layout = {
    ...unfilteredLayout,
    registry: filteredRegistry,
    documents: unfilteredLayout.documents.map((document, d) =>
      filteredRegistry.reason[d] === unfilteredLayout.registry.reason[d] ? document : {},
    ),
  };
  const seedKeys = computeSeedKeys(options, scans);
  const phrases = fittedPreprocessing?.compounds
    ? { compounds: fittedPreprocessing.compounds, suggestedPhrases: [] }
    : findPhrases(forms, layout, options, seedKeys);
  const compoundMatcher = new CompoundMatcher(phrases.compounds, forms);
  const unpruned = countTerms(forms, layout.documents, compoundMatcher);
  const { limits, ...vocabulary } = pruneTerms(unpruned, options, seedKeys);
  const isEmptyRow = ({ counts: { offsets } }: Vocabulary, d: number): boolean => offsets[d] === offsets[d + 1];
  const registryBeforePruning = excludeDocuments(layout.registry, 'noTerms', (d) => isEmptyRow(unpruned, d));
  const registry = excludeDocuments(registryBeforePruning, 'pruned', (d) => isEmptyRow(vocabulary, d));
  const corpus: Corpus = {
    files,
    registry,
    hashes: computeDocumentHashes(forms, scans, scannedLayout),
    ...columns,
    ...vocabulary,
    notices: [...scans.flatMap(({ notices = [] }) => notices), ...joinNotices, ...layout.duplicates],
    repeatedLines: await readRepeatedLines(layout, new SourceTextReader({ ...source, rowTexts }, { files, registry })),
    repeatedLineHashes: Float64Array.from(layout.repeatedLines, ({ hash }) => hash),
    ...phrases,
  };
  if (filteredRegistry !== unfilteredLayout.registry && !fittedPreprocessing) {
    const filteredDocuments = unfilteredLayout.documents.map((document, d) =>
      layout.documents[d] === document ? {} : document,
    );
    const filtered = countTerms(forms, filteredDocuments, compoundMatcher);
    Object.assign(corpus, addFilteredCounts(vocabulary, filtered));
    corpus.registry = { ...registry, unfilteredReason: unfilteredLayout.registry.reason };
  }
  return {
    corpus,
    unpruned,
    rowTexts,
    resolvedOptions: {
      ...limits,
      ...resolveCorpusWordRules(discoveredFiles, scans, corpus.terms),
      split: 'auto',
      anchorShare: DEFAULT_TEXT_ANCHOR_SHARE,
    },
  };
}
