/** Writes a Markdown page of links to the fitted files, grouped by topic. */
import { dirname, relative, sep } from 'node:path';
import { t } from '@vscode/l10n';
import { escapeMarkdown } from '../../common/escape';
import { INDEX_SIGNATURE } from '../../common/file-signatures';
import type { JobControl } from '../../common/progress';
import { Refusal } from '../../common/refusal';
import { assertReplaceable, saveOutput } from '../../io/output-files';
import type { LoadedStudy } from '../../study/loaded-study';
import { listFileTopics, type FileTopics, type UnsavedTexts } from './file-topics';

/** Percent-encodes all but letters, digits and `._-`, including the punctuation that `encodeURIComponent` leaves. */
function encodePathSegment(segment: string): string {
  return segment.replace(/[^\p{L}\p{M}\p{N}._-]/gu, (character) =>
    encodeURIComponent(character).replace(/[()*!'~]/, (unescaped) => `%${unescaped.charCodeAt(0).toString(16)}`),
  );
}

export async function writeTopicIndex(
  study: LoadedStudy,
  path: string,
  control: JobControl,
  force = false,
  unsavedTexts: UnsavedTexts = {},
): Promise<void> {
  await assertReplaceable([path], force);
  const files = await listFileTopics(study, unsavedTexts);
  const { groupedTopics, fit } = study;
  const fittedFile = fit.corpus.files.find(({ kind, byteHash }) => kind === 'prose' && byteHash);
  if (files.length === 0 && fittedFile)
    throw new Refusal(t('{0} does not exist, or lies outside the workspace.', fittedFile.path));
  if (files.length === 0)
    throw new Refusal(
      t(
        'Cannot write a topic index: it requires a directory of files, and this model has no file documents. For rows of a table, export the answers instead.',
      ),
    );
  const formatEntry = ({ absolutePath, title, keywords, exclusionReason, ...file }: FileTopics): string => {
    const label = escapeMarkdown(title || file.path);
    const url = absolutePath && relative(dirname(path), absolutePath).split(sep).map(encodePathSegment).join('/');
    return `- ${url ? `[${label}](${url})` : label}: ${escapeMarkdown(exclusionReason ?? keywords.join(', '))}\n`;
  };
  const formatSection = (heading: string, sectionFiles: FileTopics[]): string =>
    sectionFiles.length > 0 ? `\n${heading}\n\n${sectionFiles.map(formatEntry).join('')}` : '';
  const sections = groupedTopics.getSummaries().flatMap(({ id, name, hidden, subtopics = [] }, column) => {
    const getProportion = ({ topics }: FileTopics): number =>
      topics.find(({ topic }) => topic === id)?.proportion ?? -1;
    const topicFiles = hidden
      ? []
      : files.filter((file) => getProportion(file) >= 0).sort((a, b) => getProportion(b) - getProportion(a));
    const listSubtopicFiles = (subtopic?: number): FileTopics[] =>
      topicFiles.filter(
        ({ document }) =>
          (document === undefined ? undefined : groupedTopics.getDocumentSubtopic(column, document)) === subtopic,
      );
    const heading = `## ${escapeMarkdown(name)}`;
    return topicFiles.length > 0
      ? [
          formatSection(heading, listSubtopicFiles()) || `\n${heading}\n`,
          ...subtopics.map((subtopic, i) =>
            formatSection(`### ${escapeMarkdown(subtopic.name)}`, listSubtopicFiles(i)),
          ),
        ]
      : [];
  });
  control.progress('saving', 0);
  await saveOutput(
    path,
    [
      `${INDEX_SIGNATURE}\n\n# ${t('Topics')}\n`,
      ...sections,
      formatSection(
        `## ${t('No topic')}`,
        files.filter(({ topics }) => topics.length === 0),
      ),
    ],
    control.signal,
    force,
  );
}
