/** Finds the documents of a corpus that an anchor from an earlier fit certainly refers to. It never guesses. */
import { memoize } from '../../common/collections';
import { getDocumentTitle, getSourceFile } from '../../corpus/corpus';
import { estimateSimilarity, findCertainMatch } from '../../corpus/identity/sketch';
import type { DocumentAnchor, FileAnchor, Occurrence } from '../../storage/annotation-types';
import type { IdentityIndex } from './identity-index';
import { matchesAnchorPath } from './redact-deleted';

/** Below this similarity, the file at the same path is taken to have been replaced, not edited. */
const MIN_SAME_PATH_SIMILARITY = 0.2;

/** Whether the annotation applies alike to all the documents of the anchor's file that are equal in this respect. */
export type UniformityPredicate = (respect: 'file' | 'content' | 'stored') => boolean;

/** Returns the index of the current version of a file, or −1. */
function resolveFile(index: IdentityIndex, anchor: FileAnchor, usesStoredContent: boolean): number {
  const { files } = index.corpus;
  const samePath = files.findIndex(({ path, kind }) => matchesAnchorPath(path, anchor.path) && kind !== 'skipped');
  const copies = files.flatMap(({ textHash, byteHash }, file) =>
    anchor.hash !== undefined && (textHash ?? byteHash) === anchor.hash ? [file] : [],
  );
  if (copies.includes(samePath)) return samePath;
  const sketch = Uint16Array.from(anchor.sketch);
  const sketches = index.getFileSketches(usesStoredContent);
  if (copies.length === 1 && !anchor.hasCopy && samePath < 0) return copies[0];
  const mostSimilar = findCertainMatch(sketch, sketches, anchor.neighborSimilarity);
  if (samePath < 0) return mostSimilar;
  const isEdited =
    estimateSimilarity(sketch, sketches[samePath]) >= MIN_SAME_PATH_SIMILARITY ||
    (!usesStoredContent && files[samePath].columnsHash !== anchor.columnsHash);
  const elsewhere = copies.length === 1 && !anchor.hasCopy ? copies[0] : mostSimilar;
  // A similar file at the path and a more similar one elsewhere are an edit and a backup, or else swapped names.
  if (!isEdited) return elsewhere;
  const isClearlyEdited = estimateSimilarity(sketch, sketches[samePath]) > anchor.neighborSimilarity;
  return elsewhere < 0 || elsewhere === samePath || isClearlyEdited ? samePath : -1;
}

export class AnchorResolver {
  private readonly filesByAnchor = new Map<string, number>();

  constructor(private readonly index: IdentityIndex) {}

  /** Whether the corpus has no file at the anchor's path, and none that certainly is that file renamed. */
  isFileDeleted(anchor: DocumentAnchor): boolean {
    const { files } = this.index.corpus;
    return this.findFile(anchor) < 0 && !files.some(({ path }) => path === anchor.file.path);
  }

  /** Empty if the document is gone or cannot be told from others. Several if the annotation applies to all of them. */
  findDocuments(anchor: DocumentAnchor, isUniform: UniformityPredicate): number[] {
    const { index } = this;
    const file = this.findFile(anchor);
    const strategies = [
      () => this.findWholeFile(anchor, file, isUniform),
      () => this.findInUnchangedFile(anchor, file),
      () => this.findById(anchor, file),
      () => this.selectEqual(index.findByContent(anchor.content?.hash), file, anchor.content, isUniform('content')),
      () => this.selectEqual(this.findByStoredContent(anchor), file, anchor.stored, isUniform('stored')),
      () => this.findEditedPassage(anchor, file),
    ];
    for (const findCandidates of strategies) {
      const documents = findCandidates().filter((document) => this.isSameQuestion(anchor, document));
      if (documents.length > 0) return documents;
    }
    return [];
  }

  private findFile(anchor: DocumentAnchor): number {
    const usesStoredContent = !anchor.content || !this.index.corpus.hashes;
    return memoize(this.filesByAnchor, JSON.stringify([anchor.file, usesStoredContent]), () =>
      resolveFile(this.index, anchor.file, usesStoredContent),
    );
  }

