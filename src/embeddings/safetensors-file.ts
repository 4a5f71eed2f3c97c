/** Reads a safetensors file, which contains no code: the length of a JSON header, the header, and the data. */
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { createLazyGetter } from '../common/collections';
import { computeFingerprint } from '../io/fingerprint';
import { createDamagedEncoderError, createUnsupportedEncoderError } from './encoder-config';

const MAX_HEADER_BYTES = 10_000_000;
const FINGERPRINT_SAMPLE_BYTES = 1_000_000;
const BYTES_PER_ELEMENT = { F32: 4, F16: 2, BF16: 2 };
const entrySchema = z.object({
  dtype: z.enum(['F32', 'F16', 'BF16']),
  shape: z.array(z.int().min(1)).min(1).max(2),
  data_offsets: z.tuple([z.int().min(0), z.int().min(0)]),
});
const offsetsSchema = entrySchema.pick({ data_offsets: true });

const getHalfFloatTable = createLazyGetter(() =>
  new Float32Array(0x10000).map((_, bits) => {
    const exponent = (bits >> 10) & 31;
    const fraction = (bits & 1023) / 1024;
    return (bits >> 15 ? -1 : 1) * (exponent > 0 ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
  }),
);

function toFloat32Array(bytes: Uint8Array, type: keyof typeof BYTES_PER_ELEMENT): Float32Array {
  if (type === 'F32') return new Float32Array(bytes.buffer);
  const halves = new Uint16Array(bytes.buffer);
  const floats = new Float32Array(halves.length);
  const bits = new Uint32Array(floats.buffer);
  const table = type === 'F16' ? getHalfFloatTable() : undefined;
  if (table) for (let i = 0; i < halves.length; i++) floats[i] = table[halves[i]];
  else for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return floats;
}

export class SafetensorsFile {
  /** A fingerprint of the header and three byte ranges from the later layers. Model files depend on its exact input. */
  readonly id: string;
  private readonly header: Map<string, unknown>;
  private readonly dataOffset: number;

  constructor(
    private readonly path: string,
    private readonly encoderName: string,
  ) {
    const { size } = statSync(path);
    this.dataOffset = 8 + Number(Buffer.from(this.readRanges([0], 8)).readBigUInt64LE());
    if (this.dataOffset > MAX_HEADER_BYTES) throw this.createInvalidFileError();
    const headerText = new TextDecoder().decode(this.readRanges([8], this.dataOffset - 8));
    try {
      // A checkpoint saved with a task head stores the encoder's tensors under a prefix.
      this.header = new Map(
        Object.entries(JSON.parse(headerText) as object).map(([key, entry]) => [
          key.replace(/^(?:bert|roberta)\./, ''),
          entry,
        ]),
      );
    } catch {
      throw this.createInvalidFileError();
    }
    const dataEnds = [...this.header.values()].map(
      (entry) => offsetsSchema.safeParse(entry).data?.data_offsets[1] ?? 0,
    );
    if (dataEnds.some((dataEnd) => this.dataOffset + dataEnd > size)) throw this.createInvalidFileError();
    const sampleBytes = Math.min(FINGERPRINT_SAMPLE_BYTES, Math.floor(size / 4));
    const sampleOffsets = [size - sampleBytes, size - Math.floor(size / 16) - sampleBytes, Math.floor(size / 2)];
    this.id = computeFingerprint(headerText + computeFingerprint(this.readRanges(sampleOffsets, sampleBytes)));
  }

  getRowCount(key: string): number {
    return this.getEntry(key).shape[0];
  }

  /** Reads a whole tensor, which must have `elementCount` elements. */
  readTensor(key: string, elementCount: number): Float32Array {
    const { shape, dtype, data_offsets: offsets } = this.getEntry(key);
    if (shape.reduce((a, b) => a * b) !== elementCount) throw this.createInvalidFileError(key);
    return toFloat32Array(
      this.readRanges([this.dataOffset + offsets[0]], elementCount * BYTES_PER_ELEMENT[dtype]),
      dtype,
    );
  }

  /** Reads selected rows of a matrix. The token embeddings are most of the file, and a corpus needs few of them. */
  readRows(key: string, rows: number[], columnCount: number): Float32Array {
    const { shape, dtype, data_offsets: offsets } = this.getEntry(key);
    if (shape[1] !== columnCount || rows.some((row) => !(row < shape[0]))) throw this.createInvalidFileError(key);
    const rowBytes = columnCount * BYTES_PER_ELEMENT[dtype];
    return toFloat32Array(
      this.readRanges(
        rows.map((row) => this.dataOffset + offsets[0] + row * rowBytes),
        rowBytes,
      ),
      dtype,
    );
  }

  private getEntry(key: string): z.infer<typeof entrySchema> {
    const entry = entrySchema.safeParse(this.header.get(key)).data;
    if (!entry) throw this.createInvalidFileError(key);
    return entry;
  }

  private readRanges(fileOffsets: number[], byteCount: number): Uint8Array {
    const bytes = new Uint8Array(fileOffsets.length * byteCount);
    const file = openSync(this.path, 'r');
    try {
      if (fileOffsets.some((fileOffset, i) => readSync(file, bytes, i * byteCount, byteCount, fileOffset) < byteCount))
        throw this.createInvalidFileError();
      return bytes;
    } finally {
      closeSync(file);
    }
  }

  private createInvalidFileError(key?: string): Error {
    return key
      ? createUnsupportedEncoderError(this.encoderName, t('no usable {0}', key))
      : createDamagedEncoderError(this.encoderName, 'model.safetensors');
  }
}
