/** Display text that the editor, the panel and the command line share. */
import { t } from '@vscode/l10n';
import type { DocumentLink, PassageRequest, ReadingChoices, TopicSummary } from './topics';

/** Returns the topic's name, followed by the name of `subtopic` if that exists. */
export function formatTopicName({ name, subtopics }: TopicSummary, subtopic?: number): string {
  return subtopic === undefined || !subtopics?.[subtopic] ? name : `${name} › ${subtopics[subtopic].name}`;
}

export function formatTopicLabel(topic: TopicSummary): string {
  return formatSubtopicLabel(topic);
}

export function formatSubtopicLabel(topic: TopicSummary, subtopic?: number): string {
  return `${topic.number} · ${formatTopicName(topic, subtopic)}`;
}

export function formatDocumentLocation({ path, line, isSegment }: DocumentLink): string {
  return isSegment ? `${path}:${line}` : path;
}

/** Returns the request that reveals the linked document in its source file. */
export function toPassageRequest({ document, line, isSegment }: DocumentLink, quote?: string): PassageRequest {
  return { document, line, quote, isWholeFile: !isSegment };
}

export function formatQuotedList(names: string[]): string {
  return names.map((name) => t('“{0}”', name)).join(t(', '));
}

export function describeTextColumns({ text }: Pick<ReadingChoices, 'text'>): string | false {
  return text.length > 0 && t('The text was read from {0}.', formatQuotedList(text));
}

export function describePrivateColumns({ keptOut }: Pick<ReadingChoices, 'keptOut'>): string | false {
  return (
    keptOut.length > 0 &&
    t('Kept out as free text or personal details, unless named in keepColumns: {0}.', formatQuotedList(keptOut))
  );
}

export function describeCommonTerms({ commonTerms }: Pick<ReadingChoices, 'commonTerms'>): string | false {
  return commonTerms.length > 0 && t('Removed for being in most documents: {0}.', formatQuotedList(commonTerms));
}

export function describeReadingChoices(choices: ReadingChoices): string[] {
  return [describeTextColumns(choices), describePrivateColumns(choices), describeCommonTerms(choices)].filter(
    (line) => line !== false,
  );
}

export function describeUnmatchedNames({ unmatchedNames }: { unmatchedNames: string[] }): string | false {
  return (
    unmatchedNames.length > 0 && t('No topic of this fit matches what you named {0}.', formatQuotedList(unmatchedNames))
  );
}

export function describeUnplacedCorrections(count: number): string {
  return t(
    '{0} of your corrections could not be placed with certainty, and are kept but not applied. Place or discard them in the panel’s Overview, or with `topic-lens label`.',
    count,
  );
}

/** One line by which the user can recognize a document. Format 2 stored none of these fields for a row. */
export function formatDocumentDescription(description: {
  id: string;
  rowId?: string;
  title: string;
  words: string[];
}): string {
  const { id, rowId, title, words } = description;
  const parts = [id || t('A document that is no longer in the corpus'), rowId, title && `“${title}”`, words.join(', ')];
  return parts.filter(Boolean).join(' · ');
}

export function describeMissingStructure(): string {
  return t(
    'No topic structure was found: words occur together about as often as when they are shuffled across the documents. These topics may be noise, so do not report them as findings. More or longer texts may show structure.',
  );
}

/** States what the interval of a count, contrast or outcome covers. It does not cover a person's labels. */
export function describeIntervalScope(): string {
  return t('Intervals are for the model’s assignment, and do not allow for misclassified documents.');
}
