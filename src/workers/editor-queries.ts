/** The queries that the extension makes about workspace files and the texts in its editors. */
import { statSync } from 'node:fs';
import { findNearestByEmbedding, findRelatedDocuments, searchDocuments } from '../analyses/search/query';
import type { RelatedDocument } from '../analyses/search/schema';
import { argmax, createLazyGetter } from '../common/collections';
import type { PassageRequest, TopicProportion } from '../common/topics';
import { getFileState } from '../corpus/discovery/discovered-file';
import { isTablePath } from '../corpus/formats/format-registry';
import type { TagPlan, TagRequest } from '../export/tagging/plan-tags';
import { computeTextFingerprint } from '../io/fingerprint';
import { resolveDocumentPath, toDocumentPath } from '../io/roots';
import type { GroupedTopics } from '../study/grouped-topics';
import { analyzeLiveText, inferFileMixture, type LiveText } from '../study/inference/analyze-live-text';
import { TextAnnotator, type Lens, type WordHover, type WordMark } from '../study/inference/text-annotator';
import type { LoadedStudy } from '../study/loaded-study';
import { ChangeDetector, type WorkspaceChanges } from '../study/sources/change-detection';
import { findPassage, type PassageLocation } from '../study/sources/find-passage';

export interface EditorText {
  /** Absent for a text that has never been saved. */
  absolutePath?: string;
  /** A file name, whose extension determines the format. */
  name: string;
  text: string;
  isDirty: boolean;
}

/** The caller identifies each text by a `key` of its choice. Lines are numbered from 1. */
export interface EditorQueries {
  setText(key: string, text: EditorText): Promise<void>;
  closeText(key: string): void;
  getLenses(key: string, fromLine: number, toLine: number): Promise<Lens[]>;
  getWordMarks(key: string, fromLine: number, toLine: number): Promise<WordMark[]>;
  getHover(key: string, line: number, offset: number): Promise<WordHover | undefined>;
  /** The documents most similar to a prose text, or to the row at `line` of a table. */
  findRelatedDocuments(key: string, line: number, count: number): Promise<RelatedDocument[]>;
  searchDocuments(words: string, count: number): Promise<RelatedDocument[]>;
  /** The fitted document of the row at `line` of a table, or all documents of a fitted prose file. */
  getDocumentsAtLine(key: string, line: number): Promise<number[]>;
  planTags(request: TagRequest): Promise<TagPlan>;
  /** The dominant topic of a file on disk. It is inferred if the file was edited or added after the fit. */
  getFileTopic(absolutePath: string): Promise<TopicProportion | undefined>;
  /** The absolute path of a document's file, if that is in the workspace. */
  locateDocument(document: number): string | undefined;
  locatePassage(request: PassageRequest): Promise<PassageLocation | undefined>;
  detectChanges(): Promise<WorkspaceChanges>;
}

interface TextEntry {
  live: LiveText;
  /** The topics that `annotator` was computed for. It is recomputed when they change. */
  groupedTopics?: GroupedTopics;
  annotator?: TextAnnotator;
}

