const MEGABYTE = 2 ** 20;

/** The maximum sizes of inputs. `docs/configuration.md` lists them for users. */
export const LIMITS = {
  fileBytes: 500 * MEGABYTE,
  unpackedBytes: 250 * MEGABYTE,
  documentCount: 5_000_000,
  /** Rows × columns of a table, after its rows are padded to equal length. */
  cellCount: 60_000_000,
  topicCount: 1000,
  formulaDepth: 20,
  designColumnCount: 500,
  levelCount: 200,
  sectionCount: 500,
  contentGroupCount: 100,
  /** Tokens of one term or one document. Above 2²³, a 32-bit float cannot represent a count plus a fractional prior. */
  occurrenceCount: 8_000_000,
  /** The size of one WebAssembly memory, minus a margin. */
  kernelBytes: 4000 * MEGABYTE,
} as const;

export function toMegabytes(bytes: number): number {
  return Math.ceil(bytes / MEGABYTE);
}
