/** Masks lists of personal names, which are not prose and would form spurious topics. */

const PERSON_NAME = String.raw`(?:\p{Lu}[\p{L}.'’-]{0,30} ){1,3}(?:\p{Ll}{2,3} )?\p{Lu}[\p{L}.'’-]{1,30}`;
/** Eight or more consecutive names, as in a list of contributors or signatories. Fewer may be a sentence's subject. */
const NAME_LIST = new RegExp(
  String.raw`(?<![\p{L}.'’-])(?:${PERSON_NAME}(?:[,;]\s{1,8}|\s{0,2}\n[\s*-]{0,8})){7,}(?:and )?${PERSON_NAME}`,
  'gu',
);
/** A fast pre-filter that rejects most texts. */
const NAME_LIST_HINT = /(?:[A-Z][a-z]+(?:[,;]\s+|\s?\n[\s*-]*)[A-Z][^\n,;]{1,40}? ){3}/;

/** Replaces name lists with spaces, preserving offsets and line breaks. */
export function maskNameLists(text: string): string {
  return NAME_LIST_HINT.test(text) ? text.replace(NAME_LIST, (nameList) => nameList.replace(/[^\r\n]/g, ' ')) : text;
}
