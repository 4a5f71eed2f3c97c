import { fileURLToPath } from 'node:url';
import { extractText, getDocumentProxy } from 'unpdf';
import { getAssetUrl } from '../../common/asset-url';
import { SkipFileError } from '../exclusion-reasons';
import type { Prose } from './types';

/** First and last elements that indicate a hyphenated compound rather than end-of-line hyphenation. */
const HYPHENATED_COMPOUND =
  /^(?:(?:well|self|long|short|high|low|full|half|ill|cross|so|year)-|.*-(?:term|known|based|related|scale|income|class|level|driven|making|quality)$)/i;

/**
 * Rejoins words that a line break split, after a hyphen or anywhere in Japanese, and undoes Japanese letter-spacing.
 */
function joinBrokenWords(pages: string[]): string[] {
  const documentWords = new Set(
    pages
      .join('\n')
      .toLowerCase()
      .match(/\p{L}+(?:-\p{L}+)?/gu),
  );
  const joinHalves = (_: string, first: string, second: string): string => {
    const joined = first + second;
    const hyphenated = `${first}-${second}`;
    return !documentWords.has(joined.toLowerCase()) &&
      (documentWords.has(hyphenated.toLowerCase()) || HYPHENATED_COMPOUND.test(hyphenated))
      ? hyphenated
      : joined;
  };
  return pages.map((page) =>
    page
      .replace(/(?<!\p{L})(\p{L}*\p{Ll})-\n(\p{Ll}+)/gu, joinHalves)
      .replace(/(?<![ぁ-鿿])(?:[、。ぁ-鿿] ){2,}[、。ぁ-鿿](?![ぁ-鿿])/g, (spaced) => spaced.replaceAll(' ', ''))
      .replace(/(?<=[、ぁ-鿿])\n(?=[、。ぁ-鿿])/g, ''),
  );
}

export async function readPdf(bytes: Buffer): Promise<Prose> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    cMapUrl: `${fileURLToPath(getAssetUrl('cmaps'))}/`,
    cMapPacked: true,
  });
  try {
    const pages = joinBrokenWords((await extractText(pdf)).text);
    if (!pages.some((page) => /\p{L}/u.test(page))) throw new SkipFileError('noTextLayer');
    return { text: pages.join('\n\n'), headings: [] };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
