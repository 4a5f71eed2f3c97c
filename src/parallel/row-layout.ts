/** How matrix rows are padded for the SIMD kernels, and how they are divided into tasks. */

/** The length of a row of `topicCount` values, padded to whole vectors of four. */
export function getPaddedStride(topicCount: number): number {
  return Math.ceil(topicCount / 4) * 4;
}

/** Copies every row of `source` to `target`, and returns `target`. The smaller stride is the number of columns. */
export function copyRows(
  source: Float32Array,
  sourceStride: number,
  target: Float32Array,
  targetStride: number,
): Float32Array {
  if (sourceStride === targetStride) {
    target.set(source);
    return target;
  }
  const columnCount = Math.min(sourceStride, targetStride);
  for (let row = 0; row < source.length / sourceStride; row++) {
    for (let k = 0; k < columnCount; k++) target[row * targetStride + k] = source[row * sourceStride + k];
  }
  return target;
}

/**
 * Divides the rows of a sparse matrix into at most `maxTaskCount` tasks of about equal cost, measured in entries.
 *
 * @param offsets the matrix's row offsets
 * @param rowCost the fixed cost of a row, in addition to its entries
 * @returns the first row of each task, followed by the row count
 */
export function partitionRowsIntoTasks(
  offsets: Uint32Array,
  rowCost: number,
  maxTaskCount: number,
  minTaskCost: number,
): Uint32Array {
  const rowCount = offsets.length - 1;
  const taskCost = Math.max((offsets[rowCount] + rowCount * rowCost) / maxTaskCount, minTaskCost);
  const taskOffsets = [0];
  for (let row = 1; row < rowCount; row++)
    if (offsets[row] + row * rowCost >= taskOffsets.length * taskCost) taskOffsets.push(row);
  return Uint32Array.from([...taskOffsets, rowCount]);
}
