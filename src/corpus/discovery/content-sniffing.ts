/** Detects tables by content, for files whose extension is inconclusive. */
import { readFilePrefix } from '../../io/file-prefix';
import { getFileExtension } from '../formats/format-registry';
import { findModalColumnCount } from '../formats/table-header';
import { isTranscript } from '../formats/transcript';
import type { DiscoveredFile } from './discovered-file';
import { DATASET_DESCRIPTION_PATH } from './select-corpus-kind';

const SNIFF_BYTE_COUNT = 65_536;
const SETTINGS_FILE_PATH =
  /(?:^|\/)(?:package(?:-lock)?|composer|manifest|[jt]sconfig[\w.-]*|[\w.-]*(?:config|settings|schema))\.json$/i;
/** Two columns are not enough: prose can have one tab in every line, after a number or a name. */
const MIN_TSV_COLUMN_COUNT = 3;

/** Reads the start of a file without detecting its encoding. Dropping NUL bytes preserves the structure of UTF-16. */
function readSniffedText(absolutePath: string): string {
  return readFilePrefix(absolutePath, SNIFF_BYTE_COUNT)
    .toString()
    .replaceAll('\0', '')
    .replace(/^[\ufeff\ufffd]+/, '');
}

export function hasJsonRecords(path: string, absolutePath: string): boolean {
  return (
    !SETTINGS_FILE_PATH.test(path) && /(?:^|:)\s*\[\s*\{|^\s*\{.*\}\s*\n\s*\{/m.test(readSniffedText(absolutePath))
  );
}

function isTabSeparated(text: string): boolean {
  const [header, ...rows] = text
    .split(/\r\n?|\n/)
    .slice(0, -1)
    .filter(Boolean);
  const headerColumnCount = header?.split('\t').length;
  const modalColumnCount = findModalColumnCount(rows.map((row) => row.split('\t').length));
  return (
    rows.length >= 2 &&
    headerColumnCount >= MIN_TSV_COLUMN_COUNT &&
    Math.abs(modalColumnCount - headerColumnCount) <= 1 &&
    !header.startsWith('\t\t')
  );
}

/** Sets `isTable` on the text files if all of them are tab-separated, or all are transcripts. */
export function markTabularTextFiles(files: DiscoveredFile[]): void {
  const textFiles = files.filter(
    ({ path, reason, isTable }) => !reason && !isTable && !DATASET_DESCRIPTION_PATH.test(path),
  );
  const matchesAllFiles = (predicate: (text: string) => boolean): boolean =>
    textFiles.every(
      ({ path, absolutePath }) =>
        ['.txt', '.vtt', '.srt'].includes(getFileExtension(path)) && predicate(readSniffedText(absolutePath)),
    );
  if (matchesAllFiles(isTabSeparated) || matchesAllFiles(isTranscript))
    for (const file of textFiles) file.isTable = true;
}
