/** The table of documents, with filtering, sorting and pagination. */
import { memoize, sum } from '../../common/collections';
import { NO_TOPIC, type Page, type TopicId } from '../../common/topics';
import { getDocumentTitle, getSourceFile, isPassage } from '../../corpus/corpus';
import { getDocumentEntry } from '../../study/corpus-summary';
import { extractKeywords } from '../../study/keywords';
import type { LoadedStudy } from '../../study/loaded-study';
import { applyDocumentFilter, type DocumentFilter } from '../../study/sample/filter';
import { maskSensitiveText } from '../../tokenization/contact-masking';
import type { DocumentMixture, DocumentQuery, DocumentRow } from './schema';

const MAX_ROW_TOPIC_COUNT = 8;
const MIN_ROW_PROPORTION = 0.02;
/** A longer cell is truncated, in characters. Its full text is read in the editor. */
const MAX_TEXT_LENGTH = 2000;
/** A sort key is one float64: the document index in the low 23 bits, and 1 − proportion, quantized, above them. */
const SORT_KEY_RADIX = 2 ** 23;

/** The documents that match a filter, in display order. Passages are nested under their files. */
interface DocumentListing {
  /** Each table row, each unsplit file, and the first matching passage of each split file. */
  topLevelDocuments: Uint32Array;
  /** The matching passages of each split file, by its top-level document. */
  passages: Map<number, Uint32Array>;
}

/** The most recent listing of each study, since scrolling requests many pages of one listing. */
const listingCache = new WeakMap<LoadedStudy, { key: unknown[]; listing: Promise<DocumentListing> }>();

function sortByProportion(documents: Uint32Array, getProportion: (document: number) => number): Uint32Array {
  const sortKeys = Float64Array.from(documents)
    .map((document) => Math.round(Math.max(1 - getProportion(document), 0) * 2 ** 29) * SORT_KEY_RADIX + document)
    .sort();
  return documents.map((_, i) => sortKeys[i] % SORT_KEY_RADIX);
}

/** Returns the mixture of the whole file if `document` is a passage, and otherwise that of `document`. */
function getItemMixture({ fit: { corpus }, groupedTopics }: LoadedStudy, document: number): Float32Array | undefined {
  const item = isPassage(corpus, document)
    ? groupedTopics.getItems().getItemsByFile().get(corpus.registry.file[document])
    : undefined;
  return item === undefined
    ? groupedTopics.getItems().getDocumentMixture(document)
    : groupedTopics.getItems().getMixture(item);
}

export async function createDocumentListing(
  study: LoadedStudy,
  filter: DocumentFilter,
  sortBy?: TopicId,
): Promise<DocumentListing> {
  const { groupedTopics, fit } = study;
  const { file } = fit.corpus.registry;
  // A passage matches if any passage of its file does.
  const extendToFiles = (predicate: (document: number) => boolean) => {
    const matchingFiles = new Set(
      study.fit.modelledDocuments
        .filter((document) => isPassage(fit.corpus, document) && predicate(document))
        .map((document) => file[document]),
    );
    return (document: number): boolean => matchingFiles.has(file[document]) || predicate(document);
  };
  const matchingDocuments = await applyDocumentFilter(study, filter, extendToFiles);
  const passagesByFile = new Map<number, number[]>();
  const topLevelDocuments = matchingDocuments.filter((document) => {
    if (!isPassage(fit.corpus, document)) return true;
    const filePassages = memoize(passagesByFile, file[document], (): number[] => []);
    filePassages.push(document);
    return filePassages.length === 1;
  });
  const column = sortBy === undefined ? undefined : groupedTopics.getColumn(sortBy);
  const sortDocuments = (
    documents: Uint32Array,
    getMixture: (document: number) => Float32Array | undefined,
  ): Uint32Array =>
    column === undefined ? documents : sortByProportion(documents, (document) => getMixture(document)?.[column] ?? 0);
  return {
    topLevelDocuments: sortDocuments(topLevelDocuments, (document) => getItemMixture(study, document)),
    passages: new Map(
      Array.from(passagesByFile.values(), (filePassages) => [
        filePassages[0],
        sortDocuments(Uint32Array.from(filePassages), (document) =>
          groupedTopics.getItems().getDocumentMixture(document),
        ),
      ]),
    ),
  };
}

