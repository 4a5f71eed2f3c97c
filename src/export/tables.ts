/** The tables of an export, each as a header and an iterable of rows. Topics are numbered from 1. */
import { computeDiagnostics } from '../analyses/diagnostics/query';
import { argmax, range } from '../common/collections';
import { roundToFloat32Digits, type CsvCell, type CsvRow } from '../common/csv';
import { NO_TOPIC } from '../common/topics';
import { getDocumentId, getSourceFile, isAnswered, isPassage } from '../corpus/corpus';
import type { Effect } from '../effects/types';
import { getGroupTopicTerms, type StmParameters } from '../models/topic-model';
import { getContentGroupNames } from '../stats/content-groups';
import { getCovariateValue, type Covariate } from '../stats/covariate';
import type { OutcomeMatrix } from '../stats/regression';
import { getRegistryEntry } from '../study/corpus-summary';
import type { LoadedStudy } from '../study/loaded-study';
import { createCategoryPredicate } from '../study/sample/categories';

export type OutputTable = [header: string[], rows: Iterable<CsvRow>];

const TOP_WORD_COUNT = 10;

export function* generateRows(rowCount: number, createRow: (index: number) => CsvRow): Generator<CsvRow> {
  for (let index = 0; index < rowCount; index++) yield createRow(index);
}

export function getCovariateCells(covariates: Covariate[], document: number): CsvCell[] {
  return covariates.map((covariate) => {
    const value = getCovariateValue(covariate, document);
    return Array.isArray(value) ? value.join('; ') : value;
  });
}

/** The dominant topic and one proportion for each topic: the header, and a function from a mixture to the cells. */
function createMixtureColumns({ groupedTopics }: LoadedStudy): [string[], (mixture?: Float32Array) => CsvRow] {
  const header = ['dominant', ...groupedTopics.members.map(([topic]) => `topic_${topic + 1}`)];
  return [
    header,
    (mixture) =>
      mixture
        ? [groupedTopics.getTopicId(argmax(mixture)) + 1, { values: mixture, digits: 7 }]
        : header.map(() => null),
  ];
}

export function createDocumentsTable(study: LoadedStudy, covariates: Covariate[]): OutputTable {
  const { groupedTopics, definitions } = study;
  const corpus = study.definitions.getCorpus();
  const hasSubtopics = groupedTopics.members.some((_, column) => groupedTopics.getSubtopics(column));
  const listSubtopicNumbers = (document: number): string[] =>
    [primary[document], secondary[document]].flatMap((column) => {
      const subtopic = groupedTopics.getDocumentSubtopic(column, document);
      return subtopic === undefined ? [] : `${groupedTopics.getTopicId(column) + 1}>${subtopic + 1}`;
    });
  const items = groupedTopics.getItems();
  const { primary, secondary } = groupedTopics.getAssignment();
  const codes = [...definitions.getCodes().keys()];
  const [mixtureHeader, getMixtureCells] = createMixtureColumns(study);
  const fixedColumns = [
    'id',
    'path',
    'line',
    'status',
    'reason',
    'tokens',
    ...mixtureHeader,
    'assigned',
    'corrected',
    ...(hasSubtopics ? ['subtopics'] : []),
    ...codes.map((name) => `code_${name}`),
  ];
  const codePredicates = codes.map((code) => createCategoryPredicate(study, { code }));
  const getAssignmentCells = (document: number): CsvCell[] => [
    [primary[document], secondary[document]]
      .filter((column) => column !== NO_TOPIC && isAnswered(corpus, document))
      .map((column) => groupedTopics.getTopicId(column) + 1)
      .join(' '),
    groupedTopics.corrected.correctedTopics.has(document) ? 'TRUE' : 'FALSE',
    ...(hasSubtopics ? [listSubtopicNumbers(document).join(' ')] : []),
    ...codePredicates.map((hasCode) => Number(hasCode(document))),
  ];
  const rows = generateRows(corpus.registry.file.length, (document) => {
    const { id, path, line, status, reason } = getRegistryEntry(corpus, document);
    return [
      id,
      path,
      line,
      status,
      reason,
      items.countTokens(document),
      ...getMixtureCells(study.sample.includes(document) ? items.getDocumentMixture(document) : undefined),
      ...getAssignmentCells(document),
      ...getCovariateCells(covariates, document),
    ];
  });
  return [
    [...fixedColumns, ...covariates.map(({ name }) => (fixedColumns.includes(name) ? `${name}_covariate` : name))],
    rows,
  ];
}

/** One mixture for each file. Undefined unless files were split into passages. */
export function createFilesTable(study: LoadedStudy): OutputTable | undefined {
  const { corpus } = study.fit;
  if (!study.fit.modelledDocuments.some((document) => isPassage(corpus, document))) return undefined;
  const items = study.groupedTopics.getItems();
  const [mixtureHeader, getMixtureCells] = createMixtureColumns(study);
  const includedItems = range(items.firstDocuments.length).filter((item) =>
    study.sample.includes(items.firstDocuments[item]),
  );
  const rows = generateRows(includedItems.length, (index) => {
    const item = includedItems[index];
    const documents = items.getDocuments(item);
    return [
      getSourceFile(corpus, documents[0]).path,
      documents.length,
      documents.reduce((tokenCount, d) => tokenCount + items.countTokens(d), 0),
      ...getMixtureCells(items.getMixture(item)),
    ];
  });
  return [['path', 'passages', 'tokens', ...mixtureHeader], rows];
}

