/** Masks e-mail addresses, and phone and card numbers, in half-width or full-width characters. */
import { createLazyGetter } from '../common/collections';
import { isCardNumber } from './check-digits';
import { getPhoneDetector } from './detectors';
import { BULLET, overwriteRanges, type TextRange } from './overwrite-ranges';
import { maskSecrets } from './secret-masking';

const AT_SIGN = /[@＠]|[[(]at[\])] ?/g;
/** A letter or digit of a script that separates words with spaces. */
const SPACED_LETTER = String.raw`[[\p{L}\p{M}\p{Nd}_＿]--[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}]]`;
/** Japanese has no spaces, so a Japanese local part extends only as far as its script does. */
const UNSPACED_LOCAL_PART = String.raw`[\p{sc=Han}\p{sc=Kana}ー.]{1,16}|[\p{sc=Hira}ー]{2,16}|\p{sc=Thai}{1,16}`;
const UNSPACED_DOMAIN = String.raw`[\p{sc=Han}\p{scx=Kana}\p{sc=Hira}\p{sc=Thai}]{1,20}(?:\.[a-z]{2,}){1,3}`;
const DOT = String.raw`(?:[.．]| ?[\[\(]dot[\]\)] ?)`;
const MAX_LOCAL_PART_LENGTH = 64;

/** Both are sticky: `localPart` looks behind an at sign, and `domain` follows it. */
function createAddressPatterns(
  letter: string,
  otherLocalPart = '[]',
  otherDomain = '[]',
): Record<'localPart' | 'domain', RegExp> {
  // An IPv4 address, or labels that end in a top-level domain. The version in `package@1.2.3` is neither.
  const domain = String.raw`\d{1,3}(?:\.\d{1,3}){3}|(?:[${letter}\-]{1,63}${DOT}){1,8}[${letter}--[0-9０-９]]{2}[${letter}.．\-]*`;
  return {
    localPart: new RegExp(String.raw`(?<=([${letter}.．+'\-]{1,${MAX_LOCAL_PART_LENGTH}}|${otherLocalPart}))`, 'vy'),
    domain: new RegExp(`${domain}|${otherDomain}`, 'vy'),
  };
}

const getAsciiPatterns = createLazyGetter(() => createAddressPatterns(String.raw`\w`));
/** These take milliseconds to compile, so they are used only near a letter that is not ASCII. */
const getUnicodePatterns = createLazyGetter(() =>
  createAddressPatterns(SPACED_LETTER, UNSPACED_LOCAL_PART, UNSPACED_DOMAIN),
);

export function maskEmailAddresses(text: string, fill = BULLET): string {
  if (!text.includes('@') && !text.includes('＠') && !text.includes('[at]') && !text.includes('(at)')) return text;
  const ranges: TextRange[] = [];
  for (const { 0: atSign, index } of text.matchAll(AT_SIGN)) {
    const neighborhood = text.slice(Math.max(0, index - MAX_LOCAL_PART_LENGTH), index + 2 * MAX_LOCAL_PART_LENGTH);
    const { localPart, domain } = /[\xc0-\u1fff\u3040-\uffff]/.test(neighborhood)
      ? getUnicodePatterns()
      : getAsciiPatterns();
    const end = atSign.length > 1 && text[index - 1] === ' ' ? index - 1 : index;
    localPart.lastIndex = end;
    domain.lastIndex = index + atSign.length;
    const user = domain.test(text) ? localPart.exec(text)?.[1] : undefined;
    if (user) ranges.push([end - user.length, domain.lastIndex]);
  }
  return overwriteRanges(text, ranges, fill);
}

