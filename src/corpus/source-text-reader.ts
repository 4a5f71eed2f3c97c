/** Re-reads the text of documents from their source files. */
import { statSync } from 'node:fs';
import { LIMITS } from '../common/limits';
import { computeFingerprint } from '../io/fingerprint';
import { resolveDocumentPath, type Source } from '../io/roots';
import { getSourceFile, isPassage, type Corpus, type SourceFile } from './corpus';
import { getRowText } from './covariates/text-columns';
import { readFileOrSkip } from './discovery/discovered-file';
import { readProse, readTable } from './formats/format-registry';
import { cleanMaskedText } from './formats/mask';

/** Returns a prose file's masked text, or the text of the table row with this number and line. */
type TextLookup = (partNumber: number, line: number) => string | undefined;

/** Row texts by file index, for tables that were just parsed. */
export type RowTexts = Map<number, string[]>;

/** In characters. It exceeds the input limit of the sentence encoders. */
const MAX_PREFIX_LENGTH = 1000;

/** Returns the start of the cleaned text. It scans 20 times that length, since masked markup can precede the prose. */
export function getTextPrefix(text: string): string {
  return cleanMaskedText(text.trimStart().slice(0, 20 * MAX_PREFIX_LENGTH))
    .trim()
    .slice(0, MAX_PREFIX_LENGTH);
}

export class SourceTextReader {
  private cachedFile?: { file: SourceFile; lookup: Promise<TextLookup | undefined> };

  constructor(
    private readonly source: Omit<Source, 'target'> & { rowTexts?: RowTexts },
    private readonly corpus: Pick<Corpus, 'files' | 'registry'>,
    /** Returns a file's current path, which differs from the stored path after a rename. */
    private readonly getCurrentPath = (file: number): string | undefined => corpus.files[file].path,
  ) {}

  /**
   * Returns the text that the offsets of `document` refer to: its file's, or its row's. Returns `undefined` if the file
   * was deleted or modified after the fit. Only the last file is cached, so callers should iterate in registry order.
   */
  async readEnclosingText(document: number): Promise<string | undefined> {
    const { registry } = this.corpus;
    const fileIndex = registry.file[document];
    const rowTexts = this.source.rowTexts?.get(fileIndex);
    if (rowTexts) return rowTexts[registry.partNumber[document] - 1];
    const file = getSourceFile(this.corpus, document);
    if (this.cachedFile?.file !== file)
      this.cachedFile = { file, lookup: this.loadFile(file, this.getCurrentPath(fileIndex)).catch(() => undefined) };
    const lookUpText = await this.cachedFile.lookup;
    return lookUpText?.(registry.partNumber[document], registry.line[document]);
  }

  /** Returns the cleaned start of the text of `document`; for a passage, it begins at the passage. */
  async readTextPrefix(document: number): Promise<string> {
    const { start, end } = this.corpus.registry;
    const text = (await this.readEnclosingText(document)) ?? '';
    return getTextPrefix(isPassage(this.corpus, document) ? text.slice(start[document], end[document]) : text);
  }

  private async loadFile(
    { path, kind, byteHash, textColumns = [], encoding, sheet }: SourceFile,
    currentPath?: string,
  ): Promise<TextLookup | undefined> {
    const { documents } = this.source;
    if (documents)
      return (partNumber) => getRowText({ cells: [documents[partNumber - 1].text], line: partNumber }, [0]);
    const absolutePath =
      kind === 'counts' || currentPath === undefined ? undefined : resolveDocumentPath(this.source.roots, currentPath);
    if (!absolutePath || !statSync(absolutePath).isFile() || statSync(absolutePath).size > LIMITS.fileBytes)
      return undefined;
    const bytes = readFileOrSkip(absolutePath);
    if (computeFingerprint(bytes) !== byteHash) return undefined;
    if (kind === 'prose') {
      const { text } = await readProse(path, bytes, { encoding });
      return () => text;
    }
    const { columns, rows } = await readTable(path, bytes, { encoding, sheet });
    const textColumnIndices = textColumns.map((name) => columns.indexOf(name));
    return (partNumber, line) => {
      // A model from an earlier release may count header rows as documents, so the line number takes precedence.
      const row =
        rows.at(partNumber - 1)?.line === line
          ? rows[partNumber - 1]
          : rows.find((candidate) => candidate.line === line);
      return row && getRowText(row, textColumnIndices);
    };
  }
}
