/** Selects the documents that match a `DocumentFilter`. */
import { createLiteralPattern, normalizeName } from '../../common/name-matching';
import type { TopicId } from '../../common/topics';
import type { CodeRule, Condition } from '../../config/options-schema';
import { getDocumentTitle, getSourceFile } from '../../corpus/corpus';
import { createConditionsPredicate } from '../../corpus/recoding/conditions';
import type { LoadedStudy } from '../loaded-study';
import { createCategoryPredicate } from './categories';

type DocumentPredicate = (document: number) => boolean;

/** One predicate for each word of `query`. A word matches as in a code, or literally in the text, title or path. */
async function createWordPredicates(study: LoadedStudy, query: string): Promise<DocumentPredicate[]> {
  const { corpus } = study.fit;
  const { file, partNumber } = corpus.registry;
  const rowTextsByFile: (string | undefined)[][] = [];
  for (const [index, { kind }] of corpus.files.entries())
    if (kind === 'table') rowTextsByFile[index] = await study.sources.fullTexts.getRowTexts(index);
  return normalizeName(query)
    .split(' ')
    .map((word) => {
      // In a script with spaces, a match must start at a word boundary, so that "art" does not match "start".
      const { source } = createLiteralPattern(word, '');
      const { documentMask } = study.fit.wordFinder.find(word);
      const pattern = new RegExp(/^\w/.test(word) ? `\\b${source}` : source, 'i');
      return (d) =>
        documentMask[d] === 1 ||
        pattern.test(rowTextsByFile[file[d]]?.[partNumber[d] - 1] ?? getDocumentTitle(corpus, d)) ||
        (!rowTextsByFile[file[d]] && pattern.test(getSourceFile(corpus, d).path));
    });
}

/** @param widenWordPredicate extends a word's predicate to a whole file, to match words in different passages */
export async function applyDocumentFilter(
  study: LoadedStudy,
  filter: DocumentFilter,
  widenWordPredicate = (predicate: DocumentPredicate): DocumentPredicate => predicate,
): Promise<Uint32Array> {
  const { text, topic, part, code, rule, where = [], corrected, among } = filter;
  const { definitions, groupedTopics } = study;
  const ruleMask = rule && definitions.evaluateRule(rule).documentMask;
  const allowedDocuments = among && new Set(among);
  const predicates: (DocumentPredicate | false | undefined)[] = [
    (study.sources.diff.moved.size > 0 || study.sources.diff.rowLines.size > 0) &&
      ((d) => study.sources.hasDocument(d)),
    topic !== undefined && createCategoryPredicate(study, { topic, part }),
    code !== undefined && createCategoryPredicate(study, { code }),
    ruleMask && ((d) => ruleMask[d] === 1),
    allowedDocuments && ((d) => allowedDocuments.has(d)),
    corrected && ((d) => groupedTopics.corrected.correctedTopics.has(d)),
    where.length > 0 && createConditionsPredicate(where, definitions.getCorpus().covariates),
    ...(text?.trim() ? (await createWordPredicates(study, text)).map(widenWordPredicate) : []),
  ];
  return predicates.reduce(
    (documents: Uint32Array, predicate) => (predicate ? documents.filter(predicate) : documents),
    definitions.getAnsweredDocuments(),
  );
}

/** A document must satisfy every field that is set. The editor persists these fields as part of a `Route`. */
export interface DocumentFilter {
  text?: string;
  /** A topic that the document is assigned to, or `NO_TOPIC`. */
  topic?: TopicId;
  /** The index of a subtopic of `topic`. */
  part?: number;
  /** The name of a saved code. An unsaved one is passed as `rule`. */
  code?: string;
  rule?: CodeRule;
  where?: Condition[];
  corrected?: boolean;
  /** The indices of the documents to choose from. */
  among?: number[];
}
