import { t } from '@vscode/l10n';
import { LIMITS, toMegabytes } from '../common/limits';

/** Descriptions of the reasons for excluding a document. Model files store the keys, so they must not be renamed. */
const DESCRIPTIONS = {
  hidden: () => t('hidden file or folder'),
  ignored: () => t('ignored by .gitignore'),
  excluded: () => t('left out by include or exclude in topic-lens.json'),
  dependency: () => t('dependency folder'),
  licence: () => t('licence file'),
  aboutCorpus: () => t('README or similar file that describes the corpus'),
  link: () => t('symbolic link, which is not followed'),
  code: () => t('source code'),
  unsupported: () => t('not a format that can be read'),
  strayTable: () => t('table in a folder of prose; fit it on its own'),
  besideTable: () => t('not part of the table that was fitted'),
  metadata: () => t('the metadata table'),
  ownOutput: () => t('written by Topic Lens'),
  binary: () => t('binary file, not text'),
  unreadable: () => t('could not be opened'),
  damaged: () => t('damaged or password-protected file'),
  tooLarge: () =>
    t('larger than {0} MB, or {1} MB unpacked', toMegabytes(LIMITS.fileBytes), toMegabytes(LIMITS.unpackedBytes)),
  noTextLayer: () => t('PDF with no text; it may be a scan that needs OCR'),
  brokenRow: () => t('row that does not match the table’s columns'),
  empty: () => t('empty: no text'),
  noTerms: () => t('only stop words, numbers or symbols'),
  pruned: () => t('all its words are too rare or too common'),
  missingCovariate: () => t('missing a number or date that the model needs'),
  filtered: () => t('not among the rows that you keep'),
  filteredAtFit: () => t('left out of the fit by a row filter; its topics are inferred'),
  nonResponse: () => t('non-response, such as “N/A”'),
};

export type ExclusionReason = keyof typeof DESCRIPTIONS;
export const EXCLUSION_REASONS = Object.keys(DESCRIPTIONS) as ExclusionReason[];

export function describeExclusionReason(reason: ExclusionReason): string {
  return DESCRIPTIONS[reason]();
}

/** Thrown by a format reader to exclude one file without aborting the fit. */
export class SkipFileError extends Error {
  constructor(readonly reason: ExclusionReason) {
    super(describeExclusionReason(reason));
  }
}
