/** Attaches corrections to the documents of one corpus, and carries them over from another. */
import { createLazyGetter } from '../../common/collections';
import { getDocumentId, type Corpus } from '../../corpus/corpus';
import { computeFingerprint } from '../../io/fingerprint';
import type { Correction, DocumentAnchor, DocumentDescription } from '../../storage/annotation-types';
import { createAnchorFactory, createDocumentDescriber } from './create-anchor';
import { indexFormat2Keys } from './format-2-keys';
import { IdentityIndex } from './identity-index';
import { createCorrectionRedactor } from './redact-deleted';
import { AnchorResolver, type UniformityPredicate } from './resolve-anchor';

/** Returns, for each correction, whether the documents that equal its own all have the same correction. */
function createUniformityPredicates(corrections: Correction[]): UniformityPredicate[] {
  const getGroupKey = ({ anchor, topic, unmatchedName }: Correction, respect: string): string => {
    const { file, content, stored } = anchor ?? {};
    const equality = { content: content?.hash, stored: stored && { ...stored, index: 0 } }[respect];
    return JSON.stringify([respect, file?.path, file?.hash, equality, topic, unmatchedName]);
  };
  const groups = ['file', 'content', 'stored'].map((respect) =>
    Map.groupBy(corrections, (correction) => getGroupKey(correction, respect)),
  );
  return corrections.map((correction) => (respect) => {
    const key = getGroupKey(correction, respect);
    const group = groups.find((byKey) => byKey.has(key))?.get(key) ?? [];
    const { anchor } = correction;
    const requiredCount = respect === 'file' ? anchor?.file.passageCount : anchor?.[respect]?.count;
    return group.length >= (requiredCount ?? Infinity);
  });
}

export class DocumentIdentities {
  readonly index: IdentityIndex;
  readonly describeDocument: (document: number) => DocumentDescription;
  private readonly createAnchor: (document: number) => DocumentAnchor;
  private readonly getFormat2Keys = createLazyGetter(() => indexFormat2Keys(this.corpus));

  constructor(private readonly corpus: Corpus) {
    this.index = new IdentityIndex(corpus);
    this.describeDocument = createDocumentDescriber(corpus);
    this.createAnchor = createAnchorFactory(this.index);
  }

  /** The fields of a correction that refer to `document`. */
  identifyDocument(document: number): Pick<Correction, 'fingerprint' | 'document' | 'description' | 'anchor'> {
    const anchor = this.createAnchor(document);
    const description = this.describeDocument(document);
    const fingerprint = computeFingerprint(JSON.stringify([description.id, anchor.file.hash, anchor.content?.hash]));
    return { fingerprint, document, description, anchor };
  }

  /** The document of a correction that belongs to this model, or undefined if it is unplaced. */
  findDocument({ fingerprint, id = '', document, description }: Correction): number | undefined {
    if (!description)
      return this.corpus.hashes ? undefined : (this.getFormat2Keys().get(fingerprint) ?? this.getFormat2Keys().get(id));
    const isValid = document !== undefined && document < this.corpus.registry.file.length;
    return isValid && getDocumentId(this.corpus, document) === description.id ? document : undefined;
  }

  /** Per corrected document, its topic. A correction whose document or topic is not in this fit is skipped. */
  resolveCorrections(corrections: Correction[] = []): Map<number, number> {
    return new Map(
      corrections.flatMap((correction) => {
        const document = this.findDocument(correction);
        return document === undefined || correction.topic === undefined ? [] : [[document, correction.topic] as const];
      }),
    );
  }

  /** Gives anchors to this model's format 2 corrections, without which they cannot be carried over. */
  migrateCorrections(corrections: Correction[]): Correction[] {
    return corrections.map((correction) => {
      const document = correction.description ? undefined : this.findDocument(correction);
      if (document === undefined) return correction;
      return { ...correction, ...this.identifyDocument(document), fingerprint: correction.fingerprint, id: undefined };
    });
  }

  /**
   * Places the corrections of earlier fits on the documents of this corpus. One that cannot be placed with certainty
   * keeps its anchor, so that it can be listed, and placed by a later fit. Of two for one document, the later applies.
   */
  carryOverCorrections(corrections: Correction[]): Correction[] {
    const resolver = new AnchorResolver(this.index);
    const uniformityPredicates = createUniformityPredicates(corrections);
    const placed = new Map<number, Correction>();
    const redactCorrection = createCorrectionRedactor(this.corpus);
    const carryOver = (correction: Correction, position: number): Correction[] => {
      const {
        anchor,
        topic,
        unmatchedName,
        description = { id: correction.id ?? '', title: '', words: [] },
      } = correction;
      const documents = anchor ? resolver.findDocuments(anchor, uniformityPredicates[position]) : [];
      const freeDocuments = documents.filter((document) => !placed.has(document));
      const isRedundant = documents.some((document) => {
        const other = placed.get(document);
        return other && other.topic === topic && other.unmatchedName === unmatchedName;
      });
      if (freeDocuments.length === 0) {
        if (isRedundant) return [];
        const unplaced = { ...correction, description, document: undefined };
        const isDeleted = anchor
          ? resolver.isFileDeleted(anchor)
          : !this.corpus.files.some(({ path }) => description.id === path || description.id.startsWith(`${path}#`));
        return [isDeleted ? redactCorrection(unplaced) : unplaced];
      }
      return freeDocuments.map((document, i) => {
        placed.set(document, correction);
        const identity = this.identifyDocument(document);
        // Only one copy keeps the key of the original, and counts as a reviewed sample.
        return i === 0
          ? { ...correction, ...identity, fingerprint: correction.fingerprint }
          : { ...correction, ...identity, wasCorrect: undefined };
      });
    };
    return [...corrections.entries()]
      .reverse()
      .map(([position, correction]) => carryOver(correction, position))
      .reverse()
      .flat();
  }
}

/** Returns `annotations` in a form that a later fit can inherit. `corpus` is that of their own model. */
export function migrateAnnotations<T extends { corrections?: Correction[] }>(annotations: T, corpus: Corpus): T {
  return hasFormat2Corrections(annotations)
    ? { ...annotations, corrections: new DocumentIdentities(corpus).migrateCorrections(annotations.corrections ?? []) }
    : annotations;
}

export function hasFormat2Corrections({ corrections = [] }: { corrections?: Correction[] }): boolean {
  return corrections.some(({ description }) => !description);
}
