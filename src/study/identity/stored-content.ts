/**
 * Recognizes documents by what every model stores of them: title, words and covariates. This serves where row hashes
 * cannot be compared: one model has format 1 or 2, or the table's columns have changed.
 */
import { createLazyGetter, memoize } from '../../common/collections';
import { getDocumentTitle, getSourceFile, type Corpus } from '../../corpus/corpus';
import { hashText, SetHasher } from '../../corpus/identity/hash';
import { NGRAM_KEY_SEPARATOR } from '../../corpus/vectorization/ngram-counts';
import { getCovariateValue, type Covariate } from '../../stats/covariate';
import type { StoredContent } from '../../storage/annotation-types';

/** These covariates describe the file's path, not the row. */
const PATH_COVARIATE = /^(?:folder\d*|table)$/;
const MAX_COMPARED_COVARIATE_COUNT = 32;

function hashValue(covariate: Covariate, document: number): number {
  return hashText(String(getCovariateValue(covariate, document) ?? '')) >>> 0;
}

export class StoredContentIndex {
  private readonly documentsByTextHash = new Map<string, Map<number, number[]>>();
  private readonly getDocumentsByTitle = createLazyGetter(() =>
    Map.groupBy(this.corpus.registry.file.keys(), (document) => this.getRowTitle(document)),
  );

  constructor(private readonly corpus: Corpus) {}

  /** The keys of a document's words. They do not depend on pruning or on compounds, which vary with the corpus. */
  listWordKeys(document: number): Set<string> {
    const { corpus } = this;
    const wordKeys = new Set<string>();
    for (const { keys, counts } of corpus.pruned ? [corpus, corpus.pruned] : [corpus])
      for (const term of counts.terms.subarray(counts.offsets[document], counts.offsets[document + 1]))
        for (const key of keys[term].split(NGRAM_KEY_SEPARATOR)) wordKeys.add(key);
    return wordKeys;
  }

  hashWords(document: number): number {
    const hasher = new SetHasher();
    for (const key of this.listWordKeys(document)) hasher.add(key);
    return hasher.digest();
  }

  describeDocument(document: number): StoredContent {
    const covariates = getSourceFile(this.corpus, document).kind === 'table' ? this.corpus.covariates : [];
    const compared = covariates.filter(({ name }) => !PATH_COVARIATE.test(name)).slice(0, MAX_COMPARED_COVARIATE_COUNT);
    return {
      rowTitle: this.getRowTitle(document),
      wordsHash: this.hashWords(document),
      covariateHashes: compared.map((covariate) => [covariate.name, hashValue(covariate, document)]),
    };
  }

  /** The documents with this title and these words, which agree on each covariate that both corpora have. */
  findDocuments({ rowTitle, wordsHash, covariateHashes }: StoredContent): number[] {
    const documentsByHash = memoize(this.documentsByTextHash, rowTitle, () =>
      Map.groupBy(this.getDocumentsByTitle().get(rowTitle) ?? [], (document) => this.hashWords(document)),
    );
    return covariateHashes.reduce(
      (documents, [name, hash]) => {
        const covariate = this.corpus.covariates.find((candidate) => candidate.name === name);
        return covariate ? documents.filter((document) => hashValue(covariate, document) === hash) : documents;
      },
      documentsByHash.get(wordsHash) ?? [],
    );
  }

  private getRowTitle(document: number): string {
    return getSourceFile(this.corpus, document).kind === 'table' ? getDocumentTitle(this.corpus, document) : '';
  }
}
