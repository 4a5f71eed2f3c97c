/**
 * Maps a study to its record. Each entry is `inMemoryField: 'storedKey'`. A stored key never changes within a format
 * version.
 */
import type { FitOptions, Options } from '../../config/options-schema';
import type { Compound, Corpus, DocumentHashes, DocumentRegistry, Notice, SourceFile } from '../../corpus/corpus';
import type { ClusterPrior, Kappa, TopicModel } from '../../models/topic-model';
import type { Basis } from '../../stats/basis';
import type { ContentGroups } from '../../stats/content-groups';
import type { Covariate, CovariateIssue } from '../../stats/covariate';
import type { DesignPlan, PlannedTerm } from '../../stats/design-matrix';
import type { DocumentTermMatrix } from '../../stats/document-term-matrix';
import type { Spline } from '../../stats/spline';
import type { Languages } from '../../tokenization/language';
import { createArrayCodec, createIdentityCodec, createObjectCodec, createUnionCodec, type Field } from '../codec';
import type { StudyRecord } from '../records/study';
import type { Excerpt, StudyData } from '../study-data';
import { annotationsCodec } from './annotations';

type CorpusRecord = StudyRecord['corpus'];
type FileRecord = Field<CorpusRecord, 'files'>;
type CovariateRecord = Field<CorpusRecord, 'covariates'>;
type BasisRecord = Field<StudyRecord['plan'], 'bases'>;
type TermRecord = Field<StudyRecord['plan'], 'terms'>;
type ContentRecord = Field<StudyRecord, 'content'>;
type ModelRecord = StudyRecord['model'];

const countsCodec = createObjectCodec<DocumentTermMatrix, Field<CorpusRecord, 'counts'>>({
  termCount: 'termCount',
  offsets: 'offsets',
  terms: 'terms',
  counts: 'counts',
});

const languagesCodec = createObjectCodec<Languages, Field<FileRecord, 'languages'>>({ spaced: 'spaced', han: 'han' });

const fileCodec = createObjectCodec<SourceFile, FileRecord>({
  path: 'path',
  kind: 'kind',
  title: 'title',
  encoding: 'encoding',
  sheet: 'sheet',
  byteHash: 'byteHash',
  textHash: 'textHash',
  textColumns: 'textColumns',
  rowTitles: 'rowTitles',
  rowIds: 'rowIds',
  columns: 'columns',
  columnsHash: 'columnsHash',
  idColumn: 'idColumn',
  languages: ['languages', languagesCodec],
});

const registryCodec = createObjectCodec<DocumentRegistry, Field<CorpusRecord, 'ledger'>>({
  file: 'file',
  partNumber: 'part',
  line: 'line',
  start: 'start',
  end: 'end',
  reason: 'reason',
  reasonNames: 'reasonNames',
  unfilteredReason: 'unfilteredReason',
});

const hashesCodec = createObjectCodec<DocumentHashes, Field<CorpusRecord, 'hashes'>>({
  contents: 'contents',
  rowIds: 'rowIds',
  sketches: 'sketches',
});

const covariateIssueCodec = createObjectCodec<CovariateIssue, Field<CovariateRecord, 'doubt'>>({
  kind: 'kind',
  value: 'value',
});

// The fields that are not stored belong to recoded variables, which are derived from the settings.
const covariateCodec = createObjectCodec<Covariate, CovariateRecord>({
  name: 'name',
  type: 'type',
  label: 'label',
  levels: 'levels',
  values: 'values',
  tagOffsets: 'tagOffsets',
  issue: ['doubt', covariateIssueCodec],
  levelLabels: null,
  sourceColumn: null,
  reference: null,
  isScale: null,
});

const prunedTermsCodec = createObjectCodec<NonNullable<Corpus['pruned']>, Field<CorpusRecord, 'pruned'>>({
  terms: 'terms',
  keys: 'keys',
  counts: ['counts', countsCodec],
});

const privateColumnCodec = createObjectCodec<Corpus['privateColumns'][number], Field<CorpusRecord, 'keptOut'>>({
  name: 'name',
  kind: 'nature',
});

const noticeCodec = createObjectCodec<Notice, Field<CorpusRecord, 'notices'>>({
  kind: 'kind',
  path: 'path',
  detail: 'detail',
});

const repeatedLineCodec = createObjectCodec<Corpus['repeatedLines'][number], Field<CorpusRecord, 'repeatedLines'>>({
  text: 'text',
  documents: 'documents',
});

const compoundCodec = createObjectCodec<Compound, Field<CorpusRecord, 'compounds'>>({
  key: 'key',
  label: 'label',
  standaloneWordIndices: 'beside',
});

const phraseCodec = createObjectCodec<Corpus['suggestedPhrases'][number], Field<CorpusRecord, 'suggestedPhrases'>>({
  phrase: 'phrase',
  count: 'count',
});

const corpusCodec = createObjectCodec<Corpus, CorpusRecord>({
  terms: 'terms',
  keys: 'keys',
  commonTerms: 'commonTerms',
  repeatedLineHashes: 'repeatedHashes',
  files: ['files', createArrayCodec(fileCodec)],
  registry: ['ledger', registryCodec],
  hashes: ['hashes', hashesCodec],
  covariates: ['covariates', createArrayCodec(covariateCodec)],
  counts: ['counts', countsCodec],
  pruned: ['pruned', prunedTermsCodec],
  privateColumns: ['keptOut', createArrayCodec(privateColumnCodec)],
  notices: ['notices', createArrayCodec(noticeCodec)],
  repeatedLines: ['repeatedLines', createArrayCodec(repeatedLineCodec)],
  compounds: ['compounds', createArrayCodec(compoundCodec)],
  suggestedPhrases: ['suggestedPhrases', createArrayCodec(phraseCodec)],
});

