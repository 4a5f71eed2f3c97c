import { basename } from 'node:path';
import { REPORT_SIGNATURE } from '../../common/file-signatures';
import type { Options } from '../../config/options-schema';
import { hasFileSignature } from '../../io/file-prefix';
import { getFileExtension, getFileFormat } from '../formats/format-registry';
import type { DiscoveredFile } from './discovered-file';

const CHART_EXPORT_PATH = /\.chart\.(?:csv|png|svg)$|\.table\.csv$/;
/** Files that document a dataset. They do not make a directory of tables count as a prose corpus. */
export const DATASET_DESCRIPTION_PATH = /(?:^|\/)(?:readme|codebook|changes|changelog)[^/]*$/i;
const MAX_DESCRIPTION_FILE_COUNT = 3;
const MIN_DESCRIBED_FILE_COUNT = 100;

/** Whether an `include` pattern ends in the extension of `path`, as opposed to matching only its directory. */
export function isExtensionIncluded({ include }: Options, path: string): boolean {
  const extension = getFileExtension(path) || basename(path).toLowerCase();
  return include?.some((pattern) => pattern.toLowerCase().endsWith(extension)) ?? false;
}

function isGeneratedHtmlReport({ path, absolutePath }: DiscoveredFile): boolean {
  return getFileExtension(path) === '.html' && hasFileSignature(absolutePath, REPORT_SIGNATURE);
}

/** Excludes a top-level README above directories of documents. It would otherwise add a `folder` level of one file. */
function excludeDescriptionFiles(proseFiles: DiscoveredFile[]): void {
  const depths = proseFiles.map(({ path }) => path.split('/').length);
  const minDepth = depths.reduce((a, b) => Math.min(a, b), Infinity);
  const topLevelFiles = proseFiles.filter((_, file) => depths[file] === minDepth);
  if (
    topLevelFiles.length <= MAX_DESCRIPTION_FILE_COUNT &&
    proseFiles.length >= MIN_DESCRIBED_FILE_COUNT &&
    topLevelFiles.every(({ path }) => DATASET_DESCRIPTION_PATH.test(path))
  )
    for (const file of topLevelFiles) file.reason = 'aboutCorpus';
}

/**
 * A corpus consists of prose, tables or LDA-C counts, never a mixture. Selects one kind and excludes the other files.
 */
export function selectCorpusKind(files: DiscoveredFile[], options: Options, isTableSource = false): void {
  for (const file of files)
    if (CHART_EXPORT_PATH.test(file.path) || (!file.reason && isGeneratedHtmlReport(file))) file.reason = 'ownOutput';
  const candidates = files.filter(({ reason }) => !reason);
  const ldacFiles = candidates.filter(({ path }) => getFileFormat(path)?.kind === 'counts');
  const tables = candidates.filter(({ isTable }) => isTable);
  const hasProse = candidates.some(
    ({ path, isTable }) => !isTable && getFileFormat(path)?.kind !== 'counts' && !DATASET_DESCRIPTION_PATH.test(path),
  );
  const areTablesRequested =
    isTableSource || options.text !== undefined || tables.some(({ path }) => isExtensionIncluded(options, path));
  if (!hasProse && ldacFiles.length > 0 && !areTablesRequested) {
    for (const file of candidates) if (file !== ldacFiles[0]) file.reason = 'besideTable';
  } else if (tables.length > 0 && (!hasProse || areTablesRequested)) {
    for (const file of candidates) if (!file.isTable) file.reason = 'besideTable';
  } else {
    for (const file of [...tables, ...ldacFiles]) file.reason = 'strayTable';
    if (!options.include) excludeDescriptionFiles(candidates.filter(({ reason }) => !reason));
  }
}
