/** Formats a proportion for the command line's tables, which are in ASCII and do not depend on the locale. */
export function formatPercentCell(proportion: number): string {
  return `${(100 * proportion).toFixed(1)}%`;
}
