/**
 * SPSS system files (.sav). sav-reader parses the dictionary. The cases are parsed here, because it decodes strings in
 * 8-byte blocks, which corrupts characters that span two blocks (PSPP Developers Guide, System File Format).
 */
import { t } from '@vscode/l10n';
import iconv from 'iconv-lite';
import { SavBufferReader } from 'sav-reader';
import { Refusal } from '../../common/refusal';
import { SkipFileError } from '../exclusion-reasons';
import { checkHeapCapacity, checkRowCount } from './table-limits';
import type { FormatOptions, Row, Table } from './types';

type SavMeta = InstanceType<typeof SavBufferReader>['meta'];
type SysVar = SavMeta['sysvars'][number];

const BLOCK_BYTES = 8;
/** A long string is split across several variables of this many bytes each. */
const STRING_SEGMENT_BYTES = 255;
const SYSTEM_MISSING = -Number.MAX_VALUE;
const CompressionCode = { padding: 0, end: 252, literal: 253, spaces: 254, missing: 255 };
const DATE_FORMAT = /^(?:[AEJS]?DATE|DATETIME|MOYR|QYR|WKYR)$/;
/** SPSS dates are seconds since 1582-10-14. This is the value of 1970-01-01. */
const EPOCH_OFFSET_SECONDS = 12_219_379_200;

/** Yields the case data as 8-byte blocks. A compressed file describes them with groups of eight 1-byte codes. */
function* generateBlocks(bytes: Buffer, { firstRecordPosition, header }: SavMeta): Generator<Buffer> {
  let offset = firstRecordPosition;
  const readBlock = (): Buffer => {
    offset += BLOCK_BYTES;
    return bytes.subarray(offset - BLOCK_BYTES, offset);
  };
  const blocksByCode = Array.from({ length: 256 }, (_, code) =>
    code === CompressionCode.spaces
      ? Buffer.alloc(BLOCK_BYTES, ' ')
      : Buffer.from(Float64Array.of(code === CompressionCode.missing ? SYSTEM_MISSING : code - header.bias).buffer),
  );
  while (offset < bytes.length) {
    if (!header.compressed) yield readBlock();
    else
      for (const code of readBlock()) {
        if (code === CompressionCode.end) return;
        if (code !== CompressionCode.padding) yield code === CompressionCode.literal ? readBlock() : blocksByCode[code];
      }
  }
}

function isMissing({ missing }: SysVar, value: number): boolean {
  const { min, max, value: discreteValue } = missing ?? {};
  return [SYSTEM_MISSING, missing, discreteValue].flat().includes(value) || (value >= min && value <= max);
}

/** Formats a variable's values. Value labels apply only if every value has one, unlike a scale with labelled ends. */
function formatCells(variable: SysVar, values: (string | number)[], labels: Map<unknown, string>): string[] {
  const isPresent = (value: string | number): boolean => value !== '' && !isMissing(variable, value as number);
  const isLabelled = values.every((value) => labels.has(value) || !isPresent(value));
  const isDate = DATE_FORMAT.test(variable.printFormat.typestr);
  return values.map((value) => {
    if (!isPresent(value)) return '';
    if (isDate) return new Date(1000 * (Number(value) - EPOCH_OFFSET_SECONDS)).toISOString();
    return (isLabelled && labels.get(value)) || String(value);
  });
}

export async function readSpss(bytes: Buffer, options: FormatOptions): Promise<Table> {
  if (bytes.toString('latin1', 0, 4) === '$FL3')
    throw new Refusal(t('This SPSS file is compressed as .zsav. Save it as .sav.'));
  const file = new SavBufferReader(bytes);
  // The file declares its encoding after its labels, so strings are read as Latin-1 (one byte each) and decoded later.
  file.reader.readString = async (length: number, trim = false) => {
    const text = length > 0 ? Buffer.from(await file.reader.readBytes(length)).toString('latin1') : '';
    return trim ? text.replace(/ +$/, '') : text;
  };
  await file.open();
  const { meta } = file;
  const decodeBytes = (encoded: Buffer): string =>
    iconv.decode(encoded, meta.header.encoding ?? options.encoding ?? 'windows-1252').replace(/[ \0]+$/, '');
  const decodeLatin1String = (text: string | null): string => decodeBytes(Buffer.from(text ?? '', 'latin1'));
  checkRowCount('SPSS', meta.header.n_cases);
  checkHeapCapacity('SPSS', { characterCount: bytes.length, cellCount: 2 * meta.header.n_cases * meta.sysvars.length });

  const blocks = generateBlocks(bytes, meta);
  const readBlocks = (blockCount: number): Buffer =>
    Buffer.concat(Array.from({ length: blockCount }, () => blocks.next().value ?? Buffer.alloc(0)));
  const readValue = (variable: SysVar): string | number | undefined => {
    if (variable.type === 0) return blocks.next().value?.readDoubleLE();
    const segments = [variable, ...variable.__child_string_sysvars].map((segment) =>
      readBlocks(1 + segment.__nb_string_contin_recs).subarray(0, STRING_SEGMENT_BYTES),
    );
    return segments.some(({ length }) => length === 0) ? undefined : decodeBytes(Buffer.concat(segments));
  };
  const values = meta.sysvars.map((): (string | number)[] => []);
  for (let row = meta.sysvars.map(readValue); row[0] !== undefined; row = meta.sysvars.map(readValue))
    row.forEach((value, column) => value !== undefined && values[column].push(value));
  if (values.some(({ length }) => length < Math.max(values[0].length, meta.header.n_cases)))
    throw new SkipFileError('damaged');

  const columns = meta.sysvars.map((variable, column) => {
    const labels = (meta.getValueLabels(variable.name) ?? []).map(
      ({ val, label }) => [typeof val === 'string' ? decodeLatin1String(val) : val, decodeLatin1String(label)] as const,
    );
    return formatCells(variable, values[column], new Map(labels));
  });
  return {
    columns: meta.sysvars.map(({ name }) => decodeLatin1String(name)),
    labels: meta.sysvars.map(({ label }) => decodeLatin1String(label)),
    rows: columns[0].map((_, row): Row => ({ cells: columns.map((cells) => cells[row]), line: row + 1 })),
  };
}
