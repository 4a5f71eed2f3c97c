/** Detects how the workspace differs from the corpus and settings that a model was fitted on. */
import { readFile } from 'node:fs/promises';
import { memoize, range } from '../../common/collections';
import { ANSWERS_SIGNATURE, PROSE_SIGNATURES } from '../../common/file-signatures';
import { tryOrUndefined } from '../../common/refusal';
import type { Options } from '../../config/options-schema';
import { getExclusionReason } from '../../corpus/corpus';
import type { DiscoveredFile } from '../../corpus/discovery/discovered-file';
import { findFiles } from '../../corpus/discovery/find-files';
import type { ExclusionReason } from '../../corpus/exclusion-reasons';
import { getFileExtension, readTable } from '../../corpus/formats/format-registry';
import { hasFileSignature } from '../../io/file-prefix';
import { computeFingerprint } from '../../io/fingerprint';
import { getFittedCovariateNames } from '../../stats/covariate-design';
import {
  canonicalizeOptions,
  getRetainedOverrides,
  readWorkspaceConfig,
  serializeFitSettings,
} from '../fitting/settings';
import { listFileDocuments } from '../inference/text-annotator';
import type { LoadedStudy } from '../loaded-study';
import { alignRows } from './align-rows';
import { FileMatcher } from './match-files';

/** Some file systems store modification times with a resolution of 2 s. */
const MTIME_TOLERANCE_MS = 2000;
/** The number of fitted files that are searched for by hash when the target has moved. */
const MAX_PROBE_FILES = 5;
/** Exclusion reasons that depend on the settings, and so can cease to apply while the file is unchanged. */
const SETTINGS_EXCLUSION_REASONS: (ExclusionReason | undefined)[] = ['ignored', 'excluded'];

/** Whether Topic Lens wrote the file, in which case a refit would not read it. */
async function isGeneratedFile(absolutePath: string): Promise<boolean> {
  if (!/\.docx$/i.test(absolutePath))
    return [...PROSE_SIGNATURES, ANSWERS_SIGNATURE].some((signature) => hasFileSignature(absolutePath, signature));
  const { isGeneratedWordReport: isGeneratedWordReport } = await import('../../corpus/formats/office');
  return readFile(absolutePath)
    .then(isGeneratedWordReport)
    .catch(() => false);
}

export class ChangeDetector {
  private readonly hashes = new Map<string, { cacheKey: string; hash: string | undefined }>();
  private readonly fileMatcher: FileMatcher;
  private target: string;
  private rowLinesCacheKey?: string;

  /**
   * @param readTimestamp when the fit started to read, in epoch milliseconds, or 0 if it ran on another machine. Files
   *   that were last modified before then are not hashed.
   */
  constructor(
    private readonly study: LoadedStudy,
    private readonly readTimestamp = 0,
  ) {
    this.target = study.fit.target;
    this.fileMatcher = new FileMatcher(study.fit);
  }

