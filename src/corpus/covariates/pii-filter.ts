/** Removes free-text and personal-data (PII) columns from the covariates, unless the options name those columns. */
import { memoize, range } from '../../common/collections';
import { normalizeName } from '../../common/name-matching';
import type { Options } from '../../config/options-schema';
import { getCovariateValue, type Covariate } from '../../stats/covariate';
import { parsePrevalenceFormula } from '../../stats/covariate-design';
import { maskEmailAddresses, maskSensitiveText, maskVerifiedNumbers } from '../../tokenization/contact-masking';
import { maskSecrets } from '../../tokenization/secret-masking';
import { getExclusionReason, isPassage, PRIVATE_COLUMN_KINDS, type Corpus } from '../corpus';
import type { FieldValue } from '../formats/types';
import { MISSING_VALUE_PATTERN } from '../parsers/values';
import { isPrivateKind, profileColumn, type ColumnKind } from './column-kind';
import { encodeColumn, type DictionaryColumn } from './dictionary-column';
import { inferCovariate, type RawColumn } from './infer-covariate';

type CorpusIndex = Pick<Corpus, 'files' | 'registry'>;

/** Returns the placeholder that replaces a private cell in the scan cache. */
export function createRedactedCell(kind: ColumnKind): string {
  return `\0${kind}`;
}

/** Returns a predicate for whether `options` names a column, in `keepColumns` or in a setting that uses it. */
export function createRequestedColumnPredicate(options: Options): (name: string) => boolean {
  const { keepColumns = [], covariateTypes = {}, content = [], cluster = [], weights = [] } = options;
  const formulaVariables = parsePrevalenceFormula(options).flatMap((term) => term.map(({ name }) => name));
  const names = new Set(
    [keepColumns, Object.keys(covariateTypes), formulaVariables, content, cluster, weights].flat().map(normalizeName),
  );
  return (name) => names.has(normalizeName(name));
}

/** A word beside a space, or kana: a written-in answer, as opposed to a code or an id. */
const PROSE_CELL = /\p{L}{2}[\s:：]|[ぁ-ん]/u;
/** No contact detail or secret is shorter. */
const MIN_MASKED_CELL_LENGTH = 7;

/** Masks the occasional secret or contact detail in a column that is not private, such as a title or a write-in. */
export function maskCell(name: string, cell: FieldValue): FieldValue {
  const maskText = (text: string): string => {
    if (text.length < MIN_MASKED_CELL_LENGTH) return text;
    if (/^title$/i.test(name)) return maskSensitiveText(text);
    // Only certain matches are masked, since masking a level such as "10000-19999 yen" would merge it with others.
    const masked = maskEmailAddresses(maskSecrets(text, false));
    return PROSE_CELL.test(text) ? maskVerifiedNumbers(masked) : masked;
  };
  return Array.isArray(cell) ? cell.map(maskText) : maskText(cell);
}

export function maskColumn(name: string, { values, ids }: DictionaryColumn): DictionaryColumn {
  return { values: values.map((value) => maskCell(name, value)), ids };
}

/** Drops the value ids of all but the first passage of each file, since every passage repeats the file's value. */
function selectOneIdPerFile(corpus: CorpusIndex, ids: Uint32Array): Uint32Array {
  const { file } = corpus.registry;
  if (!corpus.files.some(({ kind }) => kind === 'prose')) return ids;
  return ids.filter(
    (_, document) => document === 0 || file[document] !== file[document - 1] || !isPassage(corpus, document),
  );
}

function classifyColumn(corpus: CorpusIndex, name: string, { values, ids }: DictionaryColumn): ColumnKind {
  const texts = values
    .map((value) => String(value).trim())
    .map((text) => (text.length <= 8 && MISSING_VALUE_PATTERN.test(text.toLowerCase()) ? '' : text));
  const redactedKind = PRIVATE_COLUMN_KINDS.find((privateKind) => texts.includes(createRedactedCell(privateKind)));
  if (redactedKind) return redactedKind;
  const { kind } = profileColumn(name, texts, selectOneIdPerFile(corpus, ids));
  // Array values are tags, even if the rare ones resemble names. A file's title and directories are stored in any case.
  if (values.some(Array.isArray) && kind !== 'contact' && kind !== 'sensitive') return 'covariate';
  const identifiesFile = /^(?:title|folder\d*)$/i.test(name) && corpus.files.some(({ kind }) => kind === 'prose');
  return identifiesFile && isPrivateKind(kind) ? 'id' : kind;
}

const kindCache = new WeakMap<Covariate, ColumnKind>();

/** Classifies a stored covariate. It can be private if the options requested it, or if an earlier release stored it. */
export function getCovariateKind(corpus: CorpusIndex, covariate: Covariate): ColumnKind {
  const getCell = (document: number): FieldValue => {
    const value = getCovariateValue(covariate, document) ?? '';
    return typeof value === 'number' ? String(value) : value;
  };
  const computeKind = (): ColumnKind =>
    classifyColumn(
      corpus,
      covariate.sourceColumn ?? covariate.name,
      encodeColumn(corpus.registry.file.length, getCell),
    );
  return memoize(kindCache, covariate, computeKind);
}

/** Partitions `columns` into typed covariates and the private columns that are omitted. */
export function filterPiiColumns(
  corpus: CorpusIndex,
  columns: RawColumn[],
  options: Options,
): Pick<Corpus, 'covariates' | 'privateColumns'> {
  const isRequested = createRequestedColumnPredicate(options);
  const documentsWithText = range(corpus.registry.file.length).filter(
    (document) => getExclusionReason(corpus.registry, document) !== 'empty',
  );
  const result: Pick<Corpus, 'covariates' | 'privateColumns'> = { covariates: [], privateColumns: [] };
  for (const column of columns) {
    const kind = classifyColumn(corpus, column.name, column.cells);
    if (isPrivateKind(kind) && !isRequested(column.name)) result.privateColumns.push({ name: column.name, kind });
    else {
      const cells = isRequested(column.name) ? column.cells : maskColumn(column.name, column.cells);
      result.covariates.push(
        inferCovariate({ ...column, cells, isIdColumn: kind === 'id' }, documentsWithText, options),
      );
    }
  }
  return result;
}

/** Returns the stored covariates that are not private, or that `options` requests. */
export function listExportableCovariates(corpus: Corpus, options: Options): Covariate[] {
  const isRequested = createRequestedColumnPredicate(options);
  return corpus.covariates.filter(
    (covariate) => isRequested(covariate.name) || !isPrivateKind(getCovariateKind(corpus, covariate)),
  );
}
