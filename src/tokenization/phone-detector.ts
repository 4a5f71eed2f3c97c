/** Validates phone numbers with libphonenumber. It is a separate bundle, which `detectors.ts` loads on first use. */
import { isValidPhoneNumber } from 'libphonenumber-js/min';

/** Trying every country takes 10 ms per number. These plans accept most other countries' numbers too. */
const TRUNK_PREFIX_COUNTRIES = ['JP', 'GB', 'DE', 'FR', 'IT', 'AU', 'IN', 'CN', 'KR', 'BR'] as const;

/**
 * Whether `digits` is an international number, a national one with a trunk prefix, or a North American one. Other
 * national numbers are rejected, because almost any 7 to 10 digits are valid in some country.
 *
 * @param digits ASCII digits, with an optional leading `+`
 */
export function isDiallableNumber(digits: string): boolean {
  if (!digits.startsWith('0')) return isValidPhoneNumber(digits, 'US');
  return TRUNK_PREFIX_COUNTRIES.some((country) => isValidPhoneNumber(digits, country));
}