/** Groups of digits joined by the conventional separators of phone numbers. */
const DIGIT_GROUPS = /[+＋]?[(（]?[\d０-９]+(?:(?:[)）] ?-?|[-‐‑–−－ー. \u00a0][(（]?|[(（])[\d０-９]+){0,7}/g;
/** Groups of digits joined by any separator, including those of ranges, fractions and lists. */
const LOOSE_DIGIT_GROUPS = /[+＋]?[(（]?[\d０-９]+(?:[-‐‑–—−－ー.．/／・·_ \u00a0\u3000()（）]{1,3}[\d０-９]+){1,7}/g;
/** A date with an optional hour, or a range of years or of dates. */
const DATE = String.raw`(?:(?:1[5-9]|20)\d\d\D\d\d?\D\d\d?|\d\d?\D\d\d?\D(?:\d{4}|\d\d))(?: \d\d?)?`;
const DATE_OR_RANGE = new RegExp(
  String.raw`^\(?(?:${DATE}(?:\D{1,3}${DATE})?|(?:1[5-9]|20)\d\d(?:\D{1,3}(?:1[5-9]|20)\d\d)+)$`,
);
/** A decimal, an amount with thousands separators, an integer of up to nine digits, or a range of round amounts. */
const AMOUNT = /^\(?(?:\d+\.\d+|[1-9]\d{0,2}(?:\D\d00)+|[1-9]\d{0,8}|[1-9]\d{2,}0[01][-–][1-9]\d{2,}(?:00|99))$/;
/** A dotted number with a one-digit second or third part, such as a build number, unless it is an IPv4 address. */
const VERSION = /^\(?(?!(?:\d{1,3}\.){3}\d{1,3}$)[1-9]\d*(?:\.\d+)?\.\d(?:\.\d+)+$|^\(?\d\.\d+\.\d+$/;
const PHONE_CUE =
  /(?:\b(?:t[eé]l|(?:tele|cell)?phone|tel[eé]fono?|mobile?|cell|fax|call|ring|dial|sms|whatsapp)(?:\W{1,3}(?:me|us|on|at|is|no|number)){0,3}|(?:電話|携帯|連絡先)(?:番号)?は?)[\s.:#=-]{0,3}$/i;
const IDENTIFIER_CUE =
  /(?:[a-z][-_]?|#|(?:\b(?:order|invoice|ticket|issue|build|version|isbn|ref|reference)(?: (?:no|number|id))?|(?:注文|受付|伝票|請求)番号は?)[ .:]{0,2})$/i;
const CURRENCY_CUE = /[$€£¥] ?$/;
const MAX_CUE_LENGTH = 30;
const MIN_PHONE_DIGIT_COUNT = 7;
const MAX_PHONE_DIGIT_COUNT = 15;
/** With fewer digits, loosely separated groups are more often a range or a fraction than a phone number. */
const MIN_LOOSE_DIGIT_COUNT = 10;

/** Each argument is NFKC-normalized. `context` is the text before `groups`. */
type NumberPredicate = (groups: string, digits: string, context: string) => boolean;

const isConventionalNumber: NumberPredicate = (groups, digits, context) => {
  if (AMOUNT.test(groups) || VERSION.test(groups) || CURRENCY_CUE.test(context)) return false;
  return (
    !IDENTIFIER_CUE.test(context) ||
    /^[+0]|[ )]/.test(groups) ||
    /^(?:\d{3}\D){2}\d{4}$/.test(groups) ||
    digits.length === 16
  );
};

const isLooseNumber: NumberPredicate = (groups, digits, context) => {
  if (/^\d{4}(\D+)\d{4}\1\d{4}\1\d{4}$/.test(groups)) return true;
  // A valid number that ends in a short or round group is more often a list of scores or amounts.
  const hasPhoneShape = /^\(?[+0]|^\(?(?:1\D+)?\d{3}\D+\d{3}\D+(?!\d\d00)\d{4}$/.test(groups);
  if (!hasPhoneShape || /^0\.\d+\D+\d+\.|^\+\d\.\d/.test(groups) || CURRENCY_CUE.test(context)) return false;
  // Digits that continue a word, with hyphens alone, are part of an identifier such as a UUID.
  if (/[a-z]-?$/i.test(context) && /^[\d-]+$/.test(groups)) return false;
  if (digits.length < MIN_LOOSE_DIGIT_COUNT || digits.length > MAX_PHONE_DIGIT_COUNT) return false;
  return getPhoneDetector().isDiallableNumber(groups.startsWith('+') ? `+${digits}` : digits);
};

function findNumbers(text: string, pattern: RegExp, isPrivateNumber: NumberPredicate): TextRange[] {
  const ranges: TextRange[] = [];
  for (const { 0: match, index } of text.matchAll(pattern)) {
    if (match.length < MIN_PHONE_DIGIT_COUNT) continue;
    const groups = match.normalize('NFKC');
    const digits = groups.replace(/\D/g, '');
    if (digits.length < MIN_PHONE_DIGIT_COUNT || DATE_OR_RANGE.test(groups)) continue;
    const context = text.slice(Math.max(0, index - MAX_CUE_LENGTH), index).normalize('NFKC');
    const isCuedNumber = PHONE_CUE.test(context) && !/^[1-9]\d?0+$|^\d+\.\d+$/.test(groups);
    if (
      isCuedNumber ||
      (/^\d+$|^\d{4}\D+\d{4}/.test(groups) && isCardNumber(digits)) ||
      isPrivateNumber(groups, digits, context)
    )
      ranges.push([index, index + match.length]);
  }
  return ranges;
}

/** Masks only the numbers that follow a word such as "tel", or that are valid phone or card numbers. */
export function maskVerifiedNumbers(text: string): string {
  return overwriteRanges(text, findNumbers(text, LOOSE_DIGIT_GROUPS, isLooseNumber));
}

/** Replaces every e-mail address, phone number and card number with bullets, preserving the length of `text`. */
export function maskContacts(text: string): string {
  const withoutEmails = maskEmailAddresses(text);
  if (!/[\d０-９](?:[^\d０-９]{0,3}[\d０-９]){6}/.test(withoutEmails)) return withoutEmails;
  return overwriteRanges(withoutEmails, [
    ...findNumbers(withoutEmails, DIGIT_GROUPS, isConventionalNumber),
    ...findNumbers(withoutEmails, LOOSE_DIGIT_GROUPS, isLooseNumber),
  ]);
}

/** Masks secrets and contact details. Apply it to any text that is stored or shown, before truncating that text. */
export function maskSensitiveText(text: string): string {
  return maskContacts(maskSecrets(text));
}
