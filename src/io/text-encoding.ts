import { isAscii, isUtf8 } from 'node:buffer';
import { t } from '@vscode/l10n';
import { createLazyGetter } from '../common/collections';
import { Refusal } from '../common/refusal';

/** Imported on first use, because their tables take longer to load than many commands take to run. */
const loadEncodingLibraries = createLazyGetter(() => Promise.all([import('jschardet'), import('iconv-lite')]));
const MAX_DETECTION_BYTES = 2 ** 24;

/** The encodings in common use. Restricting detection to them prevents false matches with rare encodings. */
const CANDIDATE_ENCODINGS =
  'ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp932 euc_jis_2004 gb18030 big5hkscs cp949 cp1250 cp1251 cp1252 koi8-r mac-roman';

export interface DecodedText {
  text: string;
  encoding: string;
  /** The one-based number of the first line with bytes that are invalid in `encoding`. */
  invalidBytesLine?: number;
}

/**
 * Whether `bytes` is UTF-8, allowing a few truncated characters. jschardet, like the other pure JavaScript detectors,
 * rejects UTF-8 at the first invalid byte. In other encodings, few non-ASCII sequences are valid UTF-8 by chance.
 */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return !bytes.includes(0);
  const nonAsciiText = bytes.toString('utf8', 0, MAX_DETECTION_BYTES).replace(/[ -~\s]+/g, '');
  // eslint-disable-next-line no-control-regex
  return nonAsciiText.replace(/[\0-\x1f\ufffd]+/g, '').length >= 0.75 * nonAsciiText.length;
}

/** ISO-2022-JP uses only ASCII bytes, and switches to kanji with this escape sequence. */
const JIS_KANJI_ESCAPE = '\x1b$B';
/**
 * If these are a file's only non-ASCII bytes, they are far more often Windows-1252 punctuation than Mac Roman letters.
 */
const WINDOWS_PUNCTUATION_PATTERN = /^[\x85\x91-\x94\x96\x97]{1,20}$/;

/** Maps jschardet's upper-cased result to the encoding that `bytes` is decoded with. */
function correctDetectedEncoding(encoding: string, bytes: Buffer): string {
  if (encoding === 'ASCII' || encoding === 'UTF-8-SIG') return 'UTF-8';
  // jschardet reports `UTF-16` for either byte order mark, and iconv-lite decodes that name as little-endian.
  if (encoding === 'UTF-16' && bytes[0] === 0xfe) return 'UTF-16-BE';
  if (!encoding.startsWith('MAC')) return encoding;
  const nonAsciiBytes = bytes.toString('latin1', 0, MAX_DETECTION_BYTES).replace(/[ -~\t\r\n]+/g, '');
  return WINDOWS_PUNCTUATION_PATTERN.test(nonAsciiBytes) ? 'WINDOWS-1252' : encoding;
}

async function detectAndDecode(bytes: Buffer, requestedEncoding?: string): Promise<DecodedText | undefined> {
  if (bytes.includes(JIS_KANJI_ESCAPE) && isAscii(bytes))
    return { text: new TextDecoder('iso-2022-jp').decode(bytes), encoding: 'ISO-2022-JP' };
  if (isMostlyUtf8(bytes)) return { text: new TextDecoder().decode(bytes), encoding: 'UTF-8' };
  const [{ chardet }, { default: iconv }] = await loadEncodingLibraries();
  if (requestedEncoding && !iconv.encodingExists(requestedEncoding))
    throw new Refusal(
      t('There is no encoding “{0}”. Set `encoding` to a name such as shift_jis or windows-1252.', requestedEncoding),
    );
  if (requestedEncoding && !bytes.includes(0))
    return { text: iconv.decode(bytes, requestedEncoding), encoding: requestedEncoding.toUpperCase() };
  const detectEncoding = (sample: Buffer): string | null =>
    chardet.detect(sample, { includeEncodings: CANDIDATE_ENCODINGS.split(' '), maxBytes: MAX_DETECTION_BYTES })
      .encoding;
  // jschardet treats a leading "BM" or "MZ" as the signature of a binary format.
  const detectedEncoding = detectEncoding(bytes) ?? detectEncoding(bytes.subarray(2));
  if (!detectedEncoding) return undefined;
  const encoding = correctDetectedEncoding(detectedEncoding.toUpperCase(), bytes);
  return { text: iconv.decode(bytes, encoding), encoding };
}

/**
 * Decodes a file's bytes. Returns undefined if they are not text.
 *
 * @param encoding the encoding to use if `bytes` is not Unicode. By default it is detected.
 */
export async function decodeText(bytes: Buffer, encoding?: string): Promise<DecodedText | undefined> {
  const decoded = await detectAndDecode(bytes, encoding);
  if (!decoded) return undefined;
  const invalidOffset = decoded.text.indexOf('\ufffd');
  if (invalidOffset < 0) return decoded;
  return { ...decoded, invalidBytesLine: decoded.text.slice(0, invalidOffset).split(/\r\n?|\n/).length };
}

/** Encodes `text` with no byte order mark. Returns undefined if `encoding` cannot represent all of it. */
export async function encodeText(text: string, encoding: string): Promise<Uint8Array | undefined> {
  const [, { default: iconv }] = await loadEncodingLibraries();
  const bytes = iconv.encode(text, encoding, { addBOM: false });
  return iconv.decode(bytes, encoding) === text ? bytes : undefined;
}
