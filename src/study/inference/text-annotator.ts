/** Computes the code lenses, word highlights and hovers of a text that is being shown in the editor. */
import { argmax, createLazyGetter, range, sum } from '../../common/collections';
import { NO_TOPIC, type TopicId, type TopicProportion } from '../../common/topics';
import { computeLineStarts } from '../../corpus/formats/cell-ranges';
import type { TermOccurrence } from '../../corpus/vectorization/lexicon';
import { computeTopicsGivenTerm } from '../../metrics/topic-matrices';
import type { BagOfWords } from '../../stats/document-term-matrix';
import { extractKeywords } from '../keywords';
import type { LoadedStudy } from '../loaded-study';
import type { Evidence } from './infer';

/** A range of the text that has one mixture. It extends from `line` to the line of the next segment. */
export interface TextSegment {
  line: number;
  tokenCount: number;
  /** One proportion for each column of the grouped topics. */
  mixture: Float32Array;
  evidence: Evidence;
  isInferredFromWords?: boolean;
  /** The fitted document that the segment corresponds to, even if it has been edited since. */
  document?: number;
}

export interface TextAnalysis {
  /** The whole file as one segment. Absent for a table. */
  fileSegment?: TextSegment;
  /** The sections or rows that get lenses. */
  getSegments(fromLine: number, toLine: number): Promise<TextSegment[]>;
  scope: 'section' | 'row';
  /** The documents of the file in the fitted corpus, if it is a fitted prose file. */
  fittedDocuments?: number[];
  /** The text with markup masked. In a table, every cell outside the text columns is masked too. */
  getProse(): Promise<string>;
}

/** The number of leading characters of a file that are used to search for related documents. */
const MAX_QUERY_TEXT_LENGTH = 20_000;
const MAX_FILE_LENS_TOPICS = 3;
const MIN_LENS_PROPORTION = 0.1;
const MAX_HOVER_TOPICS = 4;
const MIN_HOVER_PROPORTION = 0.03;

export class TextAnnotator {
  /** The start offset of each line. Index 0 is line 1. */
  private readonly getLineStarts = createLazyGetter(async () => computeLineStarts(await this.analysis.getProse()));

  constructor(
    private readonly study: LoadedStudy,
    readonly analysis: TextAnalysis,
  ) {}

  async getLenses(fromLine: number, toLine: number): Promise<Lens[]> {
    const { fileSegment, scope, fittedDocuments } = this.analysis;
    const { groupedTopics } = this.study;
    const getAssignmentFields = (document: number): Partial<Lens> => {
      const isCorrected = groupedTopics.corrected.correctedTopics.has(document);
      const isUnassigned = groupedTopics.getAssignment().primary[document] === NO_TOPIC;
      const correctedMixture =
        isCorrected && !isUnassigned
          ? [{ topic: groupedTopics.getTopicId(groupedTopics.getAssignment().primary[document]), proportion: 1 }]
          : [];
      return {
        document,
        ...((isCorrected || isUnassigned) && { isCorrected, isUnassigned, mixture: correctedMixture }),
      };
    };
    const createLens = (
      { line, mixture, evidence, isInferredFromWords, document }: TextSegment,
      lensScope: Lens['scope'],
    ): Lens => ({
      line,
      scope: lensScope,
      evidence,
      isInferredFromWords,
      isDominantTopicHidden: (evidence !== 'none' && !groupedTopics.isVisible(argmax(mixture))) || undefined,
      mixture:
        evidence === 'none'
          ? []
          : groupedTopics
              .getTopProportions(mixture, lensScope === 'file' ? MAX_FILE_LENS_TOPICS : 1, MIN_LENS_PROPORTION)
              .filter(
                ({ proportion }) => proportion >= MIN_LENS_PROPORTION || groupedTopics.isVisible(argmax(mixture)),
              ),
      ...(evidence === 'stored' && document !== undefined && getAssignmentFields(document)),
    });
    const segments = (await this.analysis.getSegments(fromLine, toLine)).filter(
      ({ evidence, line }) => evidence !== 'none' && line > (fileSegment?.line ?? 0),
    );
    const addSubtopics = (lens: Lens): Lens => ({
      ...lens,
      mixture: lens.mixture.map((entry) => ({
        ...entry,
        subtopic: groupedTopics.getDocumentSubtopic(groupedTopics.getColumn(entry.topic), lens.document ?? -1),
      })),
    });
    const keywords = fittedDocuments && extractKeywords(this.study, fittedDocuments);
    return [
      ...(fileSegment ? [{ ...createLens(fileSegment, 'file'), keywords }] : []),
      ...segments.map((segment) => createLens(segment, scope)),
    ].map(addSubtopics);
  }

