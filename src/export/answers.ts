/** Exports full document texts with their topic names. No other export contains full texts. */
import { extname } from 'node:path';
import { t } from '@vscode/l10n';
import { createDocumentListing } from '../analyses/documents/query';
import { formatTopicName } from '../common/captions';
import { encodeCsvChunks, type CsvCell } from '../common/csv';
import { ANSWERS_HEADER } from '../common/file-signatures';
import type { JobControl } from '../common/progress';
import { Refusal } from '../common/refusal';
import { NO_TOPIC, type TopicId } from '../common/topics';
import { getDocumentId } from '../corpus/corpus';
import { listExportableCovariates } from '../corpus/covariates/pii-filter';
import { assertReplaceable, saveOutput } from '../io/output-files';
import type { LoadedStudy } from '../study/loaded-study';
import type { DocumentFilter } from '../study/sample/filter';
import { getCovariateCells } from './tables';

/** Limits of an Excel worksheet: rows below the header, and characters in a cell. */
const MAX_EXCEL_ROW_COUNT = 1_048_575;
const MAX_EXCEL_CELL_LENGTH = 32_767;
const TEXT_COLUMN_INDEX = 1;
/** Widths in characters of the id, text and two topic columns, and of every other column. */
const LEADING_COLUMN_WIDTHS = [18, 70, 30, 30];
const DEFAULT_COLUMN_WIDTH = 14;

async function toWorkbook(header: string[], rows: CsvCell[][]): Promise<Buffer> {
  const maxTextLength = rows.reduce((max, row) => Math.max(max, String(row[TEXT_COLUMN_INDEX]).length), 0);
  if (rows.length > MAX_EXCEL_ROW_COUNT || maxTextLength > MAX_EXCEL_CELL_LENGTH)
    throw new Refusal(
      t(
        'Cannot save as .xlsx: there are {0} rows and the longest text has {1} characters, but an Excel sheet holds at most {2} rows and {3} characters in a cell. Save them as CSV.',
        rows.length,
        maxTextLength,
        MAX_EXCEL_ROW_COUNT,
        MAX_EXCEL_CELL_LENGTH,
      ),
    );
  const { default: writeExcelFile } = await import('write-excel-file/node');
  // Strings are stored as string cells, so none is evaluated as a formula.
  const cells = rows.map((row) =>
    row.map((value, column) =>
      value === null || value === undefined
        ? null
        : { value, wrap: column === TEXT_COLUMN_INDEX, alignVertical: 'top' as const },
    ),
  );
  const columns = header.map((_, column) => ({ width: LEADING_COLUMN_WIDTHS[column] ?? DEFAULT_COLUMN_WIDTH }));
  return writeExcelFile([header.map((value) => ({ value, fontWeight: 'bold' as const })), ...cells], {
    columns,
    stickyRowsCount: 1,
  }).toBuffer();
}

/** Writes the documents that match the filter to `path`, as CSV or Excel by its extension. Returns the row count. */
export async function exportAnswers(
  study: LoadedStudy,
  path: string,
  { sortBy, ...filter }: DocumentFilter & { sortBy?: TopicId },
  control: JobControl,
  force = false,
): Promise<number> {
  const extension = extname(path).toLowerCase();
  if (extension !== '.csv' && extension !== '.xlsx')
    throw new Refusal(t('Cannot export answers to {0}: the extension must be .csv or .xlsx.', path));
  await assertReplaceable([path], force);
  const { groupedTopics, definitions, fit } = study;
  const { topLevelDocuments, passages } = await createDocumentListing(study, filter, sortBy);
  const documents = [...topLevelDocuments].flatMap((document) => [...(passages.get(document) ?? [document])]);
  const texts = new Map<number, string>();
  for (const document of documents.toSorted((a, b) => a - b)) {
    const text = await study.sources.fullTexts.readDocument(document);
    if (text === undefined)
      throw new Refusal(
        t(
          'Cannot read the text of {0}: its source is missing, or has changed since it was fitted. Check the source path, or fit again.',
          getDocumentId(fit.corpus, document),
        ),
      );
    texts.set(document, text);
  }
  const topics = groupedTopics.getSummaries();
  const { primary, secondary } = groupedTopics.getAssignment();
  const getTopicName = (column: number, document: number): string =>
    formatTopicName(topics[column], groupedTopics.getDocumentSubtopic(column, document));
  const covariates = listExportableCovariates(definitions.getCorpus(), fit.options);
  const header = [
    ...ANSWERS_HEADER,
    ...covariates.map(({ name }) => (ANSWERS_HEADER.includes(name) ? `${name}_covariate` : name)),
  ];
  const rows = documents.map((document): CsvCell[] => [
    getDocumentId(fit.corpus, document),
    texts.get(document),
    ...[primary, secondary].map((columns) =>
      columns[document] === NO_TOPIC ? null : getTopicName(columns[document], document),
    ),
    groupedTopics.corrected.correctedTopics.has(document) ? 'TRUE' : 'FALSE',
    [...definitions.getCodes()].flatMap(([name, { documentMask }]) => (documentMask[document] ? name : [])).join('; '),
    ...getCovariateCells(covariates, document),
  ]);
  const data = extension === '.csv' ? encodeCsvChunks(header, rows) : [await toWorkbook(header, rows)];
  control.progress('saving', 0);
  await saveOutput(path, data, control.signal, force);
  return rows.length;
}
