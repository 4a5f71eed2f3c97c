/** The corrections whose document or topic a fit could not find with certainty. */
import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import type { TopicId } from '../../common/topics';
import { hashText } from '../../corpus/identity/hash';
import type { Correction, DocumentDescription } from '../../storage/annotation-types';
import type { LoadedStudy } from '../loaded-study';

const KEY_LENGTH = 8;
const MAX_CANDIDATE_COUNT = 3;

export interface UnplacedCorrection {
  /** Identifies the correction in a change that places or discards it. */
  key: string;
  /** The document as it was in the last fit that had it. */
  description: DocumentDescription;
  /** The assigned topic, or else the name of an assigned topic that this fit lacks. */
  topic?: TopicId;
  unmatchedName?: string;
  /** Set if only the topic is missing. */
  document?: number;
  /** The uncorrected documents that resemble it most, best first. */
  candidates: (DocumentDescription & { document: number })[];
}

function getCorrectionKey({ fingerprint }: Correction): string {
  return (hashText(fingerprint) >>> 0).toString(16).padStart(KEY_LENGTH, '0');
}

export function selectUnplacedCorrections({ fit }: LoadedStudy, corrections: Correction[] = []): Correction[] {
  return corrections.filter(
    (correction) => correction.topic === undefined || fit.identities.findDocument(correction) === undefined,
  );
}

export function requireUnplacedCorrection(study: LoadedStudy, corrections: Correction[], key: string): Correction {
  const correction = selectUnplacedCorrections(study, corrections).find((other) => getCorrectionKey(other) === key);
  if (correction) return correction;
  throw new Refusal(
    t('No unplaced correction has the key “{0}”. Use a key from the list of unplaced corrections.', key),
  );
}

/** Per list of words, the uncorrected documents that contain most of them. It takes one pass over the corpus. */
function findCandidates({ fit, groupedTopics }: LoadedStudy, wordLists: string[][]): number[][] {
  const { terms, counts } = fit.corpus;
  const listsByWord = new Map<string, number[]>();
  wordLists.forEach((words, list) => words.forEach((word) => memoize(listsByWord, word, () => []).push(list)));
  const listsByTerm = terms.map((term) => listsByWord.get(term));
  const best = wordLists.map((): [document: number, overlap: number][] => []);
  for (const document of listsByWord.size > 0 ? fit.modelledDocuments : []) {
    if (groupedTopics.corrected.correctedTopics.has(document)) continue;
    const overlaps = new Map<number, number>();
    for (let i = counts.offsets[document]; i < counts.offsets[document + 1]; i++)
      for (const list of listsByTerm[counts.terms[i]] ?? []) overlaps.set(list, (overlaps.get(list) ?? 0) + 1);
    for (const [list, overlap] of overlaps) {
      if (2 * overlap <= wordLists[list].length || overlap <= (best[list][MAX_CANDIDATE_COUNT - 1]?.[1] ?? 0)) continue;
      best[list].push([document, overlap]);
      best[list] = best[list].sort((a, b) => b[1] - a[1]).slice(0, MAX_CANDIDATE_COUNT);
    }
  }
  return best.map((entries) => entries.map(([document]) => document));
}

export function listUnplacedCorrections(study: LoadedStudy): UnplacedCorrection[] {
  const { identities } = study.fit;
  const unplaced = selectUnplacedCorrections(study, study.annotations.corrections).map((correction) => {
    const { topic, unmatchedName, id = '' } = correction;
    const document = identities.findDocument(correction);
    const description =
      document === undefined
        ? (correction.description ?? { id, title: '', words: [] })
        : identities.describeDocument(document);
    return { key: getCorrectionKey(correction), description, topic, unmatchedName, document };
  });
  const candidates = findCandidates(
    study,
    unplaced.map(({ document, description }) => (document === undefined ? description.words : [])),
  );
  return unplaced.map((correction, i) => ({
    ...correction,
    candidates: candidates[i].map((document) => ({ ...identities.describeDocument(document), document })),
  }));
}
