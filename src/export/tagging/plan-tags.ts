/** Plans the edits that write topic names into the front matter of files. It writes nothing itself. */
import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import { toLineColumnRange } from '../../corpus/formats/cell-ranges';
import { formatTagRecord, type TagListKey } from '../../corpus/formats/generated-tags';
import type { LoadedStudy } from '../../study/loaded-study';
import { listFileTopics, type UnsavedTexts } from './file-topics';
import { spliceGeneratedTags } from './front-matter-edit';

const MARKDOWN_EXTENSION = /\.(?:md|markdown|mdown|mkd|mdx|rmd|qmd)$/i;

/** Why saving `bytes` from an editor would alter bytes outside the edit, or undefined if it would not. */
function findSkipReason(bytes?: Buffer): string | undefined {
  if (!bytes) return t('could not be opened');
  if (!isUtf8(bytes) || bytes.includes(0) || bytes.includes(0x1b)) return t('not UTF-8');
  const lineEndings = new Set(bytes.toString('latin1').match(/\r\n?|\n/g));
  return lineEndings.size > 1 || lineEndings.has('\r') ? t('mixed line ends') : undefined;
}

function groupLegacyRecords(writtenTags: string[]): Map<string | undefined, string[]> {
  const recordsByPath = new Map<string | undefined, string[]>();
  for (const [path, key, value] of writtenTags.map((entry) => entry.split('\n')))
    memoize(recordsByPath, path, () => []).push(formatTagRecord(key as TagListKey, value));
  return recordsByPath;
}

export async function planTags(
  study: LoadedStudy,
  { key, includeKeywords, writtenTags, unsavedTexts }: TagRequest,
): Promise<TagPlan> {
  // A tag cannot contain spaces or punctuation.
  const formatTag = (name: string): string =>
    key === 'tags' ? name.replace(/[^\p{L}\p{M}\p{N}_/]+/gu, '-').replace(/^-|-$/g, '') : name;
  const tagsByTopic = new Map(study.groupedTopics.getSummaries().map(({ id, name }) => [id, formatTag(name)]));
  const legacyRecords = groupLegacyRecords(writtenTags);
  const plan: TagPlan = { files: [], unchangedCount: 0, skippedFiles: [] };
  for (const file of await listFileTopics(study, unsavedTexts)) {
    const { path, absolutePath = '' } = file;
    try {
      if (!MARKDOWN_EXTENSION.test(path)) throw new Refusal(t('not Markdown'));
      const bytes = await readFile(absolutePath).catch(() => undefined);
      const reason = findSkipReason(bytes);
      if (reason) throw new Refusal(reason);
      const text = unsavedTexts[absolutePath] ?? new TextDecoder().decode(bytes);
      const lists = {
        [key]: file.topics.map(({ topic }) => tagsByTopic.get(topic) ?? ''),
        ...(includeKeywords && { keywords: file.keywords }),
      };
      const records = [path, file.fittedPath].flatMap((recordPath) => legacyRecords.get(recordPath) ?? []);
      const splice = spliceGeneratedTags(text, lists, records);
      if (splice.text !== '' || splice.start !== splice.end) {
        const edit = { ...toLineColumnRange(text, [splice.start, splice.end]), text: splice.text };
        plan.files.push({ absolutePath, path, edit });
      } else if (file.topics.length > 0) plan.unchangedCount++;
      else throw new Refusal(file.exclusionReason ?? t('it has no topic'));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      plan.skippedFiles.push({ path, reason: error.message });
    }
  }
  return plan;
}

export interface TagRequest {
  /** The front matter key under which topic names are written. */
  key: 'topics' | 'tags';
  /** Whether keywords are also written, under `keywords`. */
  includeKeywords: boolean;
  /** The values that version 0.2 wrote, each as `path\nkey\nvalue`. It left no record of them in the files. */
  writtenTags: string[];
  unsavedTexts: UnsavedTexts;
}

/** A range, in zero-based lines and columns, and its replacement text. */
export interface TextEdit {
  from: [line: number, column: number];
  to: [line: number, column: number];
  text: string;
}

export interface TagPlan {
  files: { absolutePath: string; path: string; edit: TextEdit }[];
  unchangedCount: number;
  skippedFiles: { path: string; reason: string }[];
}
