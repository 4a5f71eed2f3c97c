/** Rounds `value` and inserts commas as thousands separators, in every locale. */
export function formatInteger(value: number): string {
  // `toLocaleString` would first load the locale data, which takes longer than some commands.
  return String(Math.round(value)).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

/** Joins the truthy `sentences` with spaces, except after a Japanese full stop. */
export function joinSentences(...sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(' ').replaceAll('。 ', '。');
}

/** Returns JSON for a `<script>` element. Every "<" is escaped, so that user text cannot close the element. */
export function toEmbeddedJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

/** Rounds to four significant digits, but never drops integer digits, so that a value such as 202301 is unchanged. */
export function formatCovariateNumber(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}