  private findWholeFile(anchor: DocumentAnchor, file: number, isUniform: UniformityPredicate): number[] {
    const { files, registry } = this.index.corpus;
    if (file < 0 || files[file].kind !== 'prose' || !anchor.file.passageCount || !isUniform('file')) return [];
    const documents = this.index.listDocuments(file);
    return documents.filter((document) => documents.length === 1 || registry.reason[document] === 0);
  }

  private findInUnchangedFile(
    { file: { hash }, partNumber, line, length, stored }: DocumentAnchor,
    file: number,
  ): number[] {
    const { corpus } = this.index;
    const { files, registry } = corpus;
    if (file < 0 || hash === undefined || (files[file].textHash ?? files[file].byteHash) !== hash) return [];
    const document = this.index.getDocumentRange(file)[0] + Math.max(partNumber - 1, 0);
    // Other settings can split the same file differently, or read another sheet of it.
    const isSame =
      registry.file[document] === file &&
      registry.line[document] === line &&
      (stored?.rowTitle
        ? getDocumentTitle(corpus, document) === stored.rowTitle
        : registry.end[document] - registry.start[document] === length);
    return isSame ? [document] : [];
  }

  private findById({ rowId, stored, file: { path } }: DocumentAnchor, file: number): number[] {
    const { index } = this;
    const matches = index.findByIdHash(rowId?.hash);
    const inFile = matches.filter((document) => index.corpus.registry.file[document] === file);
    if (inFile.length === 1) return inFile;
    if (matches.length !== 1 || !rowId || rowId.isShared) return [];
    // Another file may reuse the id for another row, so a row that has moved needs more evidence than its id.
    const isSameRow =
      rowId.isGlobal ||
      (file >= 0 ? !index.hasRepeatedIds() : matchesAnchorPath(getSourceFile(index.corpus, matches[0]).path, path)) ||
      index.storedContent.hashWords(matches[0]) === stored?.wordsHash;
    return isSameRow ? matches : [];
  }

  /** Only the documents whose content hash cannot be compared with the anchor's. */
  private findByStoredContent({ stored, content, file }: DocumentAnchor): number[] {
    const { corpus, storedContent } = this.index;
    return (stored ? storedContent.findDocuments(stored) : []).filter(
      (document) => !content || getSourceFile(corpus, document).columnsHash !== file.columnsHash,
    );
  }

  /** Equal documents are interchangeable only if their number is unchanged, or the annotation applies to all. */
  private selectEqual(
    matches: number[],
    file: number,
    occurrence: Occurrence | undefined,
    isUniform: boolean,
  ): number[] {
    if (!occurrence) return [];
    const inFile = matches.filter((document) => this.index.corpus.registry.file[document] === file);
    const candidates = inFile.length > 0 || occurrence.isShared ? inFile : matches;
    if (candidates.length === occurrence.count) return [candidates[occurrence.index]];
    return isUniform ? candidates : [];
  }

  private findEditedPassage({ passage }: DocumentAnchor, file: number): number[] {
    if (!passage || file < 0) return [];
    const sketches = this.index.listPassageSketches(file);
    const match = findCertainMatch(Uint16Array.from(passage.sketch), sketches, passage.neighborSimilarity);
    return match < 0 ? [] : [this.index.getDocumentRange(file)[0] + match];
  }

  /** A row's answers to two questions are two documents. A renamed text column still has the same words. */
  private isSameQuestion({ file, stored }: DocumentAnchor, document: number): boolean {
    const { corpus, storedContent } = this.index;
    const { textColumns, columnsHash } = getSourceFile(corpus, document);
    return (
      JSON.stringify(textColumns) === JSON.stringify(file.textColumns) ||
      (columnsHash !== file.columnsHash && storedContent.hashWords(document) === stored?.wordsHash)
    );
  }
}
