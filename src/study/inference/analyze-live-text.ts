/** Tokenizes an editor's text by the rules of the fit, and infers the mixtures of the parts that were not fitted. */
import { createLazyGetter, range, sum } from '../../common/collections';
import { getDocumentTitle } from '../../corpus/corpus';
import { readFileOrSkip } from '../../corpus/discovery/discovered-file';
import { locateTextCells } from '../../corpus/formats/cell-ranges';
import { getFileFormat, readProse, readTable } from '../../corpus/formats/format-registry';
import type { Prose } from '../../corpus/formats/types';
import { createTitle } from '../../corpus/vectorization/scanner';
import { inferMixtures } from '../../models/families';
import { KernelRuntime } from '../../parallel/kernel-runtime';
import { applyCovariateDesign } from '../../stats/covariate-design';
import { buildMatrixFromBags, type BagOfWords } from '../../stats/document-term-matrix';
import { createNonResponseMatcher } from '../../tokenization/non-answers';
import { hasSameCounts } from '../fitted-model';
import type { LoadedStudy } from '../loaded-study';
import { averageMixtures } from '../sample/items';
import { alignRows } from '../sources/align-rows';
import { classifyEvidence } from './infer';
import {
  getStoredSegment,
  listFileDocuments,
  sumSegmentTokens,
  type TextAnalysis,
  type TextSegment,
} from './text-annotator';

export interface LiveText {
  path: string;
  text: string;
  /** The index of the fitted file that the text belongs to, if any. */
  file?: number;
  /** Whether the text equals that of the file when it was fitted. */
  isUnchanged: boolean;
}

/** A file with fewer tokens is not divided into sections. */
const MIN_SECTIONED_FILE_TOKENS = 150;
/** A section with fewer tokens gets no lens. */
const MIN_SECTION_TOKENS = 15;

/** One shared single-threaded runtime: an editor's text is too short to gain from threads, and queries run serially. */
const getRuntime = createLazyGetter(() => new KernelRuntime(1));

/** @param covariateDocument the fitted document whose covariate values apply to all of `texts` */
async function inferSegments(
  study: LoadedStudy,
  texts: { line: number; bag: BagOfWords; text?: string }[],
  covariateDocument?: number,
): Promise<TextSegment[]> {
  if (texts.length === 0) return [];
  const { fit, groupedTopics } = study;
  const covariates =
    covariateDocument === undefined
      ? {}
      : applyCovariateDesign(
          fit,
          study.fit.getFitCovariates(),
          texts.map(() => covariateDocument),
        );
  const { embeddingIndex } = study;
  const rawTexts = texts.flatMap(({ text }) => text ?? []);
  const encoder =
    embeddingIndex?.isUsedForInference && rawTexts.length === texts.length
      ? await embeddingIndex.resolveEncoder()
      : undefined;
  const clusters = encoder && embeddingIndex?.assignClusters(await embeddingIndex.embedTexts(encoder, rawTexts));
  const mixtures = groupedTopics.mergeMixtures(
    await inferMixtures(
      getRuntime(),
      fit.model,
      {
        counts: buildMatrixFromBags(
          texts.map(({ bag }) => bag),
          fit.corpus.terms.length,
        ),
        ...covariates,
      },
      clusters,
    ),
  );
  const { topicCount } = groupedTopics.topics;
  return texts.map(({ line, bag, text }, i) => {
    const tokenCount = sum(bag.map(([, count]) => count));
    return {
      line,
      tokenCount,
      mixture: mixtures.subarray(i * topicCount, (i + 1) * topicCount),
      evidence: classifyEvidence(tokenCount, encoder && text),
      isInferredFromWords: embeddingIndex?.isUsedForInference && !encoder,
    };
  });
}

function mergeSegments(segments: TextSegment[], line: number): TextSegment {
  if (segments.length === 1) return { ...segments[0], line };
  const tokenCount = sumSegmentTokens(segments);
  return {
    line,
    tokenCount,
    mixture: tokenCount > 0 ? averageMixtures(segments) : segments[0].mixture,
    evidence: segments[0].evidence === 'stored' ? 'stored' : classifyEvidence(tokenCount),
  };
}

/** For a file without headings: merges each run of consecutive `passages` that have the same dominant topic. */
function mergeByDominantTopic({ groupedTopics }: LoadedStudy, passages: TextSegment[]): TextSegment[] {
  const runs: TextSegment[][] = [];
  const getDominantTopic = ({ mixture }: TextSegment): number | undefined =>
    groupedTopics.getTopProportions(mixture, 1).at(0)?.topic;
  passages.forEach((passage, i) => {
    if (
      i === 0 ||
      (getDominantTopic(passage) !== getDominantTopic(passages[i - 1]) && passage.line > passages[i - 1].line)
    )
      runs.push([]);
    runs[runs.length - 1].push(passage);
  });
  return runs.map((run) => mergeSegments(run, run[0].line));
}

