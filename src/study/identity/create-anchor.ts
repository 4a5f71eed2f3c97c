/** Records what identifies a document, so that a later fit can find it without this corpus. */
import { createLazyGetter, memoize } from '../../common/collections';
import { getDocumentId, getDocumentTitle, type Corpus } from '../../corpus/corpus';
import { isRowIdHeader } from '../../corpus/identity/row-hashes';
import { computeNeighborSimilarity } from '../../corpus/identity/sketch';
import { getCovariateValue } from '../../stats/covariate';
import { computeDocumentFrequencies } from '../../stats/document-term-matrix';
import type { DocumentAnchor, DocumentDescription, FileAnchor, Occurrence } from '../../storage/annotation-types';
import type { IdentityIndex } from './identity-index';

const DESCRIPTION_WORD_COUNT = 8;

/** Returns a function that describes a document for the user, from what the model stores in any case. */
export function createDocumentDescriber(corpus: Corpus): (document: number) => DocumentDescription {
  const { counts, covariates, terms, files, registry } = corpus;
  const getFrequencies = createLazyGetter(() => computeDocumentFrequencies(counts));
  return (document) => {
    const { kind, idColumn } = files[registry.file[document]];
    const idCovariate = covariates.find(({ name }) => (idColumn ? name === idColumn : isRowIdHeader(name)));
    const rowId = kind === 'table' && idCovariate ? getCovariateValue(idCovariate, document) : null;
    const rarestTerms = counts.terms
      .slice(counts.offsets[document], counts.offsets[document + 1])
      .sort((a, b) => getFrequencies()[a] - getFrequencies()[b] || a - b)
      .subarray(0, DESCRIPTION_WORD_COUNT);
    return {
      id: getDocumentId(corpus, document),
      rowId: rowId === null ? undefined : String(rowId),
      title: getDocumentTitle(corpus, document),
      words: Array.from(rarestTerms, (term) => terms[term]),
    };
  };
}

function createFileAnchor(index: IdentityIndex, file: number): FileAnchor {
  const { files, registry } = index.corpus;
  const { path, kind, textHash, byteHash, textColumns, columnsHash } = files[file];
  const hash = textHash ?? byteHash;
  return {
    path,
    hash,
    hasCopy: files.some((other, i) => i !== file && hash !== undefined && (other.textHash ?? other.byteHash) === hash),
    sketch: [...index.getFileSketches()[file]],
    neighborSimilarity: index.getNeighborSimilarity(file),
    textColumns,
    columnsHash,
    passageCount:
      kind === 'prose'
        ? Math.max(index.listDocuments(file).filter((document) => registry.reason[document] === 0).length, 1)
        : undefined,
  };
}

export function createAnchorFactory(index: IdentityIndex): (document: number) => DocumentAnchor {
  const { corpus, storedContent } = index;
  const { registry, hashes } = corpus;
  const fileAnchors = new Map<number, FileAnchor>();
  return (document) => {
    const file = registry.file[document];
    const countOccurrences = (equalDocuments: number[]): Occurrence => {
      const inFile = equalDocuments.filter((other) => registry.file[other] === file);
      return { index: inFile.indexOf(document), count: inFile.length, isShared: inFile.length < equalDocuments.length };
    };
    const identifyByHash = (hash: number | undefined, matches: number[]): DocumentAnchor['content'] =>
      hash ? { hash, ...countOccurrences(matches) } : undefined;
    const [contentHash, idHash] = [hashes?.contents[document], index.getIdHashes()?.[document]];
    const rowId = identifyByHash(idHash, index.findByIdHash(idHash));
    const stored = hashes && corpus.files[file].kind === 'prose' ? undefined : storedContent.describeDocument(document);
    const sketches = index.listPassageSketches(file);
    const passage = document - index.getDocumentRange(file)[0];
    return {
      file: memoize(fileAnchors, file, () => createFileAnchor(index, file)),
      partNumber: registry.partNumber[document],
      line: registry.line[document],
      length: registry.end[document] - registry.start[document],
      rowId:
        rowId?.count === 1
          ? {
              hash: rowId.hash,
              isShared: rowId.isShared,
              isGlobal: corpus.files.filter(({ kind }) => kind === 'table').length > 1 && !index.hasRepeatedIds(),
            }
          : undefined,
      content: identifyByHash(contentHash, index.findByContent(contentHash)),
      stored: stored && { ...stored, ...countOccurrences(storedContent.findDocuments(stored)) },
      passage:
        sketches.length > 1
          ? { sketch: [...sketches[passage]], neighborSimilarity: computeNeighborSimilarity(sketches, passage) }
          : undefined,
    };
  };
}
