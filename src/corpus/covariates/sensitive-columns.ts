/** Detects columns of passwords, keys, tokens, card and identity numbers, birth dates and full postcodes. */
import { normalizeName } from '../../common/name-matching';
import { isCardNumber, isIban, isIndividualNumber } from '../../tokenization/check-digits';
import { BULLET } from '../../tokenization/overwrite-ranges';
import { maskSecrets } from '../../tokenization/secret-masking';
import { isDate } from '../parsers/dates';

export interface ColumnSample {
  /** In lower-case words, separated by spaces. */
  header: string;
  /** Distinct non-empty values. */
  values: string[];
  isHighCardinality: boolean;
  hasIdHeader: boolean;
}

/** A header alone is not enough: `has_password` holds yes or no, `tokens` a count and `postcode` maybe a district. */
type HeaderRule = [header: RegExp, matchesValue: (value: string, column: ColumnSample) => boolean];

const BOOLEAN_VALUE = /^(?:true|false|yes|no|none|on|off|set|unset|enabled|disabled)$/i;
const ASCII_TOKEN = /^[!-~]{4,}$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
/** Words after a header's noun that do not change what the column holds, such as "(required)" or "2". */
const HEADER_SUFFIX =
  /(?: ?(?:\([^()]*\)|[?:*#.。\d]|\b(?:hash(?:ed)?|digest|salt|plain(?:text)?|encrypted|value|confirm(?:ation)?)|ハッシュ|確認用?))+$/;
const PASSWORD = String.raw`(?:pass ?(?:word|wd|code)s?|\bpwd?|パスワード|パスコード|暗証番号)$`;
const PLAIN_PASSWORD_HEADER = new RegExp(
  String.raw`^(?:(?:user|login|account|admin|auth|db|database|wi ?fi|credentials?|initial|new|old|temp|temporary) |ログイン|初期|仮)*${PASSWORD}`,
);

const countDigits = (value: string): number => value.replace(/\D/g, '').length;
const removeSeparators = (value: string): string => value.replace(/[ ./-]/g, '');
const isOpaqueToken = (value: string, minLength: number): boolean =>
  value.length >= minLength && ASCII_TOKEN.test(value) && /\d/.test(value) && /[a-z]/i.test(value);

/** A year, a month of a year and a band of years are not full dates. Five digits are a spreadsheet's serial date. */
function isFullDate(value: string): boolean {
  if (/^-?(?:\d{5,6}|\d{8,13})$|^\D{0,2}(?:\d{1,4}|元)\D{1,2}\d\d?\D{1,2}\d{1,4}日?(?:生まれ|生)?$/.test(value))
    return true;
  const numberCount = value.match(/\d+/g)?.length ?? 0;
  return (
    numberCount >= (/[a-z]{3}/i.test(value) ? 2 : 3) &&
    (isDate(normalizeName(value)) || /^\d\d?\W?[a-z]{3}\W?\d+$/i.test(value))
  );
}

const HEADER_RULES: HeaderRule[] = [
  [
    new RegExp(PASSWORD),
    (value, { header, isHighCardinality }) =>
      ASCII_TOKEN.test(value) &&
      !BOOLEAN_VALUE.test(value) &&
      (isHighCardinality || /[\d!@#$%^&*]/.test(value) || PLAIN_PASSWORD_HEADER.test(header)),
  ],
  [
    /(?:pass ?phrase|(?:seed|recovery) phrase|(?:security|secret)(?: question)? answer|パスフレーズ|合言葉|秘密の(?:質問の)?(?:答え|回答))$/,
    (value) => value.length >= 2 && !BOOLEAN_VALUE.test(value),
  ],
  [
    /(?:(?:api|access|secret|private|licen[cs]e|auth|ssh|encryption|signing|activation|app|client|consumer) ?keys?(?: id)?|(?:api|access|auth|refresh|bearer|session|id|reset) ?tokens?|(?:client|api|app|totp|otp|mfa|webhook) ?secrets?|connection string|(?:api|アクセス|シークレット|ライセンス|認証) ?キー|(?:api|アクセス|認証|リフレッシュ) ?トークン|秘密鍵)$/,
    (value) => value.length >= 8 && /^[!-~]{8}/.test(value) && !/^\d{1,9}$/.test(value) && !BOOLEAN_VALUE.test(value),
  ],
  [
    /(?:\b(?:tokens?|secrets?|credentials?|auth|authorization|bearer|jwt|cookie|pass)|トークン|シークレット|認証情報)$/,
    (value, { isHighCardinality }) =>
      isOpaqueToken(value.replace(/^(?:bearer|basic) /i, ''), isHighCardinality ? 6 : 12) ||
      (isHighCardinality && /^[!-~]{12,}$/.test(value)),
  ],
  // A bare "key" is as often an issue key, a citation key or a row's UUID.
  [
    /(?:\bkey|キー)$/,
    (value, { header }) => isOpaqueToken(value, 24) && !UUID.test(value) && !/issue|cit|bib|row|primary/.test(header),
  ],
  [
    /(?:\b(?:pin(?: ?code)?|cvv|cvc|otp)|(?:security|verification|recovery|backup|access) codes?|(?:セキュリティ|認証)コード)$/,
    (value) => countDigits(value) >= 3 && /^[\w -]{3,20}$/.test(value),
  ],
  [
    /\b(?:cc|ccn|pan)\b|card|カード|クレカ/,
    (value, { header, hasIdHeader }) =>
      /^[\d*x•]{13,19}$/i.test(removeSeparators(value)) && !(hasIdHeader && header.endsWith('id')),
  ],
  [
    /(?:\b(?:ssn|sin|nino|tin|itin|iban|nric|cpf|dni|bsn|aadhaa?r|mrn|passport|social security|national insurance|driv(?:er'?s?|ing) licen[cs]e|(?:national|tax|taxpayer|government|citizen|resident) (?:id|identity|identification)|id(?:entity)? card|bank account)(?: ?(?:number|num|no|id))?|\b(?:nhs|ni|identity|licen[cs]e|insurance|medicare|medical record|routing|account|(?:credit ?|debit ?)?card|my) ?(?:number|num|no)|マイナンバー|(?:個人|免許証?|旅券|パスポート|保険証|被保険者|年金|口座|カード|社会保障|身分証(?:明書)?)番号)$/,
    (value) => countDigits(value) >= 4 && value.length >= 6 && /^[\w *•./-]{6,42}$/.test(value) && !isDate(value),
  ],
  [
    /birth ?(?:date|day|dt)|\bbday|date (?:of )?birth|\b(?:dob|d o b|born)\b|\bbirth$|生年月日|誕生日|出生日/,
    isFullDate,
  ],
  [
    /(?:post(?:al)? ?code|\bzip(?: ?code)?|\bpostal|\bplz|eircode)(?:\b|\d)|郵便番号|〒/,
    (value) =>
      /^〒? ?(?:\d{4,9}|\d{2,5}[ -]\d{2,4}|(?=.*\d)[a-z\d]{2,4}[ -]?[a-z\d]{3,4}|\d{4} ?[a-z]{2})$/i.test(value),
  ],
];

/** Formats that are recognizable under any header. */
const SENSITIVE_VALUE_PATTERNS = [
  // Password hashes: the modular crypt format, and Django's.
  /^\$(?:2[abxy]|argon2\w*|scrypt|pbkdf2[\w-]*|[156y])\$|^(?:pbkdf2_\w+|bcrypt\w*|argon2)\$/,
  // US Social Security and UK National Insurance numbers.
  /^\d{3}-\d\d-\d{4}$|^[A-Z]{2}(?: ?\d\d){3} ?[A-D]$/,
];
/** UK, Canadian, Japanese and nine-digit US postcodes. Record ids can have the same shapes. */
const FULL_POSTCODE = /^(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|〒? ?\d{3}-\d{4}|\d{5}-\d{4})$/i;
/** One arbitrary number in ten has a valid check digit, so a few values are no evidence. */
const MIN_CHECKED_VALUE_COUNT = 3;
const MIN_VALID_CHECK_DIGIT_FRACTION = 0.8;

function isSecret(value: string, includesRandomStrings: boolean): boolean {
  const masked = value.length > 5000 ? value : maskSecrets(value, includesRandomStrings);
  // A sentence that contains a key is free text, and a URL that contains a random string is an id.
  return masked !== value && !/\p{L}{2}/u.test(masked.replaceAll(BULLET, '').replace(/^(?:bearer|basic) /i, ''));
}

export function isSensitiveColumn(sample: ColumnSample): boolean {
  const values = sample.values.map((value) =>
    value.length > 100 ? value : value.normalize('NFKC').replace(/(?<=\d)[‐−ー–](?=\d)/g, '-'),
  );
  const column = { ...sample, values, header: sample.header.slice(-200).replace(HEADER_SUFFIX, '') };
  const exceedsFraction = (fraction: number, predicate: (value: string) => boolean): boolean => {
    // Stops at the mismatch that decides the result, since most columns match nothing.
    let mismatchCount = 0;
    return (
      values.length > 0 &&
      values.every((value) => predicate(value) || values.length - ++mismatchCount > fraction * values.length)
    );
  };
  const hasValidCheckDigit = (value: string): boolean =>
    value.length <= 42 &&
    [isCardNumber, isIban, isIndividualNumber].some((isValid) => isValid(removeSeparators(value)));
  return (
    HEADER_RULES.some(
      ([header, matchesValue]) =>
        header.test(column.header) && exceedsFraction(0.5, (value) => matchesValue(value, column)),
    ) ||
    exceedsFraction(
      0.5,
      (value) =>
        SENSITIVE_VALUE_PATTERNS.some((pattern) => pattern.test(value)) ||
        (!column.hasIdHeader && FULL_POSTCODE.test(value)) ||
        isSecret(value, !column.hasIdHeader),
    ) ||
    (values.length >= MIN_CHECKED_VALUE_COUNT && exceedsFraction(MIN_VALID_CHECK_DIGIT_FRACTION, hasValidCheckDigit))
  );
}
