/** Writes a report, or one table, as an A4 Word document. */
import * as Word from 'docx';
import { replaceControlCharacters } from '../../common/escape';
import { DOCX_CREATOR } from '../../common/file-signatures';
import type { Block, Table } from '../blocks';
import { getPrintedNote } from '../charts/chart';
import { toUncaptionedSvg } from '../charts/svg-export';
import { splitAtHighlights } from '../format';
import { getColumnWidthFractions, splitWideTable, type PageOptions } from './page-layout';
import { toPng } from './png';

type BodyElement = Word.Paragraph | Word.Table;

/** A twip is a twentieth of a point. */
const TEXT_WIDTH_TWIPS = 9638;
const MAX_FIGURE_SIZE_PX = { width: 640, height: 820 };
const TABLE_RULE = { style: Word.BorderStyle.SINGLE, size: 6, color: '000000' };
const PARAGRAPH_STYLES = {
  Finding: { run: { size: 22 }, paragraph: { keepNext: true, spacing: { before: 320, after: 80 } } },
  Caption: { run: { bold: true }, paragraph: { keepNext: true, spacing: { before: 240, after: 80 } } },
  Note: { run: { size: 17, color: '555555' }, paragraph: { spacing: { before: 60, after: 100 } } },
  Passage: { paragraph: { indent: { left: 400 }, keepLines: true } },
  Cell: { run: { size: 17 }, paragraph: { spacing: { before: 30, after: 30 } } },
};

const createRun = (text: string, options: Word.IRunOptions = {}): Word.TextRun =>
  new Word.TextRun({ text: replaceControlCharacters(text), ...options });
const createParagraph = (text: string, options: Word.IParagraphOptions = {}): Word.Paragraph =>
  new Word.Paragraph({ children: [createRun(text)], ...options });
const addCaption = (title: string, body: BodyElement[], note?: string): BodyElement[] => [
  createParagraph(title, { style: 'Caption' }),
  ...body,
  ...(note ? [createParagraph(note, { style: 'Note' })] : []),
];

function createTable(table: Table): BodyElement[] {
  const [firstFraction, otherFraction] = getColumnWidthFractions(table);
  const columnWidths = table.header.map((_, i) =>
    Math.floor(TEXT_WIDTH_TWIPS * (i === 0 ? firstFraction : otherFraction)),
  );
  const rows = [table.header, ...table.rows].map((cells, rowIndex) => {
    const children = cells.map(
      (text, i) =>
        new Word.TableCell({
          children: [
            createParagraph(text, {
              style: 'Cell',
              alignment: i === 0 ? 'left' : 'right',
              keepNext: rowIndex < table.rows.length,
            }),
          ],
          borders: rowIndex === 0 ? { bottom: TABLE_RULE } : undefined,
          verticalAlign: rowIndex === 0 ? 'bottom' : 'top',
        }),
    );
    return new Word.TableRow({ children, tableHeader: rowIndex === 0, cantSplit: true });
  });
  const borders = { ...Word.TableBorders.NONE, top: TABLE_RULE, bottom: TABLE_RULE };
  return addCaption(
    table.title,
    [new Word.Table({ rows, columnWidths, borders, layout: 'fixed', width: { size: TEXT_WIDTH_TWIPS, type: 'dxa' } })],
    table.note,
  );
}

async function renderBlock(block: Block, greyscale?: boolean): Promise<BodyElement[]> {
  if ('heading' in block) return [createParagraph(block.heading, { heading: `Heading${block.level}`, keepNext: true })];
  if ('text' in block)
    return block.text
      .split('\n')
      .map((line) =>
        createParagraph(line, { style: block.style && { finding: 'Finding', note: 'Note' }[block.style] }),
      );
  if ('table' in block) return splitWideTable(block.table).flatMap(createTable);
  if ('passage' in block) {
    const { passage } = block;
    const runs = splitAtHighlights(passage).map((segment, i) => createRun(segment, { bold: i % 2 === 1 }));
    return [
      new Word.Paragraph({
        style: 'Passage',
        children: [...runs, createRun(` (${passage.path}:${passage.line})`, PARAGRAPH_STYLES.Note.run)],
      }),
    ];
  }
  const { title, data } = block.chart;
  const note = getPrintedNote(block.chart);
  if (data[1].length === 0) return addCaption(title, [], note);
  const { bytes, width, height } = await toPng(toUncaptionedSvg(block.chart, MAX_FIGURE_SIZE_PX.width, greyscale));
  const scale = Math.min(MAX_FIGURE_SIZE_PX.width / width, MAX_FIGURE_SIZE_PX.height / height, 1);
  const image = new Word.ImageRun({
    type: 'png',
    data: bytes,
    transformation: { width: scale * width, height: scale * height },
    altText: { name: 'Figure', description: replaceControlCharacters(title) },
  });
  return addCaption(title, [new Word.Paragraph({ children: [image], keepNext: !!note })], note);
}

export async function toDocx(blocks: Block[], { title, language, greyscale }: PageOptions): Promise<Uint8Array> {
  const children: BodyElement[] = title ? [createParagraph(title, { heading: 'Title' })] : [];
  for (const block of blocks) children.push(...(await renderBlock(block, greyscale)));
  const createHeadingStyle = (size: number): Word.IParagraphStyleOptions | object => ({
    run: { size, bold: true, color: '000000' },
    paragraph: { spacing: { before: 12 * size, after: 100 } },
  });
  const pageNumber = new Word.Paragraph({
    alignment: 'center',
    style: 'Note',
    children: [new Word.TextRun({ children: [Word.PageNumber.CURRENT] })],
  });
  const file = new Word.Document({
    title: replaceControlCharacters(title),
    creator: DOCX_CREATOR,
    styles: {
      default: {
        document: {
          run: {
            size: 20,
            font: { ascii: 'Arial', hAnsi: 'Arial', eastAsia: 'Yu Gothic' },
            language: { value: language, eastAsia: 'ja-JP' },
          },
          paragraph: { spacing: { after: 100 } },
        },
        title: createHeadingStyle(36),
        heading1: createHeadingStyle(28),
        heading2: createHeadingStyle(22),
      },
      paragraphStyles: Object.entries(PARAGRAPH_STYLES).map(([id, style]) => ({
        id,
        name: id,
        basedOn: 'Normal',
        ...style,
      })),
    },
    sections: [
      {
        properties: { page: { margin: { top: 1134, bottom: 1134, left: 1134, right: 1134 } } },
        footers: { default: new Word.Footer({ children: [pageNumber] }) },
        children,
      },
    ],
  });
  return Word.Packer.toBuffer(file);
}