/** @param readTimestamp when the fit started to read, in epoch milliseconds, if it ran on this machine */
export function createEditorQueries(study: LoadedStudy, readTimestamp?: number): EditorQueries {
  const { roots } = study.environment;
  const { files, registry } = study.fit.corpus;
  const changeDetector = new ChangeDetector(study, readTimestamp);
  const getFilesByPath = createLazyGetter(() => new Map(files.map(({ path }, file) => [path, file])));
  const texts = new Map<string, TextEntry>();

  const findFileIndex = (absolutePath: string): number | undefined => {
    const path = toDocumentPath(roots, absolutePath);
    return path === undefined
      ? undefined
      : ([...study.sources.diff.moved].find(([, currentPath]) => currentPath === path)?.[0] ??
          getFilesByPath().get(path));
  };
  /** The editor may decode a file differently from the fit, so a saved text is also compared by its byte hash. */
  const isUnchanged = async (file: number, { absolutePath = '', text, isDirty }: EditorText): Promise<boolean> => {
    if (computeTextFingerprint(text) === files[file].textHash) return true;
    const stats = isDirty ? undefined : statSync(absolutePath, { throwIfNoEntry: false });
    return (
      stats !== undefined &&
      (await changeDetector.getFileHash({ absolutePath, ...getFileState(stats) })) === files[file].byteHash
    );
  };
  const getAnnotator = async (key: string): Promise<TextAnnotator | undefined> => {
    const entry = texts.get(key);
    if (entry && entry.groupedTopics !== study.groupedTopics) {
      // A table that is being edited can be temporarily unparsable, and then has no lenses.
      const analysis = await analyzeLiveText(study, entry.live).catch(() => undefined);
      entry.groupedTopics = study.groupedTopics;
      entry.annotator = analysis && new TextAnnotator(study, analysis);
    }
    return entry?.annotator;
  };

  const locateDocument = (document: number): string | undefined =>
    document in registry.file ? resolveDocumentPath(roots, study.sources.getDocumentLink(document).path) : undefined;
  const getFileMixture = async (absolutePath: string): Promise<Float32Array | undefined> => {
    const file = findFileIndex(absolutePath);
    const path = toDocumentPath(roots, absolutePath) ?? '';
    const items = study.groupedTopics.getItems();
    if (study.sources.diff.added.has(path) || (file !== undefined && study.sources.diff.edited.has(file)))
      return isTablePath(path) ? undefined : inferFileMixture(study, path, absolutePath, file).catch(() => undefined);
    const item = file !== undefined && files[file].kind === 'prose' ? items.getItemsByFile().get(file) : undefined;
    return item === undefined ? undefined : items.getMixture(item);
  };

  return {
    async setText(key, editorText) {
      const { absolutePath, name, text } = editorText;
      const file = absolutePath === undefined ? undefined : findFileIndex(absolutePath);
      const path = absolutePath === undefined ? name : toDocumentPath(roots, absolutePath);
      if (path === undefined) return void texts.delete(key);
      texts.set(key, {
        live: { path, text, file, isUnchanged: file !== undefined && (await isUnchanged(file, editorText)) },
      });
    },
    closeText: (key) => void texts.delete(key),
    getLenses: async (key, ...lines) => (await getAnnotator(key))?.getLenses(...lines) ?? [],
    getWordMarks: async (key, ...lines) => (await getAnnotator(key))?.getWordMarks(...lines) ?? [],
    getHover: async (key, ...position) => (await getAnnotator(key))?.getHover(...position),
    async findRelatedDocuments(key, line, count) {
      const annotator = await getAnnotator(key);
      const analysis = annotator?.analysis;
      const segment = analysis?.fileSegment ?? (await analysis?.getSegments(line, line))?.at(-1);
      if (!annotator || !segment || segment.evidence === 'none') return [];
      const file = texts.get(key)?.live.file;
      const isSelf = (document: number): boolean =>
        registry.file[document] === file && (analysis?.fileSegment !== undefined || document === segment.document);
      // The model stores the embedding of a fitted text, so no encoder is needed.
      const { embeddingIndex } = study;
      const fittedDocument = segment.evidence === 'stored' ? embeddingIndex?.documents.find(isSelf) : undefined;
      const vector = fittedDocument === undefined ? undefined : embeddingIndex?.getDocumentVector(fittedDocument);
      return vector
        ? findNearestByEmbedding(study, vector, count, isSelf)
        : findRelatedDocuments(
            study,
            { mixture: segment.mixture, bag: await annotator.getBagOfWords(line) },
            count,
            isSelf,
          );
    },
    async getDocumentsAtLine(key, line) {
      const analysis = (await getAnnotator(key))?.analysis;
      if (analysis?.fileSegment) return analysis.fittedDocuments ?? [];
      const document = (await analysis?.getSegments(line, line))?.at(-1)?.document;
      return document === undefined ? [] : [document];
    },
    planTags: async (request) => (await import('../export/tagging/plan-tags')).planTags(study, request),
    searchDocuments: async (words, count) =>
      searchDocuments(study, words, count, await study.embeddingIndex?.resolveEncoder()),
    async getFileTopic(absolutePath) {
      const mixture = await getFileMixture(absolutePath);
      return mixture && study.groupedTopics.isVisible(argmax(mixture))
        ? study.groupedTopics.getTopProportions(mixture, 1).at(0)
        : undefined;
    },
    locateDocument,
    async locatePassage(request) {
      const absolutePath = locateDocument(request.document);
      return absolutePath === undefined ? undefined : findPassage(study, request, absolutePath);
    },
    detectChanges: () => changeDetector.detectChanges(),
  };
}
