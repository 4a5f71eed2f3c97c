/** Resolves the corrections that format 2 stored. Their keys are reliable only in the model that they were made in. */
import { getDocumentId, getDocumentTitle, getSourceFile, type Corpus } from '../../corpus/corpus';
import { computeFingerprint } from '../../io/fingerprint';

/**
 * Maps each key to its document. A row's key is the fingerprint of its id or title, and of its occurrence number. A
 * file's is that of its content hash and part number, and also its document id.
 */
export function indexFormat2Keys(corpus: Corpus): Map<string, number> {
  const occurrenceCounts = new Map<string, number>();
  const documentsByKey = new Map<string, number>();
  corpus.registry.partNumber.forEach((partNumber, document) => {
    const { rowIds, textHash, byteHash, kind } = getSourceFile(corpus, document);
    const content =
      rowIds?.[partNumber - 1] ??
      (kind === 'table' ? getDocumentTitle(corpus, document) : `${textHash ?? byteHash} ${partNumber}`);
    const occurrenceCount = (occurrenceCounts.get(content) ?? 0) + 1;
    occurrenceCounts.set(content, occurrenceCount);
    if (content) documentsByKey.set(computeFingerprint(`${content}\n${occurrenceCount}`), document);
    if (kind === 'prose') documentsByKey.set(getDocumentId(corpus, document), document);
  });
  return documentsByKey;
}
