/** Masks access keys, tokens and passwords. It runs on all text, so each detector has a cheap pre-filter. */
import { getSecretDetector } from './detectors';
import { overwriteRanges, type TextRange } from './overwrite-ranges';

/** The length of the shortest key format, an AWS access key id. */
const MIN_CANDIDATE_LENGTH = 20;
/** Excludes words, hyphenated phrases and short dotted names, which are most of the long runs in prose. */
const KEY_HINT =
  /_[A-Za-z\d]{20}|-[A-Za-z\d]{20}|(?=[A-Za-z]{0,20}\d)[A-Za-z\d]{16}|[A-Z]{20}|AIza|eyJ|ya29\.|(?:SG|hv[sbr])\.|(?:pat|api)[_-]\w{5}|(?:xox.|xapp|tskey)-|:\/\/.*@/;
const HASH_OR_UUID = /^\W*[\da-f-]+\W*$/i;
/** Formats that secretlint has no rule for: JSON Web Tokens, Google API keys, and a password in any URL. */
const OTHER_KEY_FORMAT =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|AIza[\w-]{35}|ya29\.[\w.-]{20,})|(?<=:\/\/)[^\s:/@]{0,100}:[^\s/@]{1,200}@/g;
/** Shorter random strings are more often record ids than keys. */
const BASE64_RUN = /[\w+/-]{32,}={0,2}/g;
const PRIVATE_KEY_BLOCK = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]{0,10000}?-----END [A-Z ]{0,40}-----/g;

