/** Lists each prose file of a study with the topics and keywords of its current text. */
import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import { NO_TOPIC, type TopicProportion } from '../../common/topics';
import { getExclusionReason, isPassage } from '../../corpus/corpus';
import { readFileOrSkip } from '../../corpus/discovery/discovered-file';
import { describeExclusionReason, SkipFileError, type ExclusionReason } from '../../corpus/exclusion-reasons';
import { getFileFormat, readProse } from '../../corpus/formats/format-registry';
import { extractTitleAndDate } from '../../corpus/vectorization/scanner';
import { resolveDocumentPath } from '../../io/roots';
import { hasSameCounts } from '../../study/fitted-model';
import { inferProseMixture } from '../../study/inference/analyze-live-text';
import { extractKeywords, extractKeywordsFromBags } from '../../study/keywords';
import type { LoadedStudy } from '../../study/loaded-study';
import { ChangeDetector } from '../../study/sources/change-detection';
import type { SourceDiff } from '../../study/sources/source-tracker';

/** Minimum proportion at which a file that was split into passages, or edited, is also listed under its second topic. */
const MIN_SECOND_FILE_TOPIC_PROPORTION = 0.2;
/** Files that are excluded for these reasons are not among the user's documents. */
const NON_DOCUMENT_REASONS: (ExclusionReason | undefined)[] = [
  'hidden',
  'ignored',
  'excluded',
  'dependency',
  'link',
  'licence',
  'aboutCorpus',
  'besideTable',
  'ownOutput',
];

/** The text of each file that has unsaved edits, by absolute path. */
export type UnsavedTexts = Record<string, string>;

export interface FileTopics {
  path: string;
  /** Undefined if the file cannot be found in the workspace. */
  absolutePath?: string;
  /** The path at the time of the fit, unless the file was added since. */
  fittedPath?: string;
  title?: string;
  /** The fitted document, if the file is one document and its topics are the fitted ones. */
  document?: number;
  topics: TopicProportion[];
  keywords: string[];
  /** Why the model does not cover the file. */
  exclusionReason?: string;
}

type FileAnalysis = Omit<FileTopics, 'path' | 'absolutePath' | 'fittedPath'>;

/** Leaves the study's own diff as it was, because its owner updates its views only when it detects a change itself. */
async function detectSourceDiff(study: LoadedStudy): Promise<SourceDiff> {
  const previousDiff = study.sources.diff;
  await new ChangeDetector(study).detectChanges();
  const { diff } = study.sources;
  study.sources.updateDiff(previousDiff);
  return diff;
}

function getFittedAnalysis(study: LoadedStudy, file: number, firstDocument: number): FileAnalysis {
  const { groupedTopics } = study;
  const { corpus } = study.fit;
  const { title } = corpus.files[file];
  const items = groupedTopics.getItems();
  const item = items.getItemsByFile().get(file);
  if (item === undefined) {
    const reason = getExclusionReason(corpus.registry, firstDocument);
    return { title, topics: [], keywords: [], exclusionReason: reason && describeExclusionReason(reason) };
  }
  const document = items.firstDocuments[item];
  const mixture = items.getMixture(item);
  const keywords = extractKeywords(study, items.getDocuments(item));
  if (isPassage(corpus, document))
    return { title, keywords, topics: groupedTopics.getTopProportions(mixture, 2, MIN_SECOND_FILE_TOPIC_PROPORTION) };
  const { primary, secondary } = groupedTopics.getAssignment();
  const topics = [primary[document], secondary[document]]
    .filter((column) => column !== NO_TOPIC && groupedTopics.isVisible(column))
    .map((column) => ({ topic: groupedTopics.getTopicId(column), proportion: mixture[column] }));
  return { title, document, topics, keywords };
}

/** @param fitted absent for a file that was added after the fit */
async function analyzeCurrentText(
  study: LoadedStudy,
  path: string,
  input: Buffer | string,
  fitted?: { file: number; documents: number[]; analysis: FileAnalysis },
): Promise<FileAnalysis> {
  const { fit, groupedTopics } = study;
  const prose = await readProse(path, input, fit.options);
  const { title } = extractTitleAndDate(prose);
  const countTerms = fit.lexicon.createTermCounter(prose);
  const bags = countTerms(fit.options.split ?? 'auto').map(({ bag }) => bag);
  // An edit that changes no term, as tagging itself is, must not change the topics.
  if (
    fitted?.documents.length === bags.length &&
    fitted.documents.every((document, index) => hasSameCounts(fit, document, bags[index]))
  )
    return { ...fitted.analysis, title };
  const keywords = extractKeywordsFromBags(study, bags);
  const document = fitted?.analysis.document;
  if (fitted && document !== undefined && groupedTopics.corrected.correctedTopics.has(document))
    return { ...fitted.analysis, title, keywords };
  const mixture = await inferProseMixture(study, prose, fitted?.file);
  const topics = mixture ? groupedTopics.getTopProportions(mixture, 2, MIN_SECOND_FILE_TOPIC_PROPORTION) : [];
  return { title, topics, keywords };
}

/** Includes the files that were renamed, edited or added after the fit, and those that the model does not cover. */
export async function listFileTopics(study: LoadedStudy, unsavedTexts: UnsavedTexts = {}): Promise<FileTopics[]> {
  if (study.fit.isTabular()) return [];
  const { files, registry } = study.fit.corpus;
  const { moved, edited, added } = await detectSourceDiff(study);
  const documentsByFile = new Map<number, number[]>();
  registry.file.forEach((file, document) => memoize(documentsByFile, file, () => []).push(document));
  const analyzeFile = async (path: string, file?: number): Promise<FileTopics> => {
    const absolutePath = resolveDocumentPath(study.environment.roots, path);
    const documents = documentsByFile.get(file ?? -1) ?? [];
    const fitted =
      file === undefined ? undefined : { file, documents, analysis: getFittedAnalysis(study, file, documents[0]) };
    const location = { path, absolutePath, fittedPath: fitted && files[fitted.file].path };
    const unsavedText = absolutePath && unsavedTexts[absolutePath];
    if (fitted && unsavedText === undefined && !edited.has(fitted.file)) return { ...location, ...fitted.analysis };
    try {
      const input = unsavedText ?? readFileOrSkip(absolutePath ?? '');
      return { ...location, ...(await analyzeCurrentText(study, path, input, fitted)) };
    } catch (error) {
      const exclusionReason = error instanceof SkipFileError ? error.message : t('could not be opened');
      return { ...location, topics: [], keywords: [], exclusionReason };
    }
  };
  const results: FileTopics[] = [];
  for (const [file, [firstDocument]] of documentsByFile) {
    const path = moved.has(file) ? moved.get(file) : files[file].path;
    if (path === undefined || added.has(path) || getFileFormat(path)?.kind !== 'prose') continue;
    if (!NON_DOCUMENT_REASONS.includes(getExclusionReason(registry, firstDocument)))
      results.push(await analyzeFile(path, file));
  }
  for (const path of added) if (getFileFormat(path)?.kind === 'prose') results.push(await analyzeFile(path));
  return results;
}