function getCachedListing(
  study: LoadedStudy,
  { offset, limit, expanded, sortBy, ...filter }: DocumentQuery,
): Promise<DocumentListing> {
  const key = [study.annotations, study.sources.diff.moved, study.definitions, JSON.stringify([filter, sortBy])];
  const cached = listingCache.get(study);
  if (cached?.key.every((part, i) => part === key[i])) return cached.listing;
  const listing = createDocumentListing(study, filter, sortBy);
  listingCache.set(study, { key, listing });
  return listing;
}

/** @param passages the listed passages, if the row represents the whole file of `document` */
async function createDocumentRow(
  study: LoadedStudy,
  document: number,
  sortBy?: TopicId,
  passages?: Uint32Array,
): Promise<DocumentRow> {
  const { groupedTopics, fit } = study;
  const items = groupedTopics.getItems();
  const { primary, secondary } = groupedTopics.getAssignment();
  const mixture = passages ? getItemMixture(study, document) : items.getDocumentMixture(document);
  const topProportions = mixture
    ? groupedTopics.getTopProportions(mixture, MAX_ROW_TOPIC_COUNT, MIN_ROW_PROPORTION)
    : [];
  if (mixture && sortBy !== undefined && !topProportions.some(({ topic }) => topic === sortBy))
    topProportions.push({ topic: sortBy, proportion: mixture[groupedTopics.getColumn(sortBy)] });
  const isTableRow = getSourceFile(fit.corpus, document).kind === 'table';
  const text = isTableRow
    ? maskSensitiveText(
        (await study.sources.fullTexts.readDocument(document)) ?? getDocumentTitle(fit.corpus, document),
      )
    : undefined;
  return {
    ...study.sources.getDocumentLink(document),
    ...(passages && { line: 1, isSegment: false }),
    text: text && text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH)} …` : text,
    tokenCount: sum(Array.from(passages ?? [document], (passage) => items.countTokens(passage))),
    mixture: topProportions,
    assignedTopics: passages
      ? topProportions.slice(0, 1).map(({ topic }) => ({ topic }))
      : [primary[document], secondary[document]]
          .filter((column) => column !== NO_TOPIC)
          .map((column) => ({
            topic: groupedTopics.getTopicId(column),
            part: groupedTopics.getDocumentSubtopic(column, document),
          })),
    keywords: isTableRow ? [] : extractKeywords(study, passages ?? [document]),
    codes: [...study.definitions.getCodes()].flatMap(([name, { documentMask }]) =>
      documentMask[document] ? name : [],
    ),
    isCorrected: groupedTopics.corrected.correctedTopics.has(document),
    passageCount: passages?.length ?? 0,
    isNested: !passages && isPassage(fit.corpus, document),
    isInferred: mixture !== undefined && fit.corpus.registry.reason[document] !== 0,
  };
}

/** Returns the row of `document`, with `text` set for a file as well as for a table row. */
export async function getDocumentRow(study: LoadedStudy, document: number): Promise<DocumentRow> {
  const text = await study.sources.fullTexts.readDocument(document);
  return {
    ...(await createDocumentRow(study, document)),
    text: text && maskSensitiveText(text).slice(0, MAX_TEXT_LENGTH),
  };
}

export async function getDocumentPage(study: LoadedStudy, query: DocumentQuery): Promise<Page<DocumentRow>> {
  const { topLevelDocuments, passages } = await getCachedListing(study, query);
  const expanded = new Set(query.expanded);
  const rows: Promise<DocumentRow>[] = [];
  let totalCount = 0;
  const addRow = (document: number, isTopLevel: boolean): void => {
    if (totalCount >= query.offset && rows.length < query.limit)
      rows.push(createDocumentRow(study, document, query.sortBy, isTopLevel ? passages.get(document) : undefined));
    totalCount++;
  };
  for (const document of topLevelDocuments) {
    addRow(document, true);
    if (expanded.size > 0 && expanded.has(document))
      for (const passage of passages.get(document) ?? []) addRow(passage, false);
  }
  return { totalCount, offset: query.offset, rows: await Promise.all(rows) };
}

export function listDocumentMixtures(study: LoadedStudy): DocumentMixture[] {
  const corpus = study.definitions.getCorpus();
  return Array.from(corpus.registry.file, (_, document) => {
    const mixture = study.sample.includes(document) && study.groupedTopics.getItems().getDocumentMixture(document);
    return {
      ...getDocumentEntry(corpus, document),
      mixture: mixture ? [...mixture] : null,
      keywords: extractKeywords(study, [document]),
    };
  });
}