/** Looks behind a separator. */
const SECRET_LABEL =
  /(?<=(pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|pin)|_pass|secret|token|(?:api|access|secret|private|licen[cs]e|account|subscription|encryption|signing)[ _-]?key|パスワード|暗証番号|トークン|シークレット|(?:API|アクセス|ライセンス) ?キー|秘密鍵)["'\u2060]{0,3} {0,3})/iy;
/** What can stand between a label and its value. Two simple patterns scan faster than their union does. */
const SYMBOL_SEPARATOR = /[:=：＝は](?=[=>]?[ \t\u3000\u2060「]{0,9}[!-~]{4})/g;
const WORD_SEPARATOR = /(?:ord|[kK]ey|ken|PIN) is |Bearer |: bearer |: Basic /g;
const LABELLED_VALUE = /[=>]?[ \t\u3000\u2060]{0,8}(["'`「]?)([!#-&(-+\--:<-_a-~]{4,})/y;
/** Code that refers to a secret: a variable, placeholder, call or property access. */
const SECRET_REFERENCE = /^[<{[(%]|^\$[{(A-Z]|^[A-Za-z_][\w.]*[([]|^[A-Za-z_]+(?:\.[A-Za-z_]+)+$/;
/** An amount, date, version or measurement, such as "token: 4096" or "password is 12-character". */
const QUANTITY = /^v?\d+(?:[.:/-]\d+)+$|^\d+-?(?:bits?|bytes?|char\w*|digits?|[kKmM]B?)$/;

function isVisibleAscii(text: string, offset: number): boolean {
  const code = text.charCodeAt(offset);
  return code > 0x20 && code < 0x7f;
}

/** Finds the long runs of visible ASCII. Probing every `MIN_CANDIDATE_LENGTH`th character cannot miss one. */
function findCandidateRanges(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  for (let probe = MIN_CANDIDATE_LENGTH - 1; probe < text.length; probe += MIN_CANDIDATE_LENGTH) {
    if (!isVisibleAscii(text, probe)) continue;
    let start = probe;
    while (start > 0 && isVisibleAscii(text, start - 1)) start--;
    while (probe < text.length && isVisibleAscii(text, probe)) probe++;
    if (probe - start >= MIN_CANDIDATE_LENGTH) ranges.push([start, probe]);
  }
  return ranges;
}

/** Random base64 changes between upper case, lower case and digits every two characters or so. Identifiers do not. */
function isRandomString(run: string): boolean {
  const countMatches = (pattern: RegExp): number => run.match(pattern)?.length ?? 0;
  return (
    /\d/.test(run) &&
    5 * Math.min(countMatches(/[A-Z]/g), countMatches(/[a-z]/g)) >= run.length &&
    2.7 * countMatches(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) >= run.length
  );
}

function getMatchRange({ index, 0: match }: RegExpExecArray): TextRange {
  return [index, index + match.length];
}

function findKeys(candidate: string, includesRandomStrings: boolean): TextRange[] {
  if (!KEY_HINT.test(candidate) || HASH_OR_UUID.test(candidate)) return [];
  // Some rules report a range that starts at the key's label, and so ends before the key does.
  const extendRange = ([start, end]: TextRange): TextRange => [start, end + candidate.slice(end).search(/[^\w+/=-]|$/)];
  const randomStrings = includesRandomStrings ? [...candidate.matchAll(BASE64_RUN)] : [];
  return [
    // The rules reject a key that directly follows a letter, as in Japanese. `candidate` excludes such a letter.
    ...getSecretDetector().findKnownSecrets(candidate).map(extendRange),
    ...Array.from(candidate.matchAll(OTHER_KEY_FORMAT), getMatchRange),
    ...randomStrings.filter(([run]) => isRandomString(run)).map(getMatchRange),
  ];
}

/** @param isLiteral whether `value` is quoted or assigned, in which case even a plain word is a secret */
function isSecretValue(label: string, value: string, isLiteral: boolean): boolean {
  if (SECRET_REFERENCE.test(value) || QUANTITY.test(value)) return false;
  if (/^pin|暗証/i.test(label)) return /^\d{4,8}$/.test(value);
  if (/^_?p(?!riv)|パス/i.test(label)) return isLiteral || /\d|[a-z][A-Z]|[!@#$%^&*]\w|\w[@#$%^&*]/.test(value);
  return value.length >= 8 && (isLiteral || (/\d/.test(value) && /[a-z]/i.test(value)) || /\w{20}/.test(value));
}

/** Finds the values in `password: …`, `API_KEY=…`, `Bearer …` and the like, whatever their format. */
function findLabelledSecrets(text: string): TextRange[] {
  const ranges: TextRange[] = [];
  const addValue = (label: string, separator: string, index: number): void => {
    LABELLED_VALUE.lastIndex = index + separator.length;
    const valueMatch = LABELLED_VALUE.exec(text);
    if (!valueMatch) return;
    const [spacedValue, quote, punctuatedValue] = valueMatch;
    const value = punctuatedValue.replace(/(?<![.:)\]}])[.:)\]}]+$/, '');
    const isLiteral = quote !== '' || (separator === '=' && spacedValue === punctuatedValue);
    const start = LABELLED_VALUE.lastIndex - punctuatedValue.length;
    if (isSecretValue(label, value, isLiteral)) ranges.push([start, start + value.length]);
  };
  const addIfLabelled = (separator: string, index: number): void => {
    SECRET_LABEL.lastIndex = index;
    const label = SECRET_LABEL.exec(text)?.[1];
    if (label) addValue(label, separator, index);
  };
  SYMBOL_SEPARATOR.lastIndex = 0;
  while (SYMBOL_SEPARATOR.test(text))
    addIfLabelled(text[SYMBOL_SEPARATOR.lastIndex - 1], SYMBOL_SEPARATOR.lastIndex - 1);
  WORD_SEPARATOR.lastIndex = 0;
  for (let match = WORD_SEPARATOR.exec(text); match; match = WORD_SEPARATOR.exec(text)) {
    const { 0: separator, index } = match;
    if (separator.endsWith(' is ')) addIfLabelled(' is ', WORD_SEPARATOR.lastIndex - ' is '.length);
    else if (separator === 'Bearer ' || text.endsWith('uthorization', index)) addValue('token', separator, index);
  }
  return ranges;
}

/**
 * Replaces every access key, token and labelled password with bullets, preserving offsets and line breaks.
 *
 * @param includesRandomStrings whether to mask long random strings of no known format, which may also be record ids
 */
export function maskSecrets(text: string, includesRandomStrings = true): string {
  const ranges = findLabelledSecrets(text);
  const candidateRanges = findCandidateRanges(text);
  for (const [offset, candidateEnd] of candidateRanges) {
    for (const [start, end] of findKeys(text.slice(offset, candidateEnd), includesRandomStrings))
      ranges.push([offset + start, offset + end]);
  }
  if (text.includes('-----BEGIN'))
    for (const block of text.matchAll(PRIVATE_KEY_BLOCK)) ranges.push(getMatchRange(block));
  return overwriteRanges(text, ranges);
}
