/** Joins a metadata table to prose files on the column that contains their names. */
import { readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import { argmax, memoize } from '../../common/collections';
import { LIMITS } from '../../common/limits';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import { resolveConfigRelativePath, type Root } from '../../io/roots';
import type { Notice, SourceFile } from '../corpus';
import { describeExclusionReason, SkipFileError } from '../exclusion-reasons';
import { readTable } from '../formats/format-registry';
import { getCellText, type Field, type FormatOptions, type Table } from '../formats/types';
import type { FieldSource } from './collect-columns';

/** Reads a table, and throws a `Refusal` where a corpus file would only be skipped. */
export async function readRequiredTable(
  path: string,
  absolutePath: string,
  options: FormatOptions = {},
): Promise<Table> {
  try {
    if (statSync(absolutePath).size > LIMITS.fileBytes) throw new SkipFileError('tooLarge');
    return await readTable(path, readFileSync(absolutePath), options);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      t(
        '{0} could not be read: {1}.',
        path,
        describeExclusionReason(error instanceof SkipFileError ? error.reason : 'damaged'),
      ),
    );
  }
}

/**
 * Maps every suffix of each prose file's path, with and without its extension, to the indices of the matching files.
 */
function indexFilesByName(files: SourceFile[]): Map<string, number[]> {
  const filesByName = new Map<string, number[]>();
  files.forEach(({ path, kind }, file) => {
    if (kind !== 'prose') return;
    const pathSegments = normalizeName(path).split('/');
    const suffixes = pathSegments.map((_, depth) => pathSegments.slice(depth).join('/'));
    const names = suffixes.flatMap((suffix) => [suffix, suffix.slice(0, suffix.length - posix.extname(suffix).length)]);
    for (const name of new Set(names)) memoize(filesByName, name, () => []).push(file);
  });
  return filesByName;
}

export async function joinMetadata(roots: Root[], path: string, files: SourceFile[]): Promise<[FieldSource, Notice[]]> {
  const absolutePath = resolveConfigRelativePath(roots, path);
  if (!absolutePath)
    throw new Refusal(t('`metadata`: {0} does not exist, or lies outside the workspace. Correct the path.', path));
  const { columns, rows, isSemicolonDelimited } = await readRequiredTable(path, absolutePath);
  const filesByName = indexFilesByName(files);
  const getFileName = (row: (typeof rows)[number], column: number): string =>
    normalizeName(getCellText(row.cells[column]))
      .replaceAll('\\', '/')
      .replace(/^\.?\//, '');
  const columnScores = columns.map((name, column) => {
    const matchedNames = rows.map((row) => getFileName(row, column)).filter((value) => filesByName.has(value));
    // Row numbers can match files named 1.txt, 2.txt and so on. These hints, worth less than one match, break ties.
    const hints = [
      matchedNames.some((value) => /\.[a-z]/.test(value)),
      /path|file|doc|id|ファイル/i.test(name),
      !/^column\d+$/.test(name),
    ];
    return matchedNames.length > 0
      ? matchedNames.length + hints.reduce((bonus, hint, i) => bonus + Number(hint) / 2 ** (i + 1), 0)
      : 0;
  });
  const keyColumn = argmax(columnScores);
  if (!(columnScores[keyColumn] > 0))
    throw new Refusal(t('No column of {0} names the files. Add one that holds each file’s path or name.', path));

  const fieldsByFile: (Field[] | undefined)[] = [];
  const notices: Notice[] = [];
  for (const row of rows) {
    const name = getFileName(row, keyColumn);
    const candidates = filesByName.get(name) ?? [];
    const exactMatches = candidates.filter((file) => normalizeName(files[file].path) === name);
    const [file, otherFile] = exactMatches.length === 1 ? exactMatches : candidates;
    if (file === undefined || row.isMalformed) {
      notices.push({ kind: 'unusedMetadata', path, detail: String(row.line) });
    } else if (otherFile !== undefined || fieldsByFile[file]) {
      throw new Refusal(
        t(
          '{0}, line {1}: “{2}” does not name exactly one file, or that file already has a row. Give each file one row, identified by its full path.',
          path,
          row.line,
          getCellText(row.cells[keyColumn]),
        ),
      );
    } else {
      fieldsByFile[file] = columns
        .map((column, i): Field => [column, row.cells[i] ?? ''])
        .filter((_, i) => i !== keyColumn);
    }
  }
  files.forEach(({ path: unmatchedPath, kind }, file) => {
    if (kind === 'prose' && !fieldsByFile[file]) notices.push({ kind: 'noMetadata', path: unmatchedPath });
  });
  return [{ getFields: (file) => fieldsByFile[file], isSemicolonDelimited }, notices];
}