  /** Each vocabulary word in the lines, with its most probable topic given its segment, unless that topic is hidden. */
  async getWordMarks(fromLine: number, toLine: number): Promise<WordMark[]> {
    return (await this.findWords(fromLine, toLine)).flatMap(([{ start, end }, posterior]) => {
      const [dominant] = this.study.groupedTopics.getTopProportions(posterior, 1);
      return dominant && dominant.proportion >= Math.max(...posterior) ? [{ start, end, topic: dominant.topic }] : [];
    });
  }

  async getHover(line: number, offset: number): Promise<WordHover | undefined> {
    const match = (await this.findWords(line, line)).find(([{ start, end }]) => start <= offset && offset < end);
    if (!match) return undefined;
    const [{ start, end, term }, posterior] = match;
    return {
      start,
      end,
      word: this.study.fit.corpus.terms[term],
      proportions: this.study.groupedTopics.getTopProportions(posterior, MAX_HOVER_TOPICS, MIN_HOVER_PROPORTION),
    };
  }

  /** The term counts of the start of a prose file, or of `line` of a table. */
  async getBagOfWords(line: number): Promise<BagOfWords> {
    const prose = await this.analysis.getProse();
    const lineStarts = await this.getLineStarts();
    const text = this.analysis.fileSegment
      ? prose.slice(0, MAX_QUERY_TEXT_LENGTH)
      : prose.slice(lineStarts[line - 1], lineStarts.at(line));
    return this.study.fit.lexicon.toBagOfWords(text);
  }

  /** Each term occurrence in the lines, with the posterior over topics given the term and its segment's mixture. */
  private async findWords(fromLine: number, toLine: number): Promise<[TermOccurrence, Float64Array][]> {
    const { groupedTopics } = this.study;
    const { lexicon } = this.study.fit;
    const { fileSegment } = this.analysis;
    const prose = await this.analysis.getProse();
    const lineStarts = await this.getLineStarts();
    const getLineStart = (line: number): number => lineStarts.at(Math.max(line, 1) - 1) ?? prose.length;
    const segments = await this.analysis.getSegments(fromLine, toLine);
    // One line of context on each side lets a phrase that spans a line break be matched.
    const sliceStart = getLineStart(fromLine - 1);
    const words = lexicon.findTermOccurrences(
      prose.slice(sliceStart, getLineStart(toLine + 2)),
      lexicon.analyzer.resolveLanguages(prose, lexicon.languages),
    );
    return words.flatMap((word): [TermOccurrence, Float64Array][] => {
      const start = sliceStart + word.start;
      const end = sliceStart + word.end;
      const segment = segments.findLast(({ line }) => getLineStart(line) <= start) ?? fileSegment;
      const isInRange = end > getLineStart(fromLine) && start < getLineStart(toLine + 1);
      return segment && isInRange
        ? [[{ term: word.term, start, end }, computeTopicsGivenTerm(groupedTopics.topics, word.term, segment.mixture)]]
        : [];
    });
  }
}

/** The registry indices of the documents of the fitted file `file`. */
export function listFileDocuments({ fit }: LoadedStudy, file: number): number[] {
  const firstDocument = fit.corpus.registry.file.indexOf(file);
  return range(fit.corpus.registry.file.lastIndexOf(file) + 1 - firstDocument).map((offset) => firstDocument + offset);
}

/** The stored mixture of `document` as an array of one segment, or an empty array if it has no mixture. */
export function getStoredSegment({ groupedTopics, fit }: LoadedStudy, document: number): TextSegment[] {
  const mixture =
    groupedTopics.getItems().getDocumentMixture(document) ??
    (groupedTopics.corrected.correctedTopics.has(document) && Float32Array.from(groupedTopics.getPrevalences()));
  return mixture
    ? [
        {
          document,
          line: fit.corpus.registry.line[document],
          tokenCount: groupedTopics.getItems().countTokens(document),
          mixture,
          evidence: 'stored',
        },
      ]
    : [];
}

export function sumSegmentTokens(segments: TextSegment[]): number {
  return sum(segments.map(({ tokenCount }) => tokenCount));
}

export interface Lens {
  line: number;
  scope: 'file' | 'section' | 'row';
  evidence: Evidence;
  /** Whether the model was fitted with embeddings, but the mixture was inferred without the encoder. */
  isInferredFromWords?: boolean;
  /** Whether the dominant topic is hidden, and therefore absent from `mixture`. */
  isDominantTopicHidden?: boolean;
  /** Whether the user has assigned the document to a topic, or to none. */
  isCorrected?: boolean;
  /** Whether the document is counted under no topic. */
  isUnassigned?: boolean;
  /** The fitted document, whose topic the user can correct. */
  document?: number;
  /** The most distinctive terms of a fitted file. */
  keywords?: string[];
  mixture: TopicProportion[];
}

export interface WordMark {
  start: number;
  end: number;
  topic: TopicId;
}

export interface WordHover extends Omit<WordMark, 'topic'> {
  word: string;
  proportions: TopicProportion[];
}
