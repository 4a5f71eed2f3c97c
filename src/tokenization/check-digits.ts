/** Check-digit validation of card, bank account and identity numbers. Every argument is ASCII without separators. */
import { sum } from '../common/collections';

/** Whether `digits` has the length and first digit of a payment card number, and passes the Luhn check. */
export function isCardNumber(digits: string): boolean {
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const terms = Array.from(digits, Number)
    .reverse()
    .map((digit, index) => (index % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0)));
  return sum(terms) % 10 === 0;
}

/** Whether `text` is an international bank account number, which is 1 modulo 97 after its rearrangement. */
export function isIban(text: string): boolean {
  if (!/^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(text)) return false;
  const digits = (text.slice(4) + text.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36)));
  return BigInt(digits) % 97n === 1n;
}

const INDIVIDUAL_NUMBER_WEIGHTS = [6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2];

/** Whether `digits` is a Japanese Individual Number (My Number). */
export function isIndividualNumber(digits: string): boolean {
  if (!/^\d{12}$/.test(digits)) return false;
  const remainder = sum(INDIVIDUAL_NUMBER_WEIGHTS.map((weight, index) => weight * Number(digits[index]))) % 11;
  return Number(digits[11]) === (remainder <= 1 ? 0 : 11 - remainder);
}
