import { argmax } from '../common/collections';

/**
 * Returns the sign of the element of `vector` with the largest magnitude. The sign of an eigenvector or singular vector
 * is arbitrary, and multiplying by this value makes it deterministic.
 */
export function getDominantSign(vector: number[]): number {
  return Math.sign(vector[argmax(vector.map(Math.abs))]);
}
