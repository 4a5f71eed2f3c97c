/** Writes a report as one self-contained HTML page, with no script, no hidden data and no network requests. */
import { readFile } from 'node:fs/promises';
import { escapeUTF8 as escape } from 'entities';
import { getAssetUrl } from '../../common/asset-url';
import { REPORT_SIGNATURE } from '../../common/file-signatures';
import type { Block, Table } from '../blocks';
import { getPrintedNote } from '../charts/chart';
import { toUncaptionedSvg } from '../charts/svg-export';
import { getTopicColour, splitAtHighlights } from '../format';
import { splitWideTable, type PageOptions } from './page-layout';

const CHART_WIDTH_PX = 704;

const renderParagraph = (text?: string, className = 'note'): string =>
  text ? `<p class="${className}">${escape(text)}</p>` : '';
const renderFigure = (title: string, body: string, note?: string): string =>
  `<figure><figcaption><h2>${escape(title)}</h2></figcaption>${body}${renderParagraph(note)}</figure>`;

function renderTable({ title, header, rows, note }: Table): string {
  const renderRow = (cells: string[], tag: string): string =>
    `<tr>${cells.map((cell, i) => `<${tag}${i > 0 ? ' class="number"' : ''}>${escape(cell)}</${tag}>`).join('')}</tr>`;
  return renderFigure(
    title,
    `<table><thead>${renderRow(header, 'th')}</thead><tbody>${rows.map((cells) => renderRow(cells, 'td')).join('')}</tbody></table>`,
    note,
  );
}

function renderBlock(block: Block, greyscale?: boolean): string {
  if ('heading' in block) return `<h${block.level}>${escape(block.heading)}</h${block.level}>`;
  if ('text' in block) return renderParagraph(block.text, block.style ?? 'text');
  if ('table' in block) return splitWideTable(block.table).map(renderTable).join('\n');
  if ('chart' in block) {
    const { chart } = block;
    return renderFigure(
      chart.title,
      chart.data[1].length > 0 ? `<div class="canvas">${toUncaptionedSvg(chart, CHART_WIDTH_PX, greyscale)}</div>` : '',
      getPrintedNote(chart),
    );
  }
  const { passage, topic } = block;
  const segments = splitAtHighlights(passage).map((segment, i) =>
    i % 2 ? `<mark>${escape(segment)}</mark>` : escape(segment),
  );
  return `<blockquote style="--topic: ${greyscale ? '#777777' : getTopicColour(topic)}"><p>${segments.join('')}</p>${renderParagraph(`${passage.path}:${passage.line}`)}</blockquote>`;
}

export async function toHtml(blocks: Block[], { title, language, greyscale }: PageOptions): Promise<string> {
  return [
    REPORT_SIGNATURE,
    `<html lang="${escape(language)}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">`,
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"><link rel="icon" href="data:,">`,
    `<title>${escape(title)}</title><style>${await readFile(getAssetUrl('web/report.css'), 'utf8')}</style></head>`,
    `<body><main><h1 class="title">${escape(title)}</h1>`,
    ...blocks.map((block) => renderBlock(block, greyscale)),
    '</main></body></html>\n',
  ].join('\n');
}
