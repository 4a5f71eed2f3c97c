/** JSON followed by the raw bytes of its typed arrays: the format of model files, the scan cache and the dictionary. */

const ARRAY_TYPES = { Uint8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array };
type ArrayTypeName = keyof typeof ARRAY_TYPES;
type ArrayReference = { $array: ArrayTypeName; offset: number; length: number };

const ALIGNMENT_BYTES = 8;

function getPaddingLength(byteLength: number): number {
  return (ALIGNMENT_BYTES - (byteLength % ALIGNMENT_BYTES)) % ALIGNMENT_BYTES;
}

/**
 * Returns the chunks to write in order: the JSON's length in 8 bytes, the JSON, then each array, aligned to 8 bytes.
 */
export function serializeBinary(value: unknown): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  let offset = 0;
  const json = JSON.stringify(value, (_key, item: unknown) => {
    if (!ArrayBuffer.isView(item)) return item;
    const array = item as Uint8Array;
    const reference = { $array: array[Symbol.toStringTag], offset, length: array.length };
    const paddingLength = getPaddingLength(array.byteLength);
    chunks.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), new Uint8Array(paddingLength));
    offset += array.byteLength + paddingLength;
    return reference;
  });
  const header = Buffer.from(json + ' '.repeat(getPaddingLength(Buffer.byteLength(json))));
  const lengthPrefix = Buffer.alloc(ALIGNMENT_BYTES);
  lengthPrefix.writeUInt32LE(header.length);
  return [lengthPrefix, header, ...chunks];
}

function isArrayReference(item: object): item is ArrayReference {
  return '$array' in item && typeof item.$array === 'string' && Object.hasOwn(ARRAY_TYPES, item.$array);
}

/** The inverse of `serializeBinary`. Typed arrays are views of `bytes` if it is aligned. Throws if it is truncated. */
export function deserializeBinary(bytes: Buffer): unknown {
  const aligned = bytes.byteOffset % ALIGNMENT_BYTES === 0 ? bytes : Buffer.from(new Uint8Array(bytes).buffer);
  const dataOffset = ALIGNMENT_BYTES + aligned.readUInt32LE(0);
  const reviveArrays = (item: unknown): unknown => {
    if (typeof item !== 'object' || item === null) return item;
    if (isArrayReference(item)) {
      const ArrayType = ARRAY_TYPES[item.$array];
      const end = dataOffset + item.offset + item.length * ArrayType.BYTES_PER_ELEMENT;
      if (!(item.offset >= 0 && end <= aligned.length))
        throw new RangeError(
          `The ${item.$array} with offset ${item.offset} and length ${item.length} exceeds the ${aligned.length}-byte buffer.`,
        );
      return new ArrayType(aligned.buffer as ArrayBuffer, aligned.byteOffset + dataOffset + item.offset, item.length);
    }
    const parent = item as Record<string, unknown>;
    for (const key of Array.isArray(item) ? item.keys() : Object.keys(item)) {
      if (typeof parent[key] === 'object') parent[key] = reviveArrays(parent[key]);
    }
    return item;
  };
  return reviveArrays(JSON.parse(aligned.toString('utf8', ALIGNMENT_BYTES, dataOffset)));
}
