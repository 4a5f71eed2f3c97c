import type { SourceFile } from '../../corpus/corpus';

/** A shorter common prefix leaves enough room to show the rest of a title, and is not elided. */
const MIN_ELIDED_PREFIX_LENGTH = 12;

/** Per file, its title with any long prefix common to all titles elided, or an empty string if it is not unique. */
export function computeDistinctTitles(files: SourceFile[]): string[] {
  const titleCounts = new Map<string | undefined, number>();
  for (const { title } of files) titleCounts.set(title, (titleCounts.get(title) ?? 0) + 1);
  const titles = files.map(({ title = '' }) => (titleCounts.get(title) === 1 ? title : ''));
  const sortedTitles = titles.filter(Boolean).sort();
  // The common prefix of sorted strings is that of the first and the last.
  const [first = '', last = first] = [sortedTitles.at(0), sortedTitles.at(-1)];
  let commonLength = 0;
  while (commonLength < first.length && first[commonLength] === last[commonLength]) commonLength++;
  const prefixLength =
    sortedTitles.length > 2 ? (/^.*[\s:：、」）]/.exec(first.slice(0, commonLength))?.[0].length ?? 0) : 0;
  return prefixLength < MIN_ELIDED_PREFIX_LENGTH
    ? titles
    : titles.map((title) => title && `… ${title.slice(prefixLength)}`);
}
