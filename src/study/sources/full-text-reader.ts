/** Reads the full texts of documents from the current versions of their files. */
import { memoize } from '../../common/collections';
import { getSourceFile, isPassage, type Corpus } from '../../corpus/corpus';
import { readFileOrSkip } from '../../corpus/discovery/discovered-file';
import { readTable } from '../../corpus/formats/format-registry';
import { cleanMaskedText } from '../../corpus/formats/mask';
import { getCellText } from '../../corpus/formats/types';
import type { SourceTextReader } from '../../corpus/source-text-reader';
import { resolveDocumentPath, type Source } from '../../io/roots';
import { alignRows } from './align-rows';

/** The part of `SourceTracker` that is needed here. */
interface TrackedSources {
  corpus: Corpus;
  texts: SourceTextReader;
  /** Its identity changes whenever the files do. */
  diff: object;
  getCurrentPath(file: number): string | undefined;
}

export class FullTextReader {
  /** Per table, the unmasked text of each fitted row. The cache is cleared when the tracker's `diff` changes. */
  private rowTextsByFile = new Map<number, Promise<(string | undefined)[]>>();
  private cachedDiff?: object;

  constructor(
    private readonly tracker: TrackedSources,
    private readonly source: Omit<Source, 'target'>,
  ) {}

  /** Undefined if the file or row is unavailable. Call it in registry order, as only the last prose file is cached. */
  async readDocument(document: number): Promise<string | undefined> {
    const { corpus } = this.tracker;
    const { file, partNumber, start, end } = corpus.registry;
    if (getSourceFile(corpus, document).kind === 'table')
      return (await this.getRowTexts(file[document]))[partNumber[document] - 1];
    const enclosingText = await this.tracker.texts.readEnclosingText(document);
    return (
      enclosingText &&
      cleanMaskedText(
        isPassage(corpus, document) ? enclosingText.slice(start[document], end[document]) : enclosingText,
      ).trim()
    );
  }

  getRowTexts(file: number): Promise<(string | undefined)[]> {
    if (this.cachedDiff !== this.tracker.diff) {
      this.rowTextsByFile = new Map();
      this.cachedDiff = this.tracker.diff;
    }
    return memoize(this.rowTextsByFile, file, () => this.readRowTexts(file).catch(() => []));
  }

  private async readRowTexts(fileIndex: number): Promise<(string | undefined)[]> {
    const file = this.tracker.corpus.files[fileIndex];
    const path = this.tracker.getCurrentPath(fileIndex);
    if (this.source.documents) return this.source.documents.map(({ text }) => text);
    const absolutePath = path && resolveDocumentPath(this.source.roots, path);
    if (!absolutePath) return [];
    const table = await readTable(path, readFileOrSkip(absolutePath), file);
    const columns = (file.textColumns ?? []).map((name) => table.columns.indexOf(name));
    const texts: (string | undefined)[] = [];
    alignRows(this.tracker.corpus, fileIndex, table)[0].forEach((fittedRow, row) => {
      if (fittedRow >= 0)
        texts[fittedRow] = columns
          .map((column) => getCellText(table.rows[row].cells[column]))
          .join('\n\n')
          .trim();
    });
    return texts;
  }
}
