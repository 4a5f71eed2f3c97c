/** Looks up the documents and files of one corpus by their hashes and sketches. Everything is computed on first use. */
import { createLazyGetter, memoize, range } from '../../common/collections';
import type { Corpus } from '../../corpus/corpus';
import { IN_MEMORY_TABLE } from '../../corpus/formats/in-memory-documents';
import { hashText } from '../../corpus/identity/hash';
import { areStableIds, hashRowIds, isRowIdHeader } from '../../corpus/identity/row-hashes';
import {
  computeNeighborSimilarity,
  mergeSketches,
  SKETCH_LENGTH,
  sketchHashes,
  type Sketch,
} from '../../corpus/identity/sketch';
import { getCovariateValue } from '../../stats/covariate';
import { StoredContentIndex } from './stored-content';

function findIndices(hashes: Float64Array | undefined, hash: number | undefined): number[] {
  const indices: number[] = [];
  if (hashes && hash) for (let i = hashes.indexOf(hash); i >= 0; i = hashes.indexOf(hash, i + 1)) indices.push(i);
  return indices;
}

export class IdentityIndex {
  readonly storedContent: StoredContentIndex;
  /** Whether an id occurs twice, as it does if each monthly file numbers its rows anew. */
  readonly hasRepeatedIds = createLazyGetter(
    () =>
      !!this.getIdHashes()
        ?.toSorted()
        .some((hash, i, sorted) => hash > 0 && hash === sorted[i - 1]),
  );
  /** Per document the hash of its id, or 0. For a model without hashes, it is derived from the stored id column. */
  readonly getIdHashes = createLazyGetter(() =>
    this.corpus.hashes ? this.corpus.hashes.rowIds : this.hashStoredIds(),
  );
  private readonly fileSketches = new Map<boolean, Sketch[]>();
  private readonly neighborSimilarities = new Map<number, number>();
  /** Per file, the index of its first document and of that document's sketch. The last entry is past the end. */
  private readonly getFileOffsets = createLazyGetter(() => {
    const { files, registry } = this.corpus;
    const [documents, sketches] = [new Uint32Array(files.length + 1), new Uint32Array(files.length + 1)];
    for (const file of registry.file) documents[file + 1]++;
    files.forEach(({ kind }, file) => {
      sketches[file + 1] = sketches[file] + (kind === 'prose' ? documents[file + 1] : 0);
      documents[file + 1] += documents[file];
    });
    return { documents, sketches };
  });

  constructor(readonly corpus: Corpus) {
    this.storedContent = new StoredContentIndex(corpus);
  }

  /** The documents of a file are `[start, end)`. */
  getDocumentRange(file: number): [start: number, end: number] {
    const { documents } = this.getFileOffsets();
    return [documents[file], documents[file + 1]];
  }

  listDocuments(file: number): number[] {
    const [start, end] = this.getDocumentRange(file);
    return range(end - start).map((offset) => start + offset);
  }

  findByContent(hash: number | undefined): number[] {
    return findIndices(this.corpus.hashes?.contents, hash);
  }

  findByIdHash(hash: number | undefined): number[] {
    return findIndices(this.getIdHashes(), hash);
  }

  /** The rows that have `id` in their table's id column. */
  findById(id: string): number[] {
    const idColumns = new Set(this.corpus.files.flatMap(({ idColumn }) => idColumn ?? []));
    return [...new Set([...idColumns].flatMap((name) => this.findByIdHash(hashRowIds([id.trim()], name)[0])))];
  }

  /** The sketches of the documents of a prose file. Empty for any other file, and for a model without hashes. */
  listPassageSketches(file: number): Sketch[] {
    const { hashes } = this.corpus;
    const { sketches } = this.getFileOffsets();
    if (!hashes) return [];
    return range(sketches[file + 1] - sketches[file])
      .map((passage) => (sketches[file] + passage) * SKETCH_LENGTH)
      .map((offset) => hashes.sketches.subarray(offset, offset + SKETCH_LENGTH));
  }

  /** @param usesStoredContent sketch the rows' titles or the texts' words, which a model without hashes has too */
  getFileSketches(usesStoredContent = !this.corpus.hashes): Sketch[] {
    const { files, hashes } = this.corpus;
    const sketchFile = (file: number): Sketch => {
      if (hashes && !usesStoredContent)
        return files[file].kind === 'table'
          ? sketchHashes(hashes.contents.subarray(...this.getDocumentRange(file)))
          : mergeSketches(this.listPassageSketches(file));
      const texts =
        files[file].rowTitles ??
        this.listDocuments(file).flatMap((document) => [...this.storedContent.listWordKeys(document)]);
      return sketchHashes(texts.map((text) => hashText(text)));
    };
    return memoize(this.fileSketches, usesStoredContent, () => range(files.length).map(sketchFile));
  }

  /** The similarity of `file` to the most similar other file of the corpus. */
  getNeighborSimilarity(file: number): number {
    return memoize(this.neighborSimilarities, file, () => computeNeighborSimilarity(this.getFileSketches(), file));
  }

  private hashStoredIds(): Float64Array {
    const { files, registry, covariates } = this.corpus;
    const idHashes = new Float64Array(registry.file.length);
    files.forEach(({ kind, rowIds }, file) => {
      const documents = kind === 'table' ? this.listDocuments(file) : [];
      const columns: [name: string, ids: string[]][] = rowIds
        ? [[IN_MEMORY_TABLE.idColumn, rowIds]]
        : covariates
            .filter(({ name }) => isRowIdHeader(name))
            .map((covariate) => [covariate.name, documents.map((d) => String(getCovariateValue(covariate, d) ?? ''))]);
      const [name, ids] = columns.find(([, values]) => areStableIds(values)) ?? [];
      if (name && ids) idHashes.set(hashRowIds(ids, name), documents[0]);
    });
    return idHashes;
  }
}
