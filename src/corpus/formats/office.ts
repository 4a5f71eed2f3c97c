/** Word (.docx) files, and the Office Open XML package format that they share with Excel files. */
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { DOCX_CREATOR } from '../../common/file-signatures';
import { LIMITS } from '../../common/limits';
import { SkipFileError } from '../exclusion-reasons';
import { readHtml } from './html';
import { checkHeapCapacity } from './table-limits';
import type { Prose } from './types';

/**
 * The XML parts of an Office file. They can be patched before they are passed to a library that would misparse them.
 */
export class OfficePackage {
  private readonly parts: Record<string, Uint8Array>;
  private isPatched = false;

  constructor(private readonly bytes: Buffer) {
    let unpackedBytes = 0;
    this.parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        unpackedBytes += originalSize;
        if (unpackedBytes > LIMITS.unpackedBytes) throw new SkipFileError('tooLarge');
        if (name.endsWith('.xml')) checkHeapCapacity('Office', { characterCount: 2 * unpackedBytes });
        return /\.(?:xml|rels)$/.test(name);
      },
    });
  }

  readPart(name: string): string {
    return name in this.parts ? strFromU8(this.parts[name]) : '';
  }

  patchPart(name: string, transform: (xml: string) => string): void {
    const original = this.readPart(name);
    const patched = transform(original);
    if (patched === original) return;
    this.parts[name] = strToU8(patched);
    this.isPatched = true;
  }

  toBytes(): Buffer {
    return this.isPatched ? Buffer.from(zipSync(this.parts, { level: 0 })) : this.bytes;
  }
}

/** mammoth drops the base text of furigana and the content of simple fields, and splits a word at a bookmark. */
const UNSUPPORTED_MARKUP =
  /<w:rt>.*?<\/w:rt>|<w:rubyPr\/>|<w:rubyPr>.*?<\/w:rubyPr>|<\/?w:(?:ruby|rubyBase|fldSimple|bookmarkStart|bookmarkEnd)(?:\s[^>]*|\/)?>/gs;

/** Whether Topic Lens generated the file. Word preserves the creator property when the file is edited and saved. */
export function isGeneratedWordReport(bytes: Buffer): boolean {
  const [coreProperties] = Object.values(
    unzipSync(bytes, {
      filter: ({ name, originalSize }) => name === 'docProps/core.xml' && originalSize < LIMITS.unpackedBytes,
    }),
  );
  return coreProperties !== undefined && strFromU8(coreProperties).includes(`<dc:creator>${DOCX_CREATOR}<`);
}

export async function readDocx(bytes: Buffer): Promise<Prose> {
  const file = new OfficePackage(bytes);
  if (isGeneratedWordReport(bytes)) throw new SkipFileError('ownOutput');
  for (const part of ['document', 'footnotes', 'endnotes'])
    file.patchPart(`word/${part}.xml`, (xml) => xml.replace(UNSUPPORTED_MARKUP, ''));
  const { default: mammoth } = await import('mammoth');
  const convertImage = mammoth.images.imgElement(() => Promise.resolve({ src: '' }));
  const { value } = await mammoth.convertToHtml({ buffer: file.toBytes() }, { convertImage });
  return readHtml(value.replace(/<\/(?:p|h\d|li)>/g, '$&\n'));
}