  /** Also updates the diff of the study's source tracker. */
  async detectChanges(): Promise<WorkspaceChanges> {
    const { study } = this;
    const { fit, environment } = study;
    const { files } = fit.corpus;
    const currentFiles =
      this.listFiles(this.target) ?? (await this.findMovedTarget()) ?? new Map<string, DiscoveredFile>();
    const config = await readWorkspaceConfig(environment.roots).then(canonicalizeOptions, () => undefined);
    const moved = await this.findMoves(currentFiles);
    const edited = new Map<number, DiscoveredFile>();
    const knownPaths = new Set<string | undefined>(moved.values());
    for (const [file, { path, byteHash }] of files.entries()) {
      const currentFile = currentFiles.get(moved.get(file) ?? path);
      if (byteHash || (currentFile && this.wasUnreadable(file, currentFile))) knownPaths.add(path);
      if (
        byteHash &&
        currentFile &&
        (moved.has(file) || currentFile.modifiedMs >= this.readTimestamp - MTIME_TOLERANCE_MS) &&
        (await this.getFileHash(currentFile)) !== byteHash
      )
        edited.set(file, currentFile);
    }
    const rowLines = await this.findRowLines(edited);
    const addedPaths: string[] = [];
    for (const { path, absolutePath, reason } of currentFiles.values())
      if (!reason && !knownPaths.has(path) && !(await isGeneratedFile(absolutePath))) addedPaths.push(path);
    const hasDiffChanged = study.sources.updateDiff({
      moved,
      edited: new Set(edited.keys()),
      rowLines,
      added: new Set(addedPaths),
    });
    const covariateNames = getFittedCovariateNames(fit);
    const removedCount = [...moved.values()].filter((path) => path === undefined).length;
    return {
      addedCount: addedPaths.length,
      changedCount: edited.size,
      removedCount,
      renamedCount: moved.size - removedCount,
      // The fit's settings were valid, so invalid settings necessarily differ from them.
      haveSettingsChanged:
        !config || serializeFitSettings(config, covariateNames) !== serializeFitSettings(fit.config, covariateNames),
      retainedOverrides: getRetainedOverrides(fit, config ?? fit.config),
      target: this.target,
      hasDiffChanged,
    };
  }

  async getFileHash({
    absolutePath,
    size,
    modifiedMs,
  }: Pick<DiscoveredFile, 'absolutePath' | 'size' | 'modifiedMs'>): Promise<string | undefined> {
    const cacheKey = `${size} ${modifiedMs}`;
    if (this.hashes.get(absolutePath)?.cacheKey !== cacheKey)
      this.hashes.set(absolutePath, {
        cacheKey,
        hash: await readFile(absolutePath).then(computeFingerprint, () => undefined),
      });
    return this.hashes.get(absolutePath)?.hash;
  }

  /** The readable files under `target`, by path. Undefined if `target` does not exist. */
  private listFiles(
    target: string,
    isTableSource = this.study.fit.isTabular(),
  ): Map<string, DiscoveredFile> | undefined {
    const { fit, environment } = this.study;
    const currentFiles = tryOrUndefined(() =>
      findFiles({ roots: environment.roots, target, isTableSource }, fit.options),
    );
    return (
      currentFiles &&
      new Map(currentFiles.filter(({ reason }) => !reason || reason === 'metadata').map((file) => [file.path, file]))
    );
  }

  /** Searches the workspace for a file with the same or similar content as a fitted one, updates `target`, and lists its files. */
  private async findMovedTarget(): Promise<Map<string, DiscoveredFile> | undefined> {
    const { corpus, target } = this.study.fit;
    const workspaceFiles = [...(this.listFiles('')?.values() ?? [])];
    const findCopy = async (file: number, candidates: DiscoveredFile[]): Promise<string | undefined> => {
      for (const candidate of candidates)
        if ((await this.getFileHash(candidate)) === corpus.files[file].byteHash) return candidate.path;
      return undefined;
    };
    const findSimilar: typeof findCopy = async (file, candidates) =>
      (await this.fileMatcher.matchFiles([file], candidates)).get(file);
    const probeFiles = range(corpus.files.length).filter((file) => corpus.files[file].byteHash);
    for (const findPath of [findCopy, findSimilar]) {
      for (const file of probeFiles.slice(0, MAX_PROBE_FILES)) {
        const relativePath = corpus.files[file].path.slice(target.length);
        const suffix = relativePath || getFileExtension(corpus.files[file].path);
        const path = await findPath(
          file,
          workspaceFiles.filter((candidate) => candidate.path.endsWith(suffix)),
        );
        if (path === undefined) continue;
        this.target = path.slice(0, path.length - relativePath.length);
        return this.listFiles(this.target);
      }
    }
    return undefined;
  }