export function createTopicsExportTable(study: LoadedStudy): OutputTable {
  const { groupedTopics, fit } = study;
  const diagnostics = computeDiagnostics(study, range(groupedTopics.members.length)).topics;
  const rows = groupedTopics
    .getSummaries()
    .map(({ id, name, proportion, members, hidden, writtenBy }, column): CsvCell[] => {
      const words = (['probability', 'frex', 'lift', 'score'] as const).map((ranking) =>
        groupedTopics.inSample
          .getRanker()
          .getUsedTerms(column, ranking, TOP_WORD_COUNT)
          .map((term) => fit.corpus.terms[term])
          .join(', '),
      );
      const { coherence, npmi, exclusivity, flags, recurrenceCount } = diagnostics[column];
      const statusCells = [
        members.map((member) => member + 1).join(' '),
        hidden ? 'TRUE' : 'FALSE',
        flags.map(({ kind }) => kind).join(' '),
        recurrenceCount,
        writtenBy,
      ];
      return [
        id + 1,
        name,
        roundToFloat32Digits(proportion),
        ...words,
        ...[coherence, npmi, exclusivity].map(roundToFloat32Digits),
        ...statusCells,
      ];
    });
  return [
    [
      'topic',
      'name',
      'share',
      'words',
      'frex',
      'lift',
      'score',
      'coherence',
      'npmi',
      'exclusivity',
      'members',
      'hidden',
      'flags',
      'returns',
      'name_written_by',
    ],
    rows,
  ];
}

export function createTopicTermsTable({ groupedTopics, fit }: LoadedStudy): OutputTable {
  const { terms } = fit.corpus;
  const groups = fit.content ? getContentGroupNames(fit.content) : [''];
  const topicTermsByGroup = groups.map((_, group) =>
    groupedTopics.mergeTopicTerms(getGroupTopicTerms(fit.model, group)),
  );
  function* generateTermRows(): Generator<CsvRow> {
    for (const column of range(groupedTopics.topics.topicCount)) {
      for (const [group, name] of groups.entries())
        yield* generateRows(terms.length, (term) => [
          groupedTopics.getTopicId(column) + 1,
          name,
          terms[term],
          roundToFloat32Digits(topicTermsByGroup[group][term * groupedTopics.topics.topicCount + column]),
        ]);
    }
  }
  return [['topic', 'group', 'term', 'probability'], generateTermRows()];
}

/** STM's Γ, Σ and κ. Γ and Σ are on the log-odds of each topic against the last, which therefore has no column. */
export function createParameterTables(
  { fit }: LoadedStudy,
  { gamma, sigma, kappa }: StmParameters,
): Record<string, OutputTable | undefined> {
  const dimension = fit.model.topicCount - 1;
  const header = range(dimension).map((topic) => `topic_${topic + 1}`);
  const createMatrixTable = (labelHeader: string, labels: CsvCell[], values: Float64Array): OutputTable => [
    [labelHeader, ...header],
    labels.map((label, row) => [label, ...values.subarray(row * dimension, (row + 1) * dimension)]),
  ];
  const levels =
    fit.content?.covariates.flatMap(({ name, levels: covariateLevels }) =>
      covariateLevels.map((level) => `${name}=${level}`),
    ) ?? [];
  return {
    'gamma.csv': createMatrixTable('term', fit.plan.columns, gamma),
    'sigma.csv': createMatrixTable(
      'topic',
      range(dimension).map((topic) => topic + 1),
      sigma,
    ),
    'kappa.csv': kappa && [
      ['topic', 'group', 'term', 'kappa'],
      generateRows(kappa.value.length, (i) => [
        kappa.topic[i] + 1 || null,
        levels[kappa.level[i]],
        fit.corpus.terms[kappa.term[i]],
        roundToFloat32Digits(kappa.value[i]),
      ]),
    ],
  };
}

/** The topic proportions that effects are estimated from, with the 9 digits that round-trip a float32. */
export function createProportionsTable(
  study: LoadedStudy,
  documents: Uint32Array,
  { outcomeCount, values }: OutcomeMatrix,
): OutputTable {
  const createRow = (index: number): CsvRow => [
    getDocumentId(study.fit.corpus, documents[index]),
    { values: values.subarray(index * outcomeCount, (index + 1) * outcomeCount), digits: 9 },
  ];
  return [['id', ...createMixtureColumns(study)[0].slice(1)], generateRows(documents.length, createRow)];
}

/** The corrections, in the format of the `examples` setting. Undefined if there are none. */
export function createExamplesTable({ groupedTopics, fit }: LoadedStudy): OutputTable | undefined {
  const names = groupedTopics.getSummaries().map(({ name }) => name);
  const rows = [...groupedTopics.corrected.correctedTopics].map(([document, topic]) => [
    getDocumentId(fit.corpus, document),
    names[groupedTopics.columnByTopic[topic]],
  ]);
  return rows.length > 0 ? [['id', 'topic'], rows] : undefined;
}

export function createEffectsExportTable(effects: Effect[]): OutputTable {
  const header = [
    'topic',
    'term',
    'estimate',
    'standardError',
    'lower',
    'upper',
    'p',
    'q',
    'calibration',
    'degreesOfFreedom',
    'documents',
    'everyone',
    'cluster',
    'weights',
    'response',
    'unit',
  ] as const;
  return [[...header], effects.map((effect) => header.map((key) => effect[key]))];
}
