/** Removes the name and text of a deleted file from its corrections, which stay listed and can still be placed. */
import { createLazyGetter } from '../../common/collections';
import type { Corpus } from '../../corpus/corpus';
import { computeFingerprint } from '../../io/fingerprint';
import type { Correction } from '../../storage/annotation-types';

/** No path contains this character. */
const HASHED_PATH_PREFIX = '\0';

function hashPath(path: string): string {
  return path.startsWith(HASHED_PATH_PREFIX) ? path : HASHED_PATH_PREFIX + computeFingerprint(path);
}

/** @param anchorPath a path, or its hash if the file was deleted at some time */
export function matchesAnchorPath(path: string, anchorPath: string): boolean {
  return (anchorPath.startsWith(HASHED_PATH_PREFIX) ? hashPath(path) : path) === anchorPath;
}

/**
 * Returns a function that redacts an unplaced correction. The anchor keeps only hashes, which still find the file if it
 * is restored, and the description only the words that other documents of `corpus` contain.
 */
export function createCorrectionRedactor(corpus: Corpus): (correction: Correction) => Correction {
  const getTerms = createLazyGetter(() => new Set([...corpus.terms, ...(corpus.pruned?.terms ?? [])]));
  return ({ anchor, description, ...correction }) => ({
    ...correction,
    id: undefined,
    description: { id: '', title: '', words: description?.words.filter((word) => getTerms().has(word)) ?? [] },
    anchor: anchor && {
      ...anchor,
      file: { ...anchor.file, path: hashPath(anchor.file.path) },
      stored: anchor.stored && { ...anchor.stored, rowTitle: '' },
    },
  });
}
