/** Saves one table as Word, LaTeX, Markdown or CSV, according to the file's extension. */
import { extname } from 'node:path';
import { t } from '@vscode/l10n';
import { encodeCsvChunks } from '../../common/csv';
import { escapeLatex, escapeMarkdown } from '../../common/escape';
import { LATEX_SIGNATURE, TABLE_SIGNATURE } from '../../common/file-signatures';
import { Refusal } from '../../common/refusal';
import { saveOutput } from '../../io/output-files';
import type { FileData } from '../../io/write-atomically';
import type { Table } from '../blocks';
import { getColumnWidthFractions, splitWideTable } from './page-layout';

function toMarkdown(table: Table): string {
  const formatRow = (cells: string[]): string => `| ${cells.map(escapeMarkdown).join(' | ')} |\n`;
  const parts = splitWideTable(table).map(
    ({ title, header, rows, note }) =>
      `**${escapeMarkdown(title)}**\n\n${formatRow(header)}| :-- |${' --: |'.repeat(header.length - 1)}\n${rows.map(formatRow).join('')}${note ? `\n${escapeMarkdown(note)}\n` : ''}`,
  );
  return [`${TABLE_SIGNATURE}\n`, ...parts].join('\n');
}

/** Returns a standalone document. It requires LuaLaTeX if the table has characters beyond Latin Extended-A. */
function toLatex(table: Table): string {
  // The braces prevent a cell that starts with [ or * from being parsed as an argument of the preceding line break.
  const formatRow = (cells: string[]): string => `${cells.map((cell) => `{${escapeLatex(cell)}}`).join(' & ')} \\\\`;
  const body = splitWideTable(table).flatMap((part) => {
    const [firstColumn, otherColumn] = getColumnWidthFractions(part).map(
      (fraction) => `p{\\dimexpr${fraction.toFixed(3)}\\linewidth-2.1\\tabcolsep}`,
    );
    return [
      `\\begin{longtable}{>{\\raggedright\\arraybackslash}${firstColumn}*{${part.header.length - 1}}{>{\\raggedleft\\arraybackslash}${otherColumn}}}`,
      `\\caption{${escapeLatex(part.title)}} \\\\`,
      '\\toprule',
      formatRow(part.header),
      '\\midrule',
      '\\endhead',
      ...part.rows.map(formatRow),
      '\\bottomrule',
      '\\end{longtable}',
      part.note ? `\\noindent{\\footnotesize ${escapeLatex(part.note)}\\par}\n` : '',
    ];
  });
  const preamble = /[^\n -\u017f–—‘’“”…]/.test(body.join(''))
    ? ['% !TEX program = lualatex', '\\documentclass{ltjsarticle}']
    : ['\\documentclass{article}', '\\usepackage[T1]{fontenc}', '\\usepackage[margin=20mm]{geometry}'];
  return [
    `${LATEX_SIGNATURE} To use it in a paper, copy the table and load array, booktabs and longtable.`,
    ...preamble,
    '\\usepackage{array,booktabs,longtable}',
    '\\begin{document}',
    '\\small',
    ...body,
    '\\end{document}\n',
  ].join('\n');
}

const WRITERS_BY_EXTENSION: Record<string, (table: Table) => FileData | Promise<FileData>> = {
  '.md': toMarkdown,
  '.tex': toLatex,
  '.csv': ({ header, rows, data = [header, rows] }) => encodeCsvChunks(...data),
  '.docx': async (table) => [await (await import('./docx')).toDocx([{ table }], { title: '', language: 'en' })],
};

export async function saveTable(table: Table, path: string, signal?: AbortSignal, force = false): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (!Object.hasOwn(WRITERS_BY_EXTENSION, extension))
    throw new Refusal(t('Cannot save a table as {0}: the extension must be .docx, .tex, .md or .csv.', path));
  await saveOutput(path, await WRITERS_BY_EXTENSION[extension](table), signal, force);
}
