/** Rasterizes an SVG as a PNG at 300 dpi, with the system's fonts. */
import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { t } from '@vscode/l10n';
import { getAssetUrl } from '../../common/asset-url';
import { createLazyGetter } from '../../common/collections';
import { Refusal } from '../../common/refusal';
import { getPngScale } from '../charts/svg-export';

const FONT_DIRECTORIES = [
  '/usr/share/fonts',
  '/usr/local/share/fonts',
  join(homedir(), '.local/share/fonts'),
  '/System/Library/Fonts',
  '/Library/Fonts',
  join(process.env.SystemRoot ?? 'C:/Windows', 'Fonts'),
];
/** File names, in order of preference. */
const LATIN_FONT_PATTERNS = [
  /^arial(?:bd| bold)?\.ttf/i,
  /^LiberationSans-(?:Regular|Bold)\./,
  /^DejaVuSans(?:-Bold)?\./,
];
const JAPANESE_FONT_PATTERNS = [
  /^YuGothM\./i,
  /^meiryo\./i,
  /^ヒラギノ角ゴシック W3/,
  /^NotoSans(?:CJK(?:jp)?|JP)-(?:Regular|VF)/,
  /^ipaexg|^ipagp?\.|^DroidSansFallback/,
];

const initializeResvg = createLazyGetter(async () => initWasm(await readFile(getAssetUrl('resvg.wasm'))));
const listFontPaths = createLazyGetter(async () => {
  const pathsByDirectory = FONT_DIRECTORIES.map(async (directory) => {
    const names = await readdir(directory, { recursive: true }).catch(() => []);
    return names.map((name) => join(directory, name));
  });
  return (await Promise.all(pathsByDirectory)).flat();
});

/** Returns a function that reads, once, the font files that match the first of `patterns` that has a match. */
const createFontLoader = (patterns: RegExp[], suggestedFont: string): (() => Promise<Buffer[]>) =>
  createLazyGetter(async () => {
    const paths = await listFontPaths();
    const fontPaths = patterns
      .map((pattern) => paths.filter((path) => pattern.test(basename(path).normalize())))
      .find(({ length }) => length > 0);
    if (!fontPaths)
      throw new Refusal(
        t('No font for the figures is installed. Install {0}, or save the report as HTML.', suggestedFont),
      );
    return Promise.all(fontPaths.map((path) => readFile(path)));
  });
const loadLatinFonts = createFontLoader(LATIN_FONT_PATTERNS, 'Liberation Sans');
const loadJapaneseFonts = createFontLoader(JAPANESE_FONT_PATTERNS, 'Noto Sans CJK JP');

/** The returned `width` and `height` are those of the SVG's view box, in CSS pixels. */
export async function toPng(svg: string): Promise<{ bytes: Uint8Array; width: number; height: number }> {
  await initializeResvg();
  const [width, height] = (/viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? []).slice(1).map(Number);
  const fontBuffers = [...(await loadLatinFonts()), ...(/[\u2e80-\uffef]/.test(svg) ? await loadJapaneseFonts() : [])];
  const renderer = new Resvg(svg.replace(/ width="[\d.]+mm" height="[\d.]+mm"/, ''), {
    font: { fontBuffers },
    fitTo: { mode: 'zoom', value: getPngScale(width, height) },
  });
  const image = renderer.render();
  const bytes = image.asPng();
  image.free();
  renderer.free();
  return { bytes, width, height };
}
