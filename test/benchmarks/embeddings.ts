/** Compares embedding-guided fits (`--meaning`) with BERTopic, and measures their scaling to ten times the rows. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { findEncoder } from '../../src/embeddings/find-encoder';
import { getCacheDirectory, getVectorsDirectory } from '../../src/io/cache-directory';
import { getSharedPath } from '../helpers/shared-data';
import { ensureCachedInput } from './inputs';
import {
  findPythonWithModule,
  formatSeconds,
  formatTimeAndMemory,
  reportResult,
  timeCli,
  timeProcess,
} from './measure';

const BERTOPIC_SCRIPT = `
import csv, sys
from bertopic import BERTopic
BERTopic().fit_transform([row['text'] for row in csv.DictReader(open(sys.argv[1], encoding='utf-8'))])`;

export async function benchmarkEmbeddings() {
  await findEncoder(true, [], { canDownload: true }, { threads: 1, progress() {} });
  process.env.TOPIC_LENS_CACHE = getCacheDirectory();
  const path = getSharedPath('corpora/stackoverflow.csv');
  const fitWithEmptyCache = (input) => {
    rmSync(getVectorsDirectory(), { recursive: true, force: true });
    return timeCli('fit', input, '--meaning', '--topics', 20);
  };
  const baseRun = fitWithEmptyCache(path);
  reportResult('stackoverflow by meaning, K = 20', formatTimeAndMemory(baseRun), '1,500 MB', baseRun.megabytes <= 1500);
  reportResult(
    'The same with its vectors cached',
    formatTimeAndMemory(timeCli('fit', path, '--meaning', '--topics', 20)),
  );

  // Each copy of a row contains its copy index, so that the copies are distinct texts.
  const [header, ...rows] = readFileSync(path, 'utf8').trim().split(/\r?\n/);
  const copies = Array.from({ length: 10 }, (_, copy) => rows.map((row) => row.replace(/ (\w+)/, ` $1 ${copy}`)));
  const tenfoldRun = fitWithEmptyCache(
    ensureCachedInput('stackoverflow-10.csv', (outputPath) =>
      writeFileSync(outputPath, [header, ...copies.flat()].join('\n')),
    ),
  );
  reportResult(
    'Ten times the rows',
    `${formatTimeAndMemory(tenfoldRun)}; ${(tenfoldRun.seconds / baseRun.seconds).toFixed(1)} times`,
    'at most 4',
    tenfoldRun.seconds <= 4 * baseRun.seconds,
  );

  delete process.env.TOPIC_LENS_CACHE;
  const python = findPythonWithModule('bertopic');
  if (!python) return;
  const peerSeconds = timeProcess(python, ['-c', BERTOPIC_SCRIPT, path]).seconds;
  reportResult(
    'stackoverflow, against BERTopic',
    `${(peerSeconds / baseRun.seconds).toFixed(1)} times (${formatSeconds(peerSeconds)})`,
    '3 times',
    peerSeconds >= 3 * baseRun.seconds,
  );
}
