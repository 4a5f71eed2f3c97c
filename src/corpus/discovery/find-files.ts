/** Walks the source, and assigns an exclusion reason to each file that will not be read. */
import { existsSync, lstatSync, readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import ignore, { type Ignore } from 'ignore';
import { compareCodeUnits } from '../../common/collections';
import { CONFIG_FILE_NAME } from '../../common/file-signatures';
import { LIMITS } from '../../common/limits';
import { Refusal } from '../../common/refusal';
import type { Options } from '../../config/options-schema';
import { resolveConfigRelativePath, resolveDocumentPath, type Source } from '../../io/roots';
import type { ExclusionReason } from '../exclusion-reasons';
import { getFileExtension, getFileFormat, isTablePath } from '../formats/format-registry';
import { hasJsonRecords, markTabularTextFiles } from './content-sniffing';
import { getFileState, type DiscoveredFile } from './discovered-file';
import { appendGitignore, isIgnored, loadAncestorGitignores, type GitignoreStack } from './gitignore';
import { isExtensionIncluded, selectCorpusKind } from './select-corpus-kind';

/** Tool and system files, which are not even reported as skipped. */
const UNLISTED_NAME =
  /^(?:\.git|\.gitignore|\.gitattributes|\.vscode|\.DS_Store|Thumbs\.db|desktop\.ini|topic-lens\.json)$|\.topic(?:s|-tasks)(?:\.[\w-]+\.tmp)?$|\.topic-lens-[\w-]+\.tmp$/;
const DEPENDENCY_DIRECTORY_NAME = /^(?:node_modules|bower_components|site-packages|__pycache__|__MACOSX|venv|renv)$/;
const LICENCE_FILE_NAME =
  /^(?:(?:un)?licen[cs]e|copying)(?:-(?:mit|apache|bsd|l?gpl|cc)[\w.-]*)?(?:\.(?:txt|md|rst))?$/i;
/** Tables exported into the workspace must not be read back as the user's documents. */
function isExportDirectory(directory: string): boolean {
  return ['corpus.ldac', 'topic-terms.csv', CONFIG_FILE_NAME].every((name) => existsSync(join(directory, name)));
}

class DirectoryWalker {
  readonly files: DiscoveredFile[] = [];
  private readonly include?: Ignore;
  private readonly exclude?: Ignore;

  constructor(private readonly options: Options) {
    const compilePatterns = (patterns?: string[]): Ignore | undefined =>
      patterns?.length
        ? ignore({ allowRelativePaths: true }).add(
            patterns.map((pattern) => pattern.normalize('NFC').replaceAll('\\', '/').replace(/^\.\//, '/')),
          )
        : undefined;
    this.include = compilePatterns(options.include);
    this.exclude = compilePatterns(options.exclude);
  }

  walk(directory: string, prefix: string, parentIgnores: GitignoreStack): void {
    let entries: Dirent[];
    let ignores: GitignoreStack;
    try {
      entries = readdirSync(directory, { withFileTypes: true });
      ignores = appendGitignore(parentIgnores, directory, prefix);
    } catch {
      return this.addFile(prefix, directory, 'unreadable');
    }
    for (const dirent of entries) {
      const { name } = dirent;
      if (UNLISTED_NAME.test(name)) continue;
      const absolutePath = join(directory, name);
      // On Windows, `readdir` reports every reparse point as a symbolic link, including OneDrive and Dropbox files.
      const entry = (dirent.isSymbolicLink() && lstatSync(absolutePath, { throwIfNoEntry: false })) || dirent;
      const path = prefix + name.normalize('NFC') + (entry.isDirectory() ? '/' : '');
      const reason = this.getSkipReason(name, entry, directory, path, ignores);
      if (entry.isDirectory() && !reason) this.walk(absolutePath, path, ignores);
      else this.addFile(path, absolutePath, reason);
    }
  }

  addFile(path: string, absolutePath: string, skipReason?: ExclusionReason): void {
    const stats = skipReason ? undefined : statSync(absolutePath, { throwIfNoEntry: false });
    let reason = skipReason;
    if (!stats) reason ??= 'unreadable';
    else if (stats.size > LIMITS.fileBytes) reason = 'tooLarge';
    this.files.push({
      path,
      absolutePath,
      ...getFileState(stats),
      reason,
      isTable: isTablePath(path),
    });
  }

  /** Returns the reason to skip a file because of its format, if any. */
  getFormatSkipReason(path: string, absolutePath: string): ExclusionReason | undefined {
    const format = getFileFormat(path);
    if (isExtensionIncluded(this.options, path)) return undefined;
    if (!format || (getFileExtension(path) === '.json' && !hasJsonRecords(path, absolutePath))) return 'unsupported';
    return format.kind === 'code' ? 'code' : undefined;
  }

  private getSkipReason(
    name: string,
    entry: Dirent | Stats,
    directory: string,
    path: string,
    ignores: GitignoreStack,
  ): ExclusionReason | undefined {
    if (entry.isSymbolicLink()) return 'link';
    if (this.exclude?.ignores(path)) return 'excluded';
    const isIncludedByName = this.options.include?.some((pattern) => pattern.split('/').includes(name));
    if (!isIncludedByName) {
      if (name.startsWith('.') || name.startsWith('~$')) return 'hidden';
      const isVendored =
        name === 'vendor' && ['go.mod', 'composer.json', 'Gemfile'].some((file) => existsSync(join(directory, file)));
      if (entry.isDirectory() ? DEPENDENCY_DIRECTORY_NAME.test(name) || isVendored : LICENCE_FILE_NAME.test(name))
        return entry.isDirectory() ? 'dependency' : 'licence';
      if (isIgnored(ignores, path) && !this.include?.ignores(path)) return 'ignored';
    }
    if (entry.isDirectory()) return isExportDirectory(join(directory, name)) ? 'ownOutput' : undefined;
    if (!entry.isFile()) return 'unsupported';
    if (this.include && !this.include.ignores(path)) return 'excluded';
    return this.getFormatSkipReason(path, join(directory, name));
  }
}

/** Lists every file of `source`, including skipped ones, sorted by path. */
export function findFiles(source: Source, options: Options): DiscoveredFile[] {
  const walker = new DirectoryWalker(options);
  if (source.target === '') {
    for (const { name, path } of source.roots) walker.walk(path, name && `${name.normalize('NFC')}/`, []);
  } else {
    const absolutePath = resolveDocumentPath(source.roots, source.target);
    if (!absolutePath) throw new Refusal(t('{0} does not exist, or lies outside the workspace.', source.target));
    if (statSync(absolutePath).isDirectory())
      walker.walk(absolutePath, `${source.target}/`, loadAncestorGitignores(source));
    else
      walker.addFile(
        source.target,
        absolutePath,
        statSync(absolutePath).isFile() ? walker.getFormatSkipReason(source.target, absolutePath) : 'unsupported',
      );
  }
  const metadataPath = options.metadata && resolveConfigRelativePath(source.roots, options.metadata);
  for (const file of walker.files) if (file.absolutePath === metadataPath) file.reason = 'metadata';
  walker.files.sort((a, b) => compareCodeUnits(a.path, b.path));
  markTabularTextFiles(walker.files);
  selectCorpusKind(walker.files, options, source.isTableSource);
  return walker.files;
}
