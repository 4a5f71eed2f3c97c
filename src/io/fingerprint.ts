import { hash } from 'node:crypto';

const CARRIAGE_RETURN = 0x0d;
const UTF8_BOM_FIRST_BYTE = 0xef;

/** Returns a short digest, for change detection. */
export function computeFingerprint(data: string | Uint8Array): string {
  return hash('sha1', data, 'base64url').slice(0, 12);
}

/** Returns a fingerprint that ignores line endings, which an editor may normalize when it opens a file. */
export function computeTextFingerprint(text: string): string {
  return computeFingerprint(text.replace(/\r\n?/g, '\n'));
}

/**
 * Returns the fingerprints of a file's bytes and, if it has `sourceText`, of that text. Most files are valid UTF-8
 * with LF line endings and no byte order mark. Both fingerprints are then equal, and only one is computed.
 */
export function computeFileFingerprints(
  bytes: Buffer,
  { sourceText, encoding, invalidBytesLine }: { sourceText?: string; encoding?: string; invalidBytesLine?: number },
): { byteHash: string; textHash?: string } {
  const byteHash = computeFingerprint(bytes);
  if (sourceText === undefined) return { byteHash };
  const areBytesNormalizedText =
    encoding === 'UTF-8' && !invalidBytesLine && !bytes.includes(CARRIAGE_RETURN) && bytes[0] !== UTF8_BOM_FIRST_BYTE;
  return { byteHash, textHash: areBytesNormalizedText ? byteHash : computeTextFingerprint(sourceText) };
}
