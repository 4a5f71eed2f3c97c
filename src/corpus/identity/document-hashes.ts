/** Computes the hashes and sketches by which the documents of a corpus are recognized after their files change. */
import type { SurfaceFormTable } from '../../tokenization/surface-forms';
import type { DocumentHashes } from '../corpus';
import { forEachTokenRange, type DocumentLayout, type TokenizedDocument } from '../vectorization/documents';
import type { FileScan } from '../vectorization/scanner';
import { SegmentField, type SegmentSpan } from '../vectorization/token-stream';
import { hashText, mixBits } from './hash';
import { addToSketch, createSketch, SKETCH_LENGTH, type Sketch } from './sketch';

/** Returns a function that adds a document's pairs of consecutive words to a sketch. Boilerplate is not added. */
export function createTextSketcher({ list }: SurfaceFormTable): (document: TokenizedDocument, sketch: Sketch) => void {
  let keyHashes: Int32Array | undefined;
  return (document, sketch) => {
    const hashes = (keyHashes ??= new Int32Array(list.length));
    let previous = 0;
    forEachTokenRange(document, (tokens, from, to) => {
      for (let i = from; i < to; i++) {
        const form = tokens[i] >>> 1;
        const current = (hashes[form] ||= hashText(list[form].key) | 0);
        addToSketch(sketch, Math.imul(previous, 31) + current);
        previous = current;
      }
    });
  };
}

/** Combines the letter hashes and the lengths of a passage's segments, in order. */
function hashPassage({ stream: { segments }, from, to }: SegmentSpan): number {
  let [low, high] = [0, 0];
  for (let offset = from; offset < to; offset += SegmentField.stride) {
    const hash = segments[offset + SegmentField.hash];
    const length = segments[offset + SegmentField.end] - segments[offset + SegmentField.start];
    low = mixBits(low ^ hash);
    high = mixBits((high ^ (hash / 2 ** 32)) + length);
  }
  return (high >>> 11) * 2 ** 32 + low || 1;
}

export function computeDocumentHashes(
  forms: SurfaceFormTable,
  scans: FileScan[],
  { registry, documents }: DocumentLayout,
): DocumentHashes {
  const contents = new Float64Array(documents.length);
  const rowIds = scans.some(({ table }) => table?.idHashes) ? new Float64Array(documents.length) : undefined;
  const sketches = createSketch(registry.file.filter((file) => scans[file].file.kind === 'prose').length);
  const sketchText = createTextSketcher(forms);
  let sketchOffset = 0;
  documents.forEach((tokenized, document) => {
    const { file, table } = scans[registry.file[document]];
    const partNumber = registry.partNumber[document];
    if (table) {
      contents[document] = table.rowHashes[partNumber - 1];
      if (rowIds && table.idHashes) rowIds[document] = table.idHashes[partNumber - 1];
    } else if (file.kind === 'prose') {
      if (tokenized.span) contents[document] = hashPassage(tokenized.span);
      sketchText(tokenized, sketches.subarray(sketchOffset, (sketchOffset += SKETCH_LENGTH)));
    }
  });
  return { contents, rowIds, sketches };
}
