/** Tracks the current locations and texts of a study's documents. */
import { createLazyGetter } from '../../common/collections';
import type { DocumentLink } from '../../common/topics';
import { getDocumentTitle, type Corpus } from '../../corpus/corpus';
import { SourceTextReader } from '../../corpus/source-text-reader';
import type { Source } from '../../io/roots';
import { maskSensitiveText } from '../../tokenization/contact-masking';
import { FullTextReader } from './full-text-reader';
import { computeDistinctTitles } from './titles';

/** How the files on disk differ from the fitted corpus. Files and documents are identified by their corpus indices. */
export interface SourceDiff {
  /** Per renamed file its new path, and per deleted file undefined. */
  readonly moved: ReadonlyMap<number, string | undefined>;
  /** The files whose bytes have changed. */
  readonly edited: ReadonlySet<number>;
  /** Per row of an edited table its current line, or 0 if the row was deleted. */
  readonly rowLines: ReadonlyMap<number, number>;
  /** The paths of the files that a refit would add. */
  readonly added: ReadonlySet<string>;
}

function serializeDiff({ moved, edited, rowLines, added }: SourceDiff): string {
  return JSON.stringify([[...moved], [...edited], [...rowLines], [...added]]);
}

export class SourceTracker {
  readonly texts: SourceTextReader;
  readonly fullTexts: FullTextReader;
  private currentDiff: SourceDiff = { moved: new Map(), edited: new Set(), rowLines: new Map(), added: new Set() };
  private readonly getTitles = createLazyGetter(() => computeDistinctTitles(this.corpus.files));

  constructor(
    readonly corpus: Corpus,
    source: Omit<Source, 'target'>,
  ) {
    this.texts = new SourceTextReader(source, corpus, (file) => this.getCurrentPath(file));
    this.fullTexts = new FullTextReader(this, source);
  }

  /** Its identity changes only when its content does, so it can serve as a cache key. */
  get diff(): SourceDiff {
    return this.currentDiff;
  }

  /** @returns whether `diff` differs from the previous one */
  updateDiff(diff: SourceDiff): boolean {
    const hasChanged = serializeDiff(diff) !== serializeDiff(this.currentDiff);
    if (hasChanged) this.currentDiff = diff;
    return hasChanged;
  }

  /** The current path of a fitted file, or undefined if it was deleted. */
  getCurrentPath(file: number): string | undefined {
    const { moved } = this.diff;
    return moved.has(file) ? moved.get(file) : this.corpus.files[file].path;
  }

  /** False if the file or row of `document` has been deleted since the fit. */
  hasDocument(document: number): boolean {
    const { moved, rowLines } = this.diff;
    if (rowLines.size > 0 && rowLines.get(document) === 0) return false;
    return moved.size === 0 || this.getCurrentPath(this.corpus.registry.file[document]) !== undefined;
  }

  getDocumentLink(document: number): DocumentLink {
    const { corpus } = this;
    const fileIndex = corpus.registry.file[document];
    const file = corpus.files[fileIndex];
    return {
      document,
      path: this.getCurrentPath(fileIndex) ?? file.path,
      line: this.diff.rowLines.get(document) || corpus.registry.line[document],
      // A model from an earlier release stores titles in which less is masked.
      title: maskSensitiveText(
        file.kind === 'prose' ? this.getTitles()[fileIndex] : getDocumentTitle(corpus, document),
      ),
      isSegment: corpus.registry.partNumber[document] > 0,
    };
  }
}