  /** Per fitted file that is missing from its path, its new path, or undefined if it was deleted. */
  private async findMoves(currentFiles: Map<string, DiscoveredFile>): Promise<Map<number, string | undefined>> {
    const { corpus, target } = this.study.fit;
    const missingFiles = range(corpus.files.length).filter(
      (file) => corpus.files[file].byteHash && !currentFiles.has(corpus.files[file].path),
    );
    const newFiles = new Map(currentFiles);
    for (const { path } of corpus.files) newFiles.delete(path);
    const moved = new Map<number, string | undefined>();
    // Paths are tried before hashes: a file that moved with its directory, or was traced earlier, may have been edited.
    for (const file of missingFiles) {
      const candidatePaths = [
        this.target + corpus.files[file].path.slice(target.length),
        this.study.sources.diff.moved.get(file),
      ];
      moved.set(
        file,
        candidatePaths.find((path) => path !== undefined && newFiles.delete(path)),
      );
    }
    const untracedFiles = missingFiles.filter((file) => moved.get(file) === undefined);
    const pathsByHash = new Map<string | undefined, string[]>();
    for (const file of untracedFiles.length > 0 ? newFiles.values() : [])
      memoize(pathsByHash, await this.getFileHash(file), () => []).push(file.path);
    for (const file of untracedFiles) moved.set(file, pathsByHash.get(corpus.files[file].byteHash)?.shift());
    for (const path of moved.values()) newFiles.delete(path ?? '');
    const similarPaths = await this.fileMatcher.matchFiles(
      untracedFiles.filter((file) => moved.get(file) === undefined),
      [...newFiles.values()].filter(({ reason }) => !reason),
    );
    for (const [file, path] of similarPaths) moved.set(file, path);
    return moved;
  }

  /** Whether the fit excluded `file` because of its content, and it has not been modified since. */
  private wasUnreadable(file: number, currentFile: DiscoveredFile): boolean {
    const { registry } = this.study.fit.corpus;
    const isUntouched = this.readTimestamp === 0 || currentFile.modifiedMs <= this.readTimestamp;
    return (
      isUntouched && !SETTINGS_EXCLUSION_REASONS.includes(getExclusionReason(registry, registry.file.indexOf(file)))
    );
  }

  /** Per fitted row of the tables in `edited`, its current line, or 0 if it was deleted. */
  private async findRowLines(edited: Map<number, DiscoveredFile>): Promise<ReadonlyMap<number, number>> {
    const { files } = this.study.fit.corpus;
    const tables = [...edited].filter(([file]) => files[file].kind === 'table');
    const cacheKey = JSON.stringify(tables);
    if (cacheKey === this.rowLinesCacheKey) return this.study.sources.diff.rowLines;
    const rowLines = new Map<number, number>();
    for (const [file, { path, absolutePath }] of tables) {
      const table = await readFile(absolutePath)
        .then((bytes) => readTable(path, bytes, files[file]))
        .catch(() => undefined);
      if (!table) continue;
      const documents = listFileDocuments(this.study, file);
      for (const document of documents) rowLines.set(document, 0);
      const [fittedRows] = alignRows(this.study.fit.corpus, file, table);
      fittedRows.forEach((fittedRow, row) => {
        if (fittedRow >= 0) rowLines.set(documents[fittedRow], table.rows[row].line);
      });
    }
    this.rowLinesCacheKey = cacheKey;
    return rowLines;
  }
}

/** How the workspace differs from what was fitted. */
export interface WorkspaceChanges {
  addedCount: number;
  changedCount: number;
  removedCount: number;
  renamedCount: number;
  haveSettingsChanged: boolean;
  /** The current path of the directory or table that was fitted. */
  target: string;
  /** Whether the `SourceDiff` has changed since the previous detection. */
  hasDiffChanged: boolean;
  /** The overrides chosen in the editor that a refit would still apply on top of `topic-lens.json`. */
  retainedOverrides: Options;
}
