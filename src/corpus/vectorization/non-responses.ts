/** Excludes the table rows whose whole text is a non-response. */
import { memoize } from '../../common/collections';
import { createNonResponseMatcher } from '../../tokenization/non-answers';
import { excludeDocuments, getDocumentId, getDocumentTitle, getSourceFile, type Corpus } from '../corpus';
import type { SourceTextReader } from '../source-text-reader';
import type { DocumentLayout } from './documents';
import { createTitle, MAX_TITLE_LENGTH } from './scanner';

/** Returns the whole text of a table row if its stored title holds all of it, and otherwise undefined. */
export function getShortAnswer(corpus: Pick<Corpus, 'files' | 'registry'>, document: number): string | undefined {
  if (getSourceFile(corpus, document).kind !== 'table' || corpus.registry.end[document] > 2 * MAX_TITLE_LENGTH)
    return undefined;
  const title = getDocumentTitle(corpus, document);
  // A truncated title is one code unit shorter than the limit if it would end in half a surrogate pair.
  return title.length < MAX_TITLE_LENGTH - 1 ? title : undefined;
}

/** Returns `layout` with the non-responses excluded, and without their tokens and duplicate notices. */
export async function excludeNonResponses(
  layout: DocumentLayout,
  files: Corpus['files'],
  textReader: SourceTextReader,
  nonResponses: string[] = [],
): Promise<DocumentLayout> {
  const corpus = { files, registry: layout.registry };
  const isNonResponse = createNonResponseMatcher(nonResponses);
  const matchesListedTitle = createNonResponseMatcher(nonResponses.map(createTitle));
  const resultsByAnswer = new Map<string, boolean>();
  const matches = new Set<number>();
  for (let document = 0; document < layout.documents.length; document++) {
    if (layout.registry.reason[document] !== 0 || getSourceFile(corpus, document).kind !== 'table') continue;
    const answer = getShortAnswer(corpus, document);
    // The source is read only for a long row that starts like an entry of `nonResponses`.
    const isMatch =
      answer === undefined
        ? nonResponses.length > 0 &&
          matchesListedTitle(getDocumentTitle(corpus, document)) &&
          isNonResponse((await textReader.readEnclosingText(document)) ?? '')
        : memoize(resultsByAnswer, answer, () => isNonResponse(answer));
    if (isMatch) matches.add(document);
  }
  if (matches.size === 0) return layout;
  const matchIds = new Set(Array.from(matches, (document) => getDocumentId(corpus, document)));
  return {
    ...layout,
    registry: excludeDocuments(layout.registry, 'nonResponse', (document) => matches.has(document)),
    documents: layout.documents.map((tokenized, document) => (matches.has(document) ? {} : tokenized)),
    duplicates: layout.duplicates.filter(({ path }) => !matchIds.has(path)),
  };
}
