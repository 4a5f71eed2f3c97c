/**
 * A workspace's models in the extension's storage. All windows on the workspace share the store, so each item is a
 * separate file that is replaced atomically: `ID.topics`, its metadata, annotations and topic profiles, and `current`.
 * Eviction retains a model's three JSON files, because a later fit of the same documents inherits its topic names.
 */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { withFileLock } from '../io/file-lock';
import { readJson } from '../io/read-json';
import { saveFile } from '../io/save-file';
import { writeAtomically } from '../io/write-atomically';
import type { TopicProfile } from '../metrics/similarity';
import type { Annotations } from './annotation-types';
import { readAnnotationsFile } from './annotations-file';
import { metadataCodec } from './mapping/model-store';
import type { ModelMetadata } from './model-metadata';
import { readRecordFile, type InvalidFileListener } from './record-file';
import { metadataRecordSchema, profilesRecordSchema, type MetadataRecord } from './records/model-store';

/** The number of models to retain, including the current one. */
const MAX_STORED_MODELS = 5;
/** An orphaned file that is older than this was left by an interrupted save. */
const STALE_FILE_AGE_MS = 3_600_000;

type FileSuffix = 'topics' | 'card.json' | 'labels.json' | 'profiles.json';

export class ModelStore {
  constructor(
    readonly directory: string,
    private readonly onInvalidFile: InvalidFileListener,
  ) {}

  /**
   * Returns the store for a workspace. VS Code's workspace storage is not used, because it differs between windows on
   * one directory.
   *
   * @param workspaceRoot the workspace's first root directory
   */
  static forWorkspace(storageDirectory: string, workspaceRoot: string, onInvalidFile: InvalidFileListener): ModelStore {
    const name = createHash('sha256').update(workspaceRoot).digest('hex').slice(0, 16);
    return new ModelStore(join(storageDirectory, 'workspaces', name), onInvalidFile);
  }

  getFilePath(id: string, suffix: FileSuffix = 'topics'): string {
    return join(this.directory, `${id}.${suffix}`);
  }

  /** Runs `update` under the lock that every edit of the store's annotations, and every save of a fit, holds. */
  withLock<T>(update: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withFileLock(join(this.directory, 'current'), update, signal);
  }

  async createDirectory(workspaceRoot: string): Promise<void> {
    await mkdir(this.directory, { recursive: true });
    await writeAtomically(join(this.directory, 'root.json'), JSON.stringify(workspaceRoot));
  }

  /**
   * Returns the stores whose workspace root no longer exists. One may belong to this workspace, before it was moved.
   */
  async findOrphanedStores(): Promise<ModelStore[]> {
    const stores = (await readdir(dirname(this.directory))).map(
      (name) => new ModelStore(join(dirname(this.directory), name), this.onInvalidFile),
    );
    const workspaceRoots = await Promise.all(
      stores.map(({ directory }) => readJson<string>(join(directory, 'root.json'))),
    );
    return stores.filter((_, i) => workspaceRoots[i] !== undefined && !existsSync(workspaceRoots[i]));
  }

  /** Returns the metadata of every fit, including evicted ones, newest first. */
  async listFitHistory(): Promise<ModelMetadata[]> {
    const names = (await readdir(this.directory).catch(() => [])).filter((name) => name.endsWith('.card.json'));
    const history: ModelMetadata[] = [];
    for (const name of names) {
      const metadata = await this.readMetadata(join(this.directory, name));
      if (metadata) history.push(metadata);
    }
    return history.sort((a, b) => b.readAt - a.readAt);
  }

  /** Returns the metadata of the fits whose model files exist, newest first. */
  async listStoredModels(): Promise<ModelMetadata[]> {
    return (await this.listFitHistory()).filter(({ id }) => existsSync(this.getFilePath(id)));
  }

  async readCurrentMetadata(): Promise<ModelMetadata | undefined> {
    const id = await readFile(join(this.directory, 'current'), 'utf8').catch(() => undefined);
    return id === undefined ? undefined : this.readMetadata(this.getFilePath(id, 'card.json'));
  }

  private readMetadata(path: string): Promise<ModelMetadata | undefined> {
    const decodeRecord = (json: unknown): ModelMetadata | undefined =>
      metadataRecordSchema.safeParse(json).success ? metadataCodec.decode(json as MetadataRecord) : undefined;
    return readRecordFile(path, decodeRecord, this.onInvalidFile);
  }

  writeMetadata(metadata: ModelMetadata): Promise<void> {
    return saveFile(this.getFilePath(metadata.id, 'card.json'), JSON.stringify(metadataCodec.encode(metadata)));
  }

  readAnnotations(id: string): Promise<Annotations | undefined> {
    return readAnnotationsFile(this.getFilePath(id, 'labels.json'), this.onInvalidFile);
  }

  readProfiles(id: string): Promise<TopicProfile[] | undefined> {
    const decodeRecord = (json: unknown): TopicProfile[] | undefined => profilesRecordSchema.safeParse(json).data;
    return readRecordFile(this.getFilePath(id, 'profiles.json'), decodeRecord, this.onInvalidFile);
  }

  async setCurrentModel(id: string): Promise<void> {
    await writeAtomically(join(this.directory, 'current'), id);
  }

  /**
   * Evicts all but the newest `MAX_STORED_MODELS` models, and deletes the stale files of interrupted saves.
   *
   * @param isPinned whether a model must be retained regardless of its age
   */
  async evictOldModels(currentId: string, isPinned: (id: string) => Promise<boolean>): Promise<void> {
    const models = await this.listStoredModels();
    // Each open-ended question of the current table is a separate study, whose latest model is retained.
    const { target } = models.find(({ id }) => id === currentId) ?? {};
    const getQuestionKey = (metadata: ModelMetadata): string | undefined =>
      (metadata.target === target && metadata.corpusSignature?.textColumns.join('\n')) || undefined;
    const isLatestForQuestion = (metadata: ModelMetadata): boolean => {
      const questionKey = getQuestionKey(metadata);
      return questionKey !== undefined && models.find((other) => getQuestionKey(other) === questionKey) === metadata;
    };
    const evictedIds: string[] = [];
    for (const metadata of models.filter(({ id }) => id !== currentId).slice(MAX_STORED_MODELS - 1))
      if (!isLatestForQuestion(metadata) && !(await isPinned(metadata.id))) evictedIds.push(metadata.id);
    for (const fileName of await readdir(this.directory)) {
      const isEvicted =
        /\.(?:topics|map|calibration\.json)$/.test(fileName) && evictedIds.some((id) => fileName.startsWith(id));
      if (isEvicted || (await this.isStaleOrphan(fileName)))
        await rm(join(this.directory, fileName), { force: true }).catch(() => {});
    }
  }

  /** Whether the file is a temporary file, or a model with no metadata, and is older than `STALE_FILE_AGE_MS`. */
  private async isStaleOrphan(fileName: string): Promise<boolean> {
    const [id] = fileName.split('.');
    const isOrphan =
      fileName.endsWith('.tmp') || (fileName.endsWith('.topics') && !existsSync(this.getFilePath(id, 'card.json')));
    if (!isOrphan) return false;
    const stats = await stat(join(this.directory, fileName)).catch(() => undefined);
    return Date.now() - (stats?.mtimeMs ?? 0) > STALE_FILE_AGE_MS;
  }
}
