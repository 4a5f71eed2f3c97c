/** The library's `Study`: the methods of the analyses, and those that edit a study or write files. */
import { t } from '@vscode/l10n';
import { resolveFilter, type AnswersRequest } from '../analyses/flags';
import { bindMethods, type AnalysisMethods } from '../analyses/registry';
import { toTopicId, toZeroBasedIndex } from '../analyses/topic-numbers';
import { createLazyGetter } from '../common/collections';
import type { Run, Saving } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { TopicId } from '../common/topics';
import { findOptionsError } from '../config/config-file';
import type { Defined, Options } from '../config/options-schema';
import { getDocumentId } from '../corpus/corpus';
import { exportAnswers } from '../export/answers';
import { exportTables, type ExportRequest } from '../export/export-tables';
import { writeTopicIndex } from '../export/tagging/topic-index';
import { resolveSource, type GivenDocument, type Input } from '../io/roots';
import { createJobControl } from '../parallel/job-control';
import type { ReportRequest } from '../report/compose';
import type { FiguresRequest } from '../report/write';
import { annotateStudy } from '../study/annotations/apply-change';
import type { AnnotationChange, Relabelling } from '../study/annotations/changes';
import { fitSubtopics } from '../study/fitting/subtopics';
import { inferDocuments, type Inference } from '../study/inference/infer';
import { LoadedStudy } from '../study/loaded-study';
import { saveStudy } from './save-study';

/** Assigns a document to a topic, or to none. Without `topic`, it removes an earlier correction. */
export interface Correcting {
  kind: 'correct';
  id: string;
  topic?: number | 'none';
}

/** Applies an unplaced correction to the document `id`, or discards it. `Study.unplaced` lists the keys. */
export type Placing = { kind: 'place'; key: string; id: string } | { kind: 'discard'; key: string };

/** A model with its documents and annotations. Topics are numbered from 1. */
export interface Study extends AnalysisMethods {
  /** The settings of the fit, with the defaults that it resolved. */
  readonly options: Options;
  /** Infers the topic proportions of documents that were not fitted. */
  infer(input: Input | GivenDocument[], request?: Pick<Options, 'text' | 'meaning'>, run?: Run): Promise<Inference[]>;
  /** Fits subtopics of a topic. A count of 0 removes them. */
  subtopics(topic: number, request?: { count?: number }, run?: Run): Promise<void>;
  /** Adds variables, row filters and codes, and replaces those of the same names. It also sets `weights` and `cluster`. */
  define(defined: Defined): Promise<void>;
  /** Applies all of the changes, or none if one is refused. */
  label(...changes: (Relabelling | Correcting | Placing)[]): Promise<void>;
  /** A save to the file that the study was opened from applies its edits to that file's latest state. */
  save(path: string, run?: Saving): Promise<void>;
  /** Writes the documents' full texts, and returns their number. */
  answers(path: string, request?: AnswersRequest, run?: Saving): Promise<number>;
  /** Writes a Markdown page of links to the files. */
  index(path: string, run?: Saving): Promise<void>;
  export(directory: string, request?: ExportRequest, run?: Saving): Promise<{ files: string[]; keptOut: string[] }>;
  /** Writes Word if `path` ends in `.docx`, and otherwise HTML. It returns a message for each section that failed. */
  report(path: string, request?: ReportRequest, run?: Saving): Promise<{ problems: string[] }>;
  figures(directory: string, request?: FiguresRequest, run?: Saving): Promise<{ files: string[]; problems: string[] }>;
}

/** `report`, `cluster` and `weights` are replaced whole, and the other definitions are merged by name. */
function applyDefinitions(study: LoadedStudy, defined: Defined): void {
  const { variables, rows, codes, report, cluster, weights } = study.definitions.defined;
  study.setDefinitions({
    variables: defined.variables ? { ...variables, ...defined.variables } : variables,
    rows: defined.rows ? { ...rows, ...defined.rows } : rows,
    codes: defined.codes ? { ...codes, ...defined.codes } : codes,
    report: defined.report ?? report,
    cluster: defined.cluster ?? cluster,
    weights: defined.weights ?? weights,
  });
  // A setting that the caller passes replaces the choice that was made in the panel.
  const { surveyDesign } = study.annotations;
  if (surveyDesign && (defined.cluster ?? defined.weights) !== undefined)
    study.setAnnotations({
      ...study.annotations,
      surveyDesign: {
        cluster: defined.cluster === undefined ? surveyDesign.cluster : undefined,
        weights: defined.weights === undefined ? surveyDesign.weights : undefined,
      },
    });
}

