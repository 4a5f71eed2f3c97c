/** Exports a model's tables to a directory, with the term counts and settings that reproduce the fit. */
import { join } from 'node:path';
import { encodeCsvChunks, joinIntoChunks } from '../common/csv';
import { CONFIG_FILE_NAME } from '../common/file-signatures';
import type { JobControl } from '../common/progress';
import { ignoreRefusal } from '../common/refusal';
import type { Options } from '../config/options-schema';
import { getDocumentId, getSourceFile } from '../corpus/corpus';
import { listExportableCovariates } from '../corpus/covariates/pii-filter';
import { chooseEffectDesign, computeEffectRows } from '../effects/coefficients';
import { getUnbiasedProportions } from '../effects/topic-proportions';
import type { Effect, EffectsRequest } from '../effects/types';
import { hasFileSignature } from '../io/file-prefix';
import { saveOutputs } from '../io/output-files';
import type { FileData } from '../io/write-atomically';
import type { Covariate } from '../stats/covariate';
import { getFittedCovariateNames } from '../stats/covariate-design';
import type { LoadedStudy } from '../study/loaded-study';
import { createEstimationContext, createResponseContext } from '../study/sample/estimation-context';
import { createReplicationScript, R_SCRIPT_SIGNATURE } from './r-script';
import { createCountRefitSettings, createTextRefitSettings, EXPORTED_SETTINGS_SIGNATURE } from './settings';
import {
  createDocumentsTable,
  createEffectsExportTable,
  createExamplesTable,
  createFilesTable,
  createParameterTables,
  createProportionsTable,
  createTopicsExportTable,
  createTopicTermsTable,
  generateRows,
  getCovariateCells,
  type OutputTable,
} from './tables';

/** Every file that an export can write, with its leading bytes. A table starts with a BOM and its header. */
const FILE_SIGNATURES = {
  [CONFIG_FILE_NAME]: EXPORTED_SETTINGS_SIGNATURE,
  'settings.json': EXPORTED_SETTINGS_SIGNATURE,
  'replicate.R': R_SCRIPT_SIGNATURE,
  'documents.csv': '\ufeffid,path,line,status,',
  'topics.csv': '\ufefftopic,name,share,',
  'topic-terms.csv': '\ufefftopic,group,term,probability',
  'files.csv': '\ufeffpath,passages,tokens,',
  'gamma.csv': '\ufeffterm,topic_1',
  'sigma.csv': '\ufefftopic,topic_1',
  'kappa.csv': '\ufefftopic,group,term,kappa',
  'effects.csv': '\ufefftopic,term,estimate,',
  'shares.csv': '\ufeffid,topic_1',
  'examples.csv': '\ufeffid,topic\r',
  'corpus.ldac': '',
  'corpus.vocab': '',
  'corpus.meta.csv': '\ufeff',
};
type FileName = keyof typeof FILE_SIGNATURES;

/** Whether the file `name` in `directory` comes from an export. It may have been edited since. */
function isExportedFile(directory: string, name: FileName): boolean {
  return (
    hasFileSignature(join(directory, CONFIG_FILE_NAME), EXPORTED_SETTINGS_SIGNATURE) &&
    hasFileSignature(join(directory, name), FILE_SIGNATURES[name])
  );
}

/** If `request` is empty and the model has no covariates, a refusal yields undefined: effects are then optional. */
function computeExportedEffects(
  study: LoadedStudy,
  request: EffectsRequest,
  control: JobControl,
): Promise<Effect[] | undefined> {
  const effects = computeEffectRows(createResponseContext(study, request.response), request, control);
  return Object.values(request).some(Boolean) || getFittedCovariateNames(study.fit).length > 0
    ? effects
    : effects.catch(ignoreRefusal);
}

function createMetadataTable(
  { fit: { corpus, modelledDocuments } }: LoadedStudy,
  covariates: Covariate[],
): OutputTable {
  const names = covariates.map(({ name }) => name);
  const identityColumns = ['id', 'path'].map((name) => (names.includes(name) ? `document_${name}` : name));
  return [
    [...identityColumns, ...names],
    generateRows(modelledDocuments.length, (row) => [
      getDocumentId(corpus, modelledDocuments[row]),
      getSourceFile(corpus, modelledDocuments[row]).path,
      ...getCovariateCells(covariates, modelledDocuments[row]),
    ]),
  ];
}

