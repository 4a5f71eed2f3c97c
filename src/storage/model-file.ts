/**
 * The `.topics` file: a signature, the format version, the SHA-256 of the body, and the serialized study as the body.
 */
import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { t } from '@vscode/l10n';
import { getErrorMessage, Refusal } from '../common/refusal';
import { deserializeBinary, serializeBinary } from '../common/serialization';
import { readFilePrefix } from '../io/file-prefix';
import { isStudyConsistent } from './consistency';
import { studyCodec } from './mapping/study';
import { FORMAT_VERSION, migrateStudyRecord } from './migrations';
import { studyRecordSchema, type StudyRecord } from './records/study';
import type { StudyData } from './study-data';

export const MODEL_SIGNATURE = 'TOPICLENS\r\n\0';
const HASH_OFFSET = MODEL_SIGNATURE.length + 4;
const BODY_OFFSET = HASH_OFFSET + 32;
/** Node.js limits one read, and one update of a hash, to under 2 GiB. */
const MAX_SLICE_BYTES = 2 ** 30;

export interface ModelFile {
  data: StudyData;
  /** Derived from the file's hash, so it does not depend on the file's path. */
  id: string;
}

function hashChunks(chunks: Uint8Array[]): Buffer {
  const hash = createHash('sha256');
  for (const chunk of chunks)
    for (let offset = 0; offset < chunk.length; offset += MAX_SLICE_BYTES)
      hash.update(chunk.subarray(offset, offset + MAX_SLICE_BYTES));
  return hash.digest();
}

function getModelId(hash: Buffer): string {
  return hash.toString('hex', 0, 10);
}

/** Returns the id in the file's header without verifying it, or undefined if the file has no such header. */
export function readModelId(path: string): string | undefined {
  const header = readFilePrefix(path, BODY_OFFSET);
  const isModel = header.length === BODY_OFFSET && header.toString('latin1').startsWith(MODEL_SIGNATURE);
  return isModel && header.readUInt32LE(MODEL_SIGNATURE.length) <= FORMAT_VERSION
    ? getModelId(header.subarray(HASH_OFFSET))
    : undefined;
}

export function encodeStudy(study: StudyData): { chunks: Uint8Array[]; id: string } {
  const body = serializeBinary(studyCodec.encode(study));
  const hash = hashChunks(body);
  const version = Buffer.alloc(4);
  version.writeUInt32LE(FORMAT_VERSION);
  return { chunks: [Buffer.from(MODEL_SIGNATURE), version, hash, ...body], id: getModelId(hash) };
}

export function decodeStudy(path: string, bytes: Buffer): ModelFile {
  const corruptFileRefusal = new Refusal(
    t('{0} is corrupt or truncated. Copy it again, or fit the model again.', path),
  );
  if (!MODEL_SIGNATURE.startsWith(bytes.toString('latin1', 0, MODEL_SIGNATURE.length)))
    throw new Refusal(t('{0} is not a Topic Lens model. Choose a .topics file.', path));
  if (bytes.length < BODY_OFFSET) throw corruptFileRefusal;
  const version = bytes.readUInt32LE(MODEL_SIGNATURE.length);
  if (version > FORMAT_VERSION)
    throw new Refusal(
      t('{0} was saved by a newer Topic Lens, in format {1}. Update Topic Lens to open it.', path, version),
    );
  const hash = bytes.subarray(HASH_OFFSET, BODY_OFFSET);
  const body = bytes.subarray(BODY_OFFSET);
  if (version < 1 || !hashChunks([body]).equals(hash)) throw corruptFileRefusal;
  let record: unknown;
  try {
    record = migrateStudyRecord(deserializeBinary(body), version);
  } catch {
    throw corruptFileRefusal;
  }
  if (!studyRecordSchema.safeParse(record).success) throw corruptFileRefusal;
  const study = studyCodec.decode(record as StudyRecord);
  if (!isStudyConsistent(study)) throw corruptFileRefusal;
  return { data: study, id: getModelId(hash) };
}

/** Unlike `readFile`, this supports files of 2 GiB or more. */
async function readLargeFile(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const bytes = Buffer.allocUnsafeSlow((await file.stat()).size);
    for (let offset = 0; offset < bytes.length;) {
      const { bytesRead } = await file.read(bytes, offset, Math.min(bytes.length - offset, MAX_SLICE_BYTES));
      if (bytesRead === 0) return bytes.subarray(0, offset);
      offset += bytesRead;
    }
    return bytes;
  } finally {
    await file.close();
  }
}

export async function readStudy(path: string): Promise<ModelFile> {
  const bytes = await readLargeFile(path).catch((error: unknown) => {
    throw new Refusal(t('{0} could not be read: {1}.', path, getErrorMessage(error)));
  });
  return decodeStudy(path, bytes);
}