const splineCodec = createObjectCodec<Spline, Extract<BasisRecord, { kind: 'spline' }>['spline']>({
  degree: 'degree',
  knots: 'knots',
});

const basisCodec = createUnionCodec<Basis, BasisRecord>({
  name: 'name',
  label: 'label',
  kind: 'kind',
  levels: 'levels',
  origin: 'origin',
  unit: 'unit',
  spline: ['spline', splineCodec],
});

const factorCodec = createObjectCodec<PlannedTerm['factors'][number], Field<TermRecord, 'factors'>>({
  basis: 'basis',
  isFullyCoded: 'full',
  columnCount: 'width',
});

const termCodec = createObjectCodec<PlannedTerm, TermRecord>({
  offset: 'offset',
  skippedCount: 'skipped',
  factors: ['factors', createArrayCodec(factorCodec)],
});

const planCodec = createObjectCodec<DesignPlan, Field<StudyRecord, 'plan'>>({
  columns: 'columns',
  bases: ['bases', createArrayCodec(basisCodec)],
  terms: ['terms', createArrayCodec(termCodec)],
});

const contentCovariateCodec = createObjectCodec<
  ContentGroups['covariates'][number],
  Field<ContentRecord, 'covariates'>
>({
  name: 'name',
  levels: 'levels',
});

const contentCodec = createObjectCodec<ContentGroups, ContentRecord>({
  levelCount: 'levelCount',
  levels: 'levels',
  documentGroups: 'ofDocument',
  covariates: ['covariates', createArrayCodec(contentCovariateCodec)],
});

const kappaCodec = createObjectCodec<Kappa, Field<Extract<ModelRecord['parameters'], { family: 'stm' }>, 'kappa'>>({
  topic: 'topic',
  level: 'level',
  term: 'term',
  value: 'value',
});

const parametersCodec = createUnionCodec<TopicModel['parameters'], ModelRecord['parameters']>({
  family: 'family',
  alpha: 'alpha',
  beta: 'beta',
  gamma: 'gamma',
  sigma: 'sigma',
  meanPrior: 'meanPrior',
  marginalSigma: 'marginalSigma',
  groupTopicTerms: 'groupTopicTerms',
  kappa: ['kappa', kappaCodec],
});

const clusterPriorCodec = createObjectCodec<ClusterPrior, Field<ModelRecord, 'leaning'>>({
  profiles: 'profiles',
  clusterSizes: 'sizes',
  termWeights: 'evidence',
  clusters: 'clusters',
  usesSideInformation: 'isGuided',
  baseWeight: 'base',
  weightPerToken: 'perToken',
});

const tracePointCodec = createObjectCodec<TopicModel['trace'][number], Field<ModelRecord, 'trace'>>({
  iteration: 'iteration',
  value: 'value',
});

const modelCodec = createObjectCodec<TopicModel, ModelRecord>({
  kind: 'kind',
  topicCount: 'topics',
  topicTerms: 'topicTerms',
  mixtures: 'mixtures',
  iterationCount: 'iterations',
  converged: 'converged',
  parameters: ['parameters', parametersCodec],
  clusterPrior: ['leaning', clusterPriorCodec],
  trace: ['trace', createArrayCodec(tracePointCodec)],
});

const embeddingsCodec = createObjectCodec<NonNullable<StudyData['embeddings']>, Field<StudyRecord, 'meaning'>>({
  encoder: 'encoder',
  centre: 'centre',
  directions: 'directions',
  vectors: 'vectors',
});

const supervisionCodec = createObjectCodec<NonNullable<StudyData['supervision']>, Field<StudyRecord, 'teaching'>>({
  examples: 'examples',
  seedMatches: 'described',
});

const inferredCodec = createObjectCodec<StudyData['inferred'], Field<StudyRecord, 'inferred'>>({
  documents: 'documents',
  mixtures: 'mixtures',
});

const excerptCodec = createObjectCodec<Excerpt, Field<StudyRecord, 'excerpts'>>({
  topic: 'topic',
  document: 'document',
  line: 'line',
  text: 'text',
});

export const studyCodec = createObjectCodec<StudyData, StudyRecord>({
  target: 'target',
  config: ['config', createIdentityCodec<Options>()],
  overrides: ['overrides', createIdentityCodec<Options>()],
  options: ['options', createIdentityCodec<FitOptions>()],
  definitions: ['defined', createIdentityCodec<Options>()],
  corpus: ['corpus', corpusCodec],
  plan: ['plan', planCodec],
  content: ['content', contentCodec],
  model: ['model', modelCodec],
  embeddings: ['meaning', embeddingsCodec],
  supervision: ['teaching', supervisionCodec],
  inferred: ['inferred', inferredCodec],
  filtered: ['filtered', inferredCodec],
  excerpts: ['excerpts', createArrayCodec(excerptCodec)],
  annotations: ['labels', annotationsCodec],
});
