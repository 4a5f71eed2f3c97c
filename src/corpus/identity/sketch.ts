/**
 * MinHash sketches with one permutation (Li, Owen and Zhang 2012), which estimate the Jaccard similarity of two sets.
 * The set of a table is its rows, and that of a text is its pairs of consecutive words.
 */
import { mixBits } from './hash';

export const SKETCH_LENGTH = 32;
const EMPTY_BIN = 0xffff;

/** Replacing a fifth of a text's words leaves a similarity of about 0.47. Unrelated texts have less than 0.1. */
const MIN_MATCH_SIMILARITY = 0.4;
/** About twice the standard error of the estimate. */
const MIN_MATCH_MARGIN = 0.2;

export type Sketch = Uint16Array;

/** Returns `sketchCount` consecutive sketches of the empty set. */
export function createSketch(sketchCount = 1): Sketch {
  return new Uint16Array(sketchCount * SKETCH_LENGTH).fill(EMPTY_BIN);
}

/** @param hash only its low 32 bits are used */
export function addToSketch(sketch: Sketch, hash: number): void {
  const bits = mixBits(hash | 0);
  const bin = bits & (SKETCH_LENGTH - 1);
  // The other 27 bits are rounded to a 16-bit float, so that the small minima of large sets stay distinct.
  const exponent = Math.max(15 - Math.clz32(bits), 0);
  const value = (exponent << 11) + (bits >>> (5 + exponent));
  if (value < sketch[bin]) sketch[bin] = value;
}

export function sketchHashes(hashes: Iterable<number>): Sketch {
  const sketch = createSketch();
  for (const hash of hashes) addToSketch(sketch, hash);
  return sketch;
}

/** Returns the sketch of the union of the sets. */
export function mergeSketches(sketches: Sketch[]): Sketch {
  if (sketches.length === 1) return sketches[0];
  const merged = createSketch();
  for (const sketch of sketches)
    for (let bin = 0; bin < SKETCH_LENGTH; bin++) merged[bin] = Math.min(merged[bin], sketch[bin]);
  return merged;
}

export function estimateSimilarity(a: Sketch, b: Sketch): number {
  let equalCount = 0;
  let usedCount = 0;
  for (let bin = 0; bin < SKETCH_LENGTH; bin++) {
    if (a[bin] === EMPTY_BIN && b[bin] === EMPTY_BIN) continue;
    usedCount++;
    if (a[bin] === b[bin]) equalCount++;
  }
  return usedCount > 0 ? equalCount / usedCount : 0;
}

/** The highest similarity of `sketches[index]` to any other of `sketches`. */
export function computeNeighborSimilarity(sketches: Sketch[], index: number): number {
  return sketches.reduce(
    (max, sketch, other) => (other === index ? max : Math.max(max, estimateSimilarity(sketches[index], sketch))),
    0,
  );
}

/**
 * Returns the index of the candidate that is certainly an edited version of `sketch`, or −1. It must be similar, and
 * clearly more so than the other candidates and than `neighborSimilarity`.
 *
 * @param neighborSimilarity the similarity of the original to its nearest neighbor, which may be among the candidates
 */
export function findCertainMatch(sketch: Sketch, candidates: Sketch[], neighborSimilarity: number): number {
  let [bestIndex, best, runnerUp] = [-1, 0, neighborSimilarity];
  candidates.forEach((candidate, index) => {
    const similarity = estimateSimilarity(sketch, candidate);
    runnerUp = Math.max(runnerUp, Math.min(similarity, best));
    if (similarity > best) [bestIndex, best] = [index, similarity];
  });
  return best >= MIN_MATCH_SIMILARITY && best - runnerUp >= MIN_MATCH_MARGIN ? bestIndex : -1;
}