async function analyzeProse(
  study: LoadedStudy,
  prose: Prose,
  { file, isUnchanged }: Pick<LiveText, 'file' | 'isUnchanged'>,
): Promise<TextAnalysis> {
  const countTerms = study.fit.lexicon.createTermCounter(prose);
  const documents = file === undefined ? [] : listFileDocuments(study, file);
  const storedSegments = isUnchanged ? documents.flatMap((document) => getStoredSegment(study, document)) : [];
  const countPassageTerms = (): Parameters<typeof inferSegments>[1] =>
    countTerms(study.fit.options.split ?? 'auto').map((passage, _, allPassages) => ({
      ...passage,
      text: allPassages.length === 1 ? prose.text : undefined,
    }));
  const passages =
    storedSegments.length > 0 ? storedSegments : await inferSegments(study, countPassageTerms(), documents.at(0));
  const fileSegment = mergeSegments(passages, 1);

  const sections = fileSegment.tokenCount < MIN_SECTIONED_FILE_TOKENS ? [] : countTerms('section');
  const inferSectionSegments = async (): Promise<TextSegment[]> => {
    if (sections.length < 2) return passages.length > 1 ? mergeByDominantTopic(study, passages) : [];
    const inferred = await inferSegments(study, sections, documents.at(0));
    // A section that consists of whole passages takes their mean mixture, so that stored mixtures are used if possible.
    const segments = inferred.map((section, i) => {
      const containedPassages = passages.filter(
        ({ line }) => line >= section.line && line < (sections.at(i + 1)?.line ?? Infinity),
      );
      return containedPassages.length > 0 && sumSegmentTokens(containedPassages) === section.tokenCount
        ? mergeSegments(containedPassages, section.line)
        : section;
    });
    return segments.filter(({ tokenCount }) => tokenCount >= MIN_SECTION_TOKENS);
  };
  const sectionSegments = await inferSectionSegments();
  return {
    fileSegment,
    fittedDocuments: documents.length > 0 ? documents : undefined,
    scope: 'section',
    getProse: async () => prose.text,
    getSegments: () => Promise.resolve(sectionSegments),
  };
}

/** Only the rows of a requested line range are processed, and only the new or edited ones among them are inferred. */
async function analyzeTable(
  study: LoadedStudy,
  { path, text, isUnchanged }: LiveText,
  file: number,
): Promise<TextAnalysis> {
  const { lexicon, corpus } = study.fit;
  const documents = listFileDocuments(study, file);
  const sliceByLines = <Row>(rows: Row[], getLine: (row: Row) => number, fromLine: number, toLine: number): Row[] =>
    rows.slice(
      Math.max(
        rows.findLastIndex((row) => getLine(row) <= fromLine),
        0,
      ),
      rows.findLastIndex((row) => getLine(row) <= toLine) + 1,
    );
  const parseTable = createLazyGetter(() => readTable(path, text));
  const getProse = createLazyGetter(
    async () => locateTextCells(await parseTable(), corpus.files[file].textColumns ?? []).prose,
  );
  if (isUnchanged) {
    const getSegments: TextAnalysis['getSegments'] = (fromLine, toLine) =>
      Promise.resolve(
        sliceByLines(documents, (d) => corpus.registry.line[d], fromLine, toLine).flatMap((d) =>
          getStoredSegment(study, d),
        ),
      );
    return { scope: 'row', getProse, getSegments };
  }

  const table = await parseTable();
  const isNonResponse = createNonResponseMatcher(study.fit.options.nonResponses);
  const [fittedRows, texts] = alignRows(corpus, file, table);
  const getSegments: TextAnalysis['getSegments'] = async (fromLine, toLine) => {
    const segments: TextSegment[] = [];
    for (const row of sliceByLines(range(texts.length), (index) => table.rows[index].line, fromLine, toLine)) {
      if (isNonResponse(texts[row])) continue;
      const { line } = table.rows[row];
      const bag = lexicon.toBagOfWords(texts[row]);
      const document = fittedRows[row] < 0 ? undefined : documents[fittedRows[row]];
      const isRowUnchanged =
        document !== undefined &&
        hasSameCounts(study.fit, document, bag) &&
        (bag.length > 0 || createTitle(texts[row]) === getDocumentTitle(corpus, document));
      const [segment] = isRowUnchanged
        ? getStoredSegment(study, document)
        : await inferSegments(study, [{ line, bag, text: texts[row] }], document);
      if (segment) segments.push({ ...segment, line, document });
    }
    return segments;
  };
  return { scope: 'row', getProse, getSegments };
}

/** Returns undefined unless the text is a fitted table, or prose in a text format. */
export async function analyzeLiveText(study: LoadedStudy, live: LiveText): Promise<TextAnalysis | undefined> {
  const { files } = study.fit.corpus;
  const kind = live.file === undefined ? undefined : files[live.file].kind;
  if (kind === 'table') return analyzeTable(study, live, live.file as number);
  const format = getFileFormat(live.path);
  const isProse = (kind ?? format?.kind) === 'prose';
  return isProse && !(format && 'parseBytes' in format)
    ? analyzeProse(study, await readProse(live.path, live.text), live)
    : undefined;
}

/** Infers the mixture of a new or edited file on disk. It equals the mixture that the file's lens shows. */
export async function inferFileMixture(
  study: LoadedStudy,
  path: string,
  absolutePath: string,
  file?: number,
): Promise<Float32Array | undefined> {
  return inferProseMixture(study, await readProse(path, readFileOrSkip(absolutePath), study.fit.options), file);
}

/** @param file the fitted file of which `prose` is an edited version, if any */
export async function inferProseMixture(
  study: LoadedStudy,
  prose: Prose,
  file?: number,
): Promise<Float32Array | undefined> {
  const { fileSegment } = await analyzeProse(study, prose, { file, isUnchanged: false });
  return fileSegment?.evidence === 'none' ? undefined : fileSegment?.mixture;
}