/** Validates and applies `defined`, and records that in the study's edit log. */
export function mergeDefinitions(study: LoadedStudy, defined: Defined): void {
  const error = findOptionsError(defined);
  if (error) throw new Refusal(error.message);
  const snapshot = structuredClone(defined);
  applyDefinitions(study, snapshot);
  study.editLog.edits.push((target) => applyDefinitions(target, snapshot));
}

/** Converts topic numbers and document ids to indices. */
function resolveChanges(study: LoadedStudy, changes: (Relabelling | Correcting | Placing)[]): AnnotationChange[] {
  const getDocumentsById = createLazyGetter(
    () =>
      new Map(
        Array.from(study.definitions.getAnsweredDocuments(), (document) => [
          getDocumentId(study.fit.corpus, document),
          document,
        ]),
      ),
  );
  const findDocument = (id: string): number => {
    const rows = getDocumentsById().has(id) ? [] : study.fit.identities.index.findById(id);
    const document = getDocumentsById().get(rows.length === 1 ? getDocumentId(study.fit.corpus, rows[0]) : id);
    if (document === undefined)
      throw new Refusal(t('No answer has the id “{0}”. Use a value from the id column of documents.csv.', id));
    return document;
  };
  return changes.map((change): AnnotationChange => {
    if (change.kind === 'discard') return change;
    if (change.kind === 'place') return { kind: 'place', key: change.key, document: findDocument(change.id) };
    if (change.kind === 'group') return { ...change, topics: change.topics.map((topic) => toZeroBasedIndex(topic)) };
    if (change.kind === 'rename' && change.part !== undefined)
      return { ...change, topic: toZeroBasedIndex(change.topic), part: toZeroBasedIndex(change.part, 'part') };
    if (change.kind !== 'correct') return { ...change, topic: toZeroBasedIndex(change.topic) };
    return { kind: 'move', document: findDocument(change.id), topic: toTopicId(change.topic) };
  });
}

async function setSubtopics(study: LoadedStudy, topic: TopicId, count: number | undefined, run?: Run): Promise<void> {
  if (count !== undefined && !(Number.isInteger(count) && count >= 0))
    throw new Refusal(t('`{0}` must be a whole number; got {1}.', 'count', String(count)));
  const subtopics = count === 0 ? undefined : await fitSubtopics(study, topic, count, createJobControl(run));
  annotateStudy(study, { kind: 'subtopics', topic, subtopics });
}

export function createStudy(study: LoadedStudy): Study {
  return {
    ...bindMethods(study),
    get options() {
      return structuredClone(study.fit.options);
    },
    infer: async (input, request = {}, run) =>
      inferDocuments(study, resolveSource(input), request, createJobControl(run)),
    subtopics: async (topic, { count } = {}, run) => setSubtopics(study, toZeroBasedIndex(topic), count, run),
    define: async (defined) => mergeDefinitions(study, defined),
    label: async (...changes) => annotateStudy(study, ...resolveChanges(study, changes)),
    save: (path, run) => saveStudy(study, path, run),
    answers: async (path, request = {}, run = {}) =>
      exportAnswers(study, path, resolveFilter(study, request), createJobControl(run), run.force),
    index: async (path, run = {}) => writeTopicIndex(study, path, createJobControl(run), run.force),
    export: async (directory, request = {}, run = {}) =>
      exportTables(study, directory, request, createJobControl(run), run.force),
    async report(path, request = {}, run = {}) {
      const { writeReport } = await import('../report/write');
      return { problems: await writeReport(study, path, request, createJobControl(run), run.force) };
    },
    async figures(directory, request = {}, run = {}) {
      const { writeFigures } = await import('../report/write');
      return writeFigures(study, directory, request, createJobControl(run), run.force);
    },
  };
}
