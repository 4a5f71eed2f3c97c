/** `npm run bench [-- NAME…]` runs the named benchmarks, or all of them, and prints a Markdown table. */
import { cpus } from 'node:os';
import {
  benchmarkEditor,
  benchmarkExploration,
  benchmarkMillionDocumentPanel,
  benchmarkPanel,
  benchmarkSurveyPanel,
} from './editor';
import { benchmarkLibrary } from './library';
import { benchmarkEmbeddings } from './embeddings';
import { benchmarkJapanese, benchmarkLda, benchmarkStm, benchmarkTopica } from './peers';
import {
  benchmarkCorpusShapes,
  benchmarkFileFormats,
  benchmarkLargeCorpora,
  benchmarkMediumCorpora,
  benchmarkMillionDocuments,
  benchmarkSmallCorpora,
  benchmarkThreadScaling,
  benchmarkTopicCountComparison,
  benchmarkWideSurvey,
} from './scale';

const BENCHMARKS = {
  lda: benchmarkLda,
  stm: benchmarkStm,
  topica: benchmarkTopica,
  japanese: benchmarkJapanese,
  embeddings: benchmarkEmbeddings,
  'small-corpora': benchmarkSmallCorpora,
  'medium-corpora': benchmarkMediumCorpora,
  'wide-survey': benchmarkWideSurvey,
  library: benchmarkLibrary,
  'thread-scaling': benchmarkThreadScaling,
  'topic-count-comparison': benchmarkTopicCountComparison,
  'corpus-shapes': benchmarkCorpusShapes,
  'file-formats': benchmarkFileFormats,
  'large-corpora': benchmarkLargeCorpora,
  'million-documents': benchmarkMillionDocuments,
  editor: benchmarkEditor,
  panel: benchmarkPanel,
  'survey-panel': benchmarkSurveyPanel,
  exploration: benchmarkExploration,
  'million-document-panel': benchmarkMillionDocumentPanel,
};
const requestedNames = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknownName = requestedNames.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknownName)
  throw new Error(`Unknown benchmark "${unknownName}". Use one of: ${Object.keys(BENCHMARKS).join(', ')}.`);

console.log(
  `${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n\n| Workload | Result | Target |\n|---|---|---|`,
);
for (const name of requestedNames) await BENCHMARKS[name]();