/** The modelled documents in LDA-C format. Terms that occur in none of them are dropped, as R stm rejects those. */
function createCountFiles({ fit }: LoadedStudy): {
  'corpus.ldac': Iterable<string>;
  'corpus.vocab': string[];
} {
  let exportedTermCount = 0;
  const exportedIndices = Array.from(fit.getDocumentFrequencies(), (documentFrequency) =>
    documentFrequency > 0 ? exportedTermCount++ : -1,
  );
  // Most entries have a count of 1, so their strings are built once for each term.
  const singleCountEntries = exportedIndices.map((index) => `${index}:1`);
  function* generateLines(): Generator<string> {
    const { offsets, terms, counts } = fit.getTopics().counts;
    for (let row = 0; row < offsets.length - 1; row++) {
      const entries = [String(offsets[row + 1] - offsets[row])];
      for (let i = offsets[row]; i < offsets[row + 1]; i++)
        entries.push(counts[i] === 1 ? singleCountEntries[terms[i]] : `${exportedIndices[terms[i]]}:${counts[i]}`);
      yield `${entries.join(' ')}\n`;
    }
  }
  return {
    'corpus.ldac': generateLines(),
    'corpus.vocab': fit.corpus.terms.filter((_, term) => exportedIndices[term] >= 0).map((term) => `${term}\n`),
  };
}

/**
 * Writes all of the files, or none.
 *
 * @returns the file names, and in `keptOut` the names of the covariates that were withheld as private
 */
export async function exportTables(
  loadedStudy: LoadedStudy,
  directory: string,
  { keepColumns = [], formula, cluster, weights, response }: ExportRequest,
  control: JobControl,
  force = false,
): Promise<{ files: string[]; keptOut: string[] }> {
  const study = loadedStudy.withSurveyDesign({ cluster, weights });
  const { options, model } = study.fit;
  const corpus = study.definitions.getCorpus();
  const { parameters } = model;
  const effects = await computeExportedEffects(study, { formula, cluster, weights, response }, control);
  const covariates = listExportableCovariates(corpus, {
    ...options,
    keepColumns: [...(options.keepColumns ?? []), ...keepColumns],
  });
  const context = createEstimationContext(study);
  const metadataTable = createMetadataTable(study, covariates);
  const tables: Partial<Record<FileName, OutputTable>> = {
    'documents.csv': createDocumentsTable(study, covariates),
    'topics.csv': createTopicsExportTable(study),
    'topic-terms.csv': createTopicTermsTable(study),
    'files.csv': createFilesTable(study),
    ...(parameters.family === 'stm' && createParameterTables(study, parameters)),
    'effects.csv': effects && createEffectsExportTable(effects),
    'shares.csv': createProportionsTable(
      study,
      context.modelledDocuments,
      await getUnbiasedProportions(context, control.threads),
    ),
    'examples.csv': createExamplesTable(study),
    'corpus.meta.csv': metadataTable,
  };
  const texts: Partial<Record<FileName, Iterable<string>>> = {
    [CONFIG_FILE_NAME]: [
      `${JSON.stringify(createCountRefitSettings(study, covariates, effects?.[0].cluster), null, 2)}\n`,
    ],
    'settings.json': [`${JSON.stringify(createTextRefitSettings(study), null, 2)}\n`],
    'replicate.R': [
      createReplicationScript(
        study.fit,
        metadataTable[0],
        covariates,
        // The script checks effects against `shares.csv`, whose rows are those of `corpus.meta.csv`.
        effects?.[0].response === 'proportion' && !context.fitContext
          ? chooseEffectDesign(context, { formula, cluster, weights })
          : undefined,
      ),
    ],
    ...createCountFiles(study),
  };
  const names = Object.keys(FILE_SIGNATURES) as FileName[];
  const files = names.filter((name) => tables[name] ?? texts[name]);
  // A file of an earlier export that this one does not write is deleted, so that it is not mistaken for this model's.
  const changes = names
    .filter((name) => files.includes(name) || isExportedFile(directory, name))
    .map((name): [string, FileData | undefined] => [
      join(directory, name),
      tables[name] ? encodeCsvChunks(...tables[name]) : texts[name] && joinIntoChunks(texts[name]),
    ]);
  control.progress('saving', 0);
  await saveOutputs(directory, changes, control.signal, force);
  return {
    files,
    keptOut: corpus.covariates.filter((covariate) => !covariates.includes(covariate)).map(({ name }) => name),
  };
}

export interface ExportRequest extends EffectsRequest, Pick<Options, 'keepColumns'> {}
