/** The per-file stage of reading: parsing and tokenization. It runs on any thread, and its results are cached. */
import { PROSE_SIGNATURES } from '../../common/file-signatures';
import { normalizeName } from '../../common/name-matching';
import { Refusal } from '../../common/refusal';
import type { WordRules } from '../../config/options-schema';
import { computeFileFingerprints } from '../../io/fingerprint';
import type { JobHandler } from '../../parallel/job-pool';
import { maskContacts, maskSensitiveText } from '../../tokenization/contact-masking';
import type { Languages } from '../../tokenization/language';
import type { SurfaceForm, SurfaceFormTable } from '../../tokenization/surface-forms';
import { TextAnalyzer } from '../../tokenization/text-analyzer';
import type { Notice, SourceFile } from '../corpus';
import type { DictionaryColumn } from '../covariates/dictionary-column';
import { readFileOrSkip, type DiscoveredFile } from '../discovery/discovered-file';
import { SkipFileError, type ExclusionReason } from '../exclusion-reasons';
import { readProse } from '../formats/format-registry';
import { cleanMaskedText } from '../formats/mask';
import type { Field, FieldValue, FormatOptions, ProseFile } from '../formats/types';
import { findDateInName, isDate } from '../parsers/dates';
import { TokenStreamWriter, type TokenStream } from './token-stream';

export interface TableScan {
  /** The non-text columns. */
  columns: [name: string, cells: DictionaryColumn][];
  /** Per row, its 1-based line number. */
  lines: Uint32Array;
  /** Per row, the hash of all its cells, and that of its id if the table has an id column. */
  rowHashes: Float64Array;
  idHashes?: Float64Array;
  malformedRows: number[];
  isSemicolonDelimited?: boolean;
  /** The texts are short answers. Identical answers are legitimate, so boilerplate removal is disabled. */
  hasShortAnswers: boolean;
  labels?: [name: string, label: string][];
  /** The mean text length is low enough for the short-text defaults of the Japanese word rules. */
  isShortText: boolean;
}

export interface FileScan {
  file: SourceFile;
  reason?: ExclusionReason;
  streams: TokenStream[];
  fields?: Field[];
  notices?: Notice[];
  table?: TableScan;
}

export interface CorpusScans {
  forms: SurfaceFormTable;
  /** One scan per discovered file, in the same order. */
  scans: FileScan[];
}

export type ScanJob = { isShortText: boolean } & (
  { files: DiscoveredFile[] } | { rows: string[]; defaultLanguages: Languages }
);

export interface ScanResult {
  /** The forms that this thread added since its last result. Its streams use thread-local form ids. */
  newForms: SurfaceForm[];
  scans: FileScan[];
  rowStream?: TokenStream;
}

export const MAX_TITLE_LENGTH = 60;

export function createTitle(text: string): string {
  if (text === '') return text;
  return maskContacts(cleanMaskedText(text.trimStart().slice(0, 2 * MAX_TITLE_LENGTH)))
    .trim()
    .slice(0, MAX_TITLE_LENGTH)
    .replace(/[\ud800-\udbff]$/, '');
}

/** Converts a parser error into a skipped file, so that it affects only that file. A `Refusal` is rethrown. */
export function createSkippedScan(path: string, error: unknown): FileScan {
  if (error instanceof Refusal) throw error;
  return {
    file: { path, kind: 'skipped' },
    reason: error instanceof SkipFileError ? error.reason : 'damaged',
    streams: [],
  };
}

export function collectFileNotices(
  path: string,
  {
    hasMalformedHeader,
    invalidBytesLine,
    otherSheets,
  }: { hasMalformedHeader?: boolean; invalidBytesLine?: number; otherSheets?: string[] },
): Notice[] {
  const notices: Notice[] = [];
  if (hasMalformedHeader) notices.push({ kind: 'brokenHeader', path });
  if (invalidBytesLine) notices.push({ kind: 'badBytes', path, detail: String(invalidBytesLine) });
  if (otherSheets?.length) notices.push({ kind: 'otherSheets', path, detail: otherSheets.join(', ') });
  return notices;
}

/** Extracts the title, and a date from one of the first three lines (common in article archives) or from the URL. */
export function extractTitleAndDate({ text, fields }: ProseFile): { title: string; fields: Field[] } {
  const lines = text
    .trimStart()
    .slice(0, 2000)
    .split(/[\r\n\u2029]+/, 5)
    .map((line) => line.trimStart().slice(0, 4 * MAX_TITLE_LENGTH));
  const cleanLine = (line = ''): string => cleanMaskedText(line).trim();
  const isDateLine = (line: string): boolean => line.length < 60 && isDate(normalizeName(line));
  const dateLine = lines.slice(0, 3).find((line) => /\p{Nd}/u.test(line) && isDateLine(cleanLine(line)));
  const getField = (name: string): FieldValue | undefined => fields.find(([key]) => key.toLowerCase() === name)?.[1];
  const title = getField('title') ?? cleanLine(lines.find((line) => line !== dateLine && /\p{L}/u.test(line)));
  const date = cleanLine(dateLine) || findDateInName(String(getField('permalink') ?? getField('url') ?? ''));
  return {
    title: createTitle(maskSensitiveText(String(title))),
    fields: date && !getField('date') ? [...fields, ['date', date]] : fields,
  };
}

export function createScanner(rules: WordRules & FormatOptions): JobHandler<ScanJob, ScanResult> {
  const analyzer = new TextAnalyzer(rules);
  const writer = new TokenStreamWriter(analyzer);
  let sentFormCount = 0;

  const scanFile = async ({ path, absolutePath }: DiscoveredFile, isShortText: boolean): Promise<FileScan> => {
    let bytes: Buffer;
    let prose: ProseFile;
    try {
      bytes = readFileOrSkip(absolutePath);
      if (PROSE_SIGNATURES.some((signature) => bytes.toString('latin1', 0, signature.length) === signature))
        throw new SkipFileError('ownOutput');
      prose = await readProse(path, bytes, rules);
    } catch (error) {
      return createSkippedScan(path, error);
    }

    const { title, fields } = extractTitleAndDate(prose);
    const languages = analyzer.resolveLanguages(prose.text);
    writer.addText(prose, languages, isShortText);
    const file: SourceFile = {
      path,
      kind: 'prose',
      title,
      encoding: prose.encoding,
      ...computeFileFingerprints(bytes, prose),
    };
    return { file, streams: [writer.flush()], fields, notices: collectFileNotices(path, prose) };
  };

  return async (job) => {
    const result: ScanResult = { newForms: [], scans: [] };
    if ('files' in job) {
      for (const file of job.files) result.scans.push(await scanFile(file, job.isShortText));
    } else {
      for (const text of job.rows)
        writer.addText({ text, headings: [] }, analyzer.resolveLanguages(text, job.defaultLanguages), job.isShortText);
      result.rowStream = writer.flush();
    }
    result.newForms = analyzer.forms.list.slice(sentFormCount);
    sentFormCount = analyzer.forms.list.length;
    return result;
  };
}
