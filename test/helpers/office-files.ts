/** Generates minimal Word, Excel and PDF files. */
import { strToU8, zipSync } from 'fflate';

const SCHEMA_BASE_URL = 'http://schemas.openxmlformats.org';
const zipXmlFiles = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, xml]) => [name, strToU8(`<?xml version="1.0" encoding="UTF-8"?>${xml}`)]),
    ),
  );
const CONTENT_TYPES_XML = `<Types xmlns="${SCHEMA_BASE_URL}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>`;
const createRelationshipsXml = (type, target) =>
  `<Relationships xmlns="${SCHEMA_BASE_URL}/package/2006/relationships"><Relationship Id="rId1" Type="${SCHEMA_BASE_URL}/officeDocument/2006/relationships/${type}" Target="${target}"/></Relationships>`;

export function createDocx(paragraphs) {
  const body = paragraphs.map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join('');
  return zipXmlFiles({
    '[Content_Types].xml': CONTENT_TYPES_XML,
    '_rels/.rels': createRelationshipsXml('officeDocument', 'word/document.xml'),
    'word/document.xml': `<w:document xmlns:w="${SCHEMA_BASE_URL}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });
}

/** Numbers, dates and strings are each written with the corresponding Excel cell type. */
export function createXlsx(rows) {
  const createCellXml = (value, reference) => {
    if (value instanceof Date) return `<c r="${reference}" s="1"><v>${value.getTime() / 86_400_000 + 25_569}</v></c>`;
    return typeof value === 'number'
      ? `<c r="${reference}"><v>${value}</v></c>`
      : `<c r="${reference}" t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const rowsXml = rows
    .map(
      (row, rowIndex) =>
        `<row r="${rowIndex + 1}">${row.map((value, columnIndex) => createCellXml(value, 'ABCDEFGH'[columnIndex] + (rowIndex + 1))).join('')}</row>`,
    )
    .join('');
  const namespaceAttribute = `xmlns="${SCHEMA_BASE_URL}/spreadsheetml/2006/main"`;
  return zipXmlFiles({
    '[Content_Types].xml': CONTENT_TYPES_XML,
    '_rels/.rels': createRelationshipsXml('officeDocument', 'xl/workbook.xml'),
    'xl/workbook.xml': `<workbook ${namespaceAttribute} xmlns:r="${SCHEMA_BASE_URL}/officeDocument/2006/relationships"><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': createRelationshipsXml('worksheet', 'worksheets/sheet1.xml'),
    'xl/styles.xml': `<styleSheet ${namespaceAttribute}><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${namespaceAttribute}><sheetData>${rowsXml}</sheetData></worksheet>`,
  });
}

const LATIN_FONT = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>';
/** A font that is not embedded, so that extracting its text requires Adobe's CMaps. */
const JAPANESE_FONT =
  '<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 ' +
  '/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>] >>';

/** @param pages the lines of each page */
export function createPdf(pages) {
  const isJapanese = /[ぁ-鿿]/.test(pages[0].join(''));
  const encodePdfString = (line) =>
    isJapanese ? `<${Buffer.from(line, 'utf16le').swap16().toString('hex')}>` : `(${line})`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, i) => `${4 + 2 * i} 0 R`).join(' ')}] >>`,
    isJapanese ? JAPANESE_FONT : LATIN_FONT,
  ];
  for (const lines of pages) {
    const stream = `BT /F1 8 Tf 10 TL 20 780 Td ${lines.map((line) => `${encodePdfString(line)} Tj T*`).join(' ')} ET`;
    objects.push(
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 2000 800] /Resources << /Font << /F1 3 0 R >> >> /Contents ${objects.length + 2} 0 R >>`,
      `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
    );
  }
  let file = '%PDF-1.4\n';
  const offsets = [];
  for (const [i, object] of objects.entries()) {
    offsets.push(file.length);
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const xrefEntries = offsets.map((offset) => `${String(offset).padStart(10, '0')} 00000 n \n`).join('');
  return `${file}xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${xrefEntries}trailer << /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF`;
}
