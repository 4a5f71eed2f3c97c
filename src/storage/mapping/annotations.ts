/**
 * Maps annotations and task files to their records. Each entry is `inMemoryField: 'storedKey'`. A stored key never
 * changes within a format version.
 */
import type { Coder, TaskFile, Validation } from '../../common/validation-tasks';
import type {
  Annotations,
  Comparison,
  ComparisonRow,
  Correction,
  Subtopics,
  TopicAnnotation,
} from '../annotation-types';
import { createArrayCodec, createObjectCodec, type Field } from '../codec';
import type { AnnotationsRecord, TaskFileRecord } from '../records/annotations';
import { anchorCodec, descriptionCodec } from './anchor';

type SubtopicsRecord = Field<AnnotationsRecord, 'subtopics'>;
type ComparisonRecord = Field<AnnotationsRecord, 'comparison'>;
type ValidationRecord = Field<AnnotationsRecord, 'validation'>;

const topicCodec = createObjectCodec<TopicAnnotation, Field<AnnotationsRecord, 'topics'>>({
  automaticName: 'automatic',
  isSeeded: 'seeded',
  customName: 'custom',
  writtenBy: 'writtenBy',
  hidden: 'hidden',
  status: 'status',
});

const groupCodec = createObjectCodec<Annotations['groups'][number], Field<AnnotationsRecord, 'groups'>>({
  members: 'members',
  customName: 'custom',
  writtenBy: 'writtenBy',
});

const surveyDesignCodec = createObjectCodec<
  NonNullable<Annotations['surveyDesign']>,
  Field<AnnotationsRecord, 'sampling'>
>({
  cluster: 'cluster',
  weights: 'weights',
});

const stabilityCodec = createObjectCodec<NonNullable<Annotations['stability']>, Field<AnnotationsRecord, 'stability'>>({
  runCount: 'runs',
  recoveryCounts: 'returns',
});

const correctionCodec = createObjectCodec<Correction, Field<AnnotationsRecord, 'corrections'>>({
  fingerprint: 'print',
  id: 'id',
  document: 'document',
  description: ['description', descriptionCodec],
  anchor: ['anchor', anchorCodec],
  topic: 'topic',
  unmatchedName: 'lostName',
  wasCorrect: 'wasRight',
});

const subtopicCodec = createObjectCodec<Subtopics['subtopics'][number], Field<SubtopicsRecord, 'parts'>>({
  automaticName: 'automatic',
  customName: 'custom',
  words: 'words',
  profile: 'profile',
});

const subtopicsCodec = createObjectCodec<Subtopics, SubtopicsRecord>({
  members: 'members',
  assignments: 'ofDocument',
  subtopics: ['parts', createArrayCodec(subtopicCodec)],
});

const comparisonRowCodec = createObjectCodec<ComparisonRow, Field<ComparisonRecord, 'results'>>({
  topics: 'topics',
  heldOut: 'heldOut',
  heldOutError: 'heldOutError',
  coherence: 'coherence',
  exclusivity: 'exclusivity',
  dispersion: 'dispersion',
});

const comparisonCodec = createObjectCodec<Comparison, ComparisonRecord>({
  kind: 'kind',
  basis: 'basis',
  asked: 'asked',
  suggested: 'suggested',
  reason: 'reason',
  results: ['results', createArrayCodec(comparisonRowCodec)],
});

const coderCodec = createObjectCodec<Coder, Field<ValidationRecord, 'coders'>>({ name: 'name', answers: 'answers' });

const codebookEntryCodec = createObjectCodec<Validation['codebook'][number], Field<ValidationRecord, 'codebook'>>({
  name: 'name',
  words: 'words',
  members: 'members',
});

export const validationTaskCodec = createObjectCodec<Validation['tasks'][number], Field<ValidationRecord, 'tasks'>>({
  kind: 'kind',
  codebookIndex: 'about',
  expectedAnswer: 'key',
  document: 'document',
  choices: 'choices',
});

const validationCodec = createObjectCodec<Validation, ValidationRecord>({
  id: 'id',
  codebook: ['codebook', createArrayCodec(codebookEntryCodec)],
  tasks: ['tasks', createArrayCodec(validationTaskCodec)],
  coders: ['coders', createArrayCodec(coderCodec)],
});

export const annotationsCodec = createObjectCodec<Annotations, AnnotationsRecord>({
  unmatchedNames: 'lostNames',
  topics: ['topics', createArrayCodec(topicCodec)],
  groups: ['groups', createArrayCodec(groupCodec)],
  surveyDesign: ['sampling', surveyDesignCodec],
  stability: ['stability', stabilityCodec],
  corrections: ['corrections', createArrayCodec(correctionCodec)],
  subtopics: ['subtopics', createArrayCodec(subtopicsCodec)],
  comparison: ['comparison', comparisonCodec],
  validation: ['validation', validationCodec],
});

const taskFileEntryCodec = createObjectCodec<TaskFile['codebook'][number], Field<TaskFileRecord, 'codebook'>>({
  name: 'name',
  words: 'words',
  numbers: 'numbers',
});

const taskFileTaskCodec = createObjectCodec<TaskFile['tasks'][number], Field<TaskFileRecord, 'tasks'>>({
  kind: 'kind',
  text: 'text',
  choices: 'choices',
});

export const taskFileCodec = createObjectCodec<TaskFile, TaskFileRecord>({
  id: 'id',
  codebook: ['codebook', createArrayCodec(taskFileEntryCodec)],
  tasks: ['tasks', createArrayCodec(taskFileTaskCodec)],
  coders: ['coders', createArrayCodec(coderCodec)],
});
