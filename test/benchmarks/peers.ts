/** Compares Topic Lens with each installed peer implementation, on the real corpora. */
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getSharedPath } from '../helpers/shared-data';
import { ensureCachedInput } from './inputs';
import {
  findExecutable,
  findPythonWithModule,
  formatSeconds,
  formatTimeAndMemory,
  getScratchPath,
  reportResult,
  runMedianOfThree,
  timeCli,
  timeProcess,
} from './measure';

/** Each script takes an LDA-C path and K, and prints the fit's duration in seconds and its log-likelihood or bound. */
const READ_COUNTS_SCRIPT = `
import sys, time
documents = [[f'w{term}' for pair in line.split()[1:] for term, count in [pair.split(':')] for _ in range(int(count))] for line in open(sys.argv[1])]`;
const TOMOTOPY_SCRIPT = `${READ_COUNTS_SCRIPT}
import tomotopy
model = tomotopy.LDAModel(k=int(sys.argv[2]), alpha=0.1, eta=0.01, seed=1)
model.optim_interval = 0
for words in filter(None, documents): model.add_doc(words)
started = time.time()
model.train(int(sys.argv[3]), workers=2)
print(time.time() - started, model.ll_per_word)`;
const TOPICA_SCRIPT = `${READ_COUNTS_SCRIPT}
import pandas, topica
meta = pandas.read_csv(sys.argv[1].replace('.ldac', '.meta.csv'))
started = time.time()
model = topica.STM(int(sys.argv[2])).fit(documents, formula='~ rating + s(day)', data=meta)
print(time.time() - started, model.bound)`;

const runPythonScript = (python, script, ...args) =>
  timeProcess(python, ['-c', script, ...args], { RAYON_NUM_THREADS: '2' })
    .stdout.trim()
    .split(/\s+/)
    .slice(-2)
    .map(Number);

function checkPeerInstalled(name, command, advice) {
  if (!command) reportResult(`${name} is not installed`, advice);
  return command;
}

function compareLdaSamplers(name, ldacPath, topicCount, { mallet, tomotopy }) {
  const iterations = topicCount > 100 ? 100 : 200;
  const peerEquivalentArgs = ['--init', 'random', '--iterations', iterations, '--alpha', 0.1, '--beta', 0.01];
  const cliRun = runMedianOfThree(() => timeCli('fit', ldacPath, '--topics', topicCount, ...peerEquivalentArgs));
  const label = `LDA, ${name}, K = ${topicCount}`;
  reportResult(label, `${formatTimeAndMemory(cliRun)}, log p ${cliRun.result.logLikelihood.toFixed(3)}`);
  const reportComparison = (peerName, peerSeconds, likelihood, targetSpeedup) => {
    const isMet = peerSeconds / cliRun.seconds >= targetSpeedup && cliRun.result.logLikelihood >= likelihood - 0.02;
    reportResult(
      `${label}, against ${peerName}`,
      `${(peerSeconds / cliRun.seconds).toFixed(1)} times (${formatSeconds(peerSeconds)}, log p ${likelihood.toFixed(3)})`,
      targetSpeedup ? `${targetSpeedup} times` : '',
      targetSpeedup ? isMet : undefined,
    );
  };
  if (mallet) {
    const malletInputPath = ensureCachedInput(`${name}.mallet`, (path) => {
      const lines = readFileSync(ldacPath, 'utf8')
        .trim()
        .split('\n')
        .map(
          (line, d) =>
            `${d} x ${line.replace(/^\d+/, '').replace(/(\d+):(\d+)/g, (_, term, count) => `w${term} `.repeat(count))}`,
        );
      writeFileSync(getScratchPath('tokens.txt'), lines.join('\n'));
      timeProcess(mallet, [
        'import-file',
        '--input',
        getScratchPath('tokens.txt'),
        '--output',
        path,
        '--keep-sequence',
        '--token-regex',
        'w[0-9]+',
      ]);
    });
    const run = timeProcess(mallet, [
      'train-topics',
      '--input',
      malletInputPath,
      '--num-topics',
      topicCount,
      '--num-iterations',
      iterations,
      '--alpha',
      0.1 * topicCount,
      '--beta',
      0.01,
      '--num-threads',
      2,
      '--show-topics-interval',
      0,
      '--random-seed',
      1,
    ]);
    reportComparison(
      'MALLET',
      run.seconds,
      Number([...run.stderr.matchAll(/LL\/token: (\S+)/g)].at(-1)[1]),
      topicCount > 100 ? 2 : 3,
    );
  }
  if (tomotopy)
    reportComparison('tomotopy', ...runPythonScript(tomotopy, TOMOTOPY_SCRIPT, ldacPath, topicCount, iterations), 4);
}

export function benchmarkLda() {
  const peers = {
    mallet: checkPeerInstalled('MALLET', findExecutable('mallet'), 'put conda-forge’s `mallet` on PATH'),
    tomotopy: findPythonWithModule('tomotopy'),
  };
  const livedoorDirectory = ensureCachedInput('livedoor-counts', (directory) => {
    timeCli('fit', getSharedPath('corpora/livedoor'), '--iterations', 1, '--out', getScratchPath('m.topics'));
    timeCli('export', getScratchPath('m.topics'), '--to', directory);
  });
  for (const topicCount of [20, 100])
    compareLdaSamplers('poliblog5k', getSharedPath('corpora/poliblog5k/poliblog5k.ldac'), topicCount, peers);
  for (const topicCount of [20, 100, 500])
    compareLdaSamplers('livedoor', join(livedoorDirectory, 'corpus.ldac'), topicCount, peers);
}

/** Returns R stm's fit duration in seconds, its bound, and the duration of `estimateEffect` in seconds. */
function runRStm(topicCount, hasContent) {
  const pathPrefix = getSharedPath('corpora/poliblog5k/poliblog5k');
  const script = `
    suppressMessages(library(stm))
    documents <- readLdac("${pathPrefix}.ldac")
    meta <- read.csv("${pathPrefix}.meta.csv", stringsAsFactors = TRUE)
    fitting <- system.time(fit <- stm(documents, readLines("${pathPrefix}.vocab"), K = ${topicCount}, prevalence = ~ rating + s(day), ${hasContent ? 'content = ~ rating,' : ''} data = meta, verbose = FALSE))
    effects <- system.time(estimateEffect(~ rating + s(day), fit, meta))
    cat(fitting[3], tail(fit$convergence$bound, 1), effects[3])`;
  writeFileSync(getScratchPath('fit.R'), script);
  return timeProcess('Rscript', [getScratchPath('fit.R')])
    .stdout.trim()
    .split(/\s+/)
    .slice(-3)
    .map(Number);
}

export function benchmarkTopica() {
  const python = findPythonWithModule('topica');
  const ldacPath = getSharedPath('corpora/poliblog5k/poliblog5k.ldac');
  for (const topicCount of [20, 60]) {
    const [peerSeconds, bound] = python ? runPythonScript(python, TOPICA_SCRIPT, ldacPath, topicCount) : [];
    for (const init of ['clusters', 'spectral']) {
      const cliRun = runMedianOfThree(() =>
        timeCli('fit', ldacPath, '--topics', topicCount, '--init', init, '--prevalence', 'rating + s(day)'),
      );
      const label = `STM, poliblog5k, K = ${topicCount}, from ${init}`;
      reportResult(label, `${formatTimeAndMemory(cliRun)}, bound ${cliRun.result.bound.toFixed(0)}`);
      if (python)
        reportResult(
          `${label}, against topica`,
          `${(peerSeconds / cliRun.seconds).toFixed(1)} times (${formatSeconds(peerSeconds)}, bound ${bound.toFixed(0)})`,
          '8 times',
          peerSeconds / cliRun.seconds >= 8 && cliRun.result.bound >= bound,
        );
    }
  }
}

export function benchmarkStm() {
  const hasR = checkPeerInstalled(
    'R stm',
    spawnSync('Rscript', ['-e', 'library(stm)']).status === 0,
    'install the R package `stm`',
  );
  for (const [topicCount, hasContent, targetSpeedup] of [
    [20, false, 20],
    [60, false, 10],
    [20, true, 30],
  ]) {
    const modelPath = getScratchPath('stm.topics');
    const cliRun = runMedianOfThree(() =>
      timeCli(
        'fit',
        getSharedPath('corpora/poliblog5k'),
        '--topics',
        topicCount,
        '--init',
        'spectral',
        '--prevalence',
        'rating + s(day)',
        ...(hasContent ? ['--content', 'rating'] : []),
        '--out',
        modelPath,
      ),
    );
    const label = `STM, poliblog5k, K = ${topicCount}${hasContent ? ', content `rating`' : ''}`;
    reportResult(label, `${formatTimeAndMemory(cliRun)}, bound ${cliRun.result.bound.toFixed(0)}`);
    const [rFitSeconds, bound, rEffectsSeconds] = hasR ? runRStm(topicCount, hasContent) : [];
    if (hasR)
      reportResult(
        `${label}, against R`,
        `${(rFitSeconds / cliRun.seconds).toFixed(1)} times (${formatSeconds(rFitSeconds)}, bound ${bound.toFixed(0)})`,
        `${targetSpeedup} times`,
        rFitSeconds / cliRun.seconds >= targetSpeedup && cliRun.result.bound > bound * 1.0005,
      );
    if (topicCount !== 20 || hasContent) continue;
    reportResult('Effects for all its topics, calibrating first', formatTimeAndMemory(timeCli('effects', modelPath)));
    const cachedRun = runMedianOfThree(() => timeCli('effects', modelPath));
    reportResult(
      'Effects for all its topics',
      formatTimeAndMemory(cachedRun) +
        (hasR
          ? `; ${(rEffectsSeconds / cachedRun.seconds).toFixed(1)} times R (${formatSeconds(rEffectsSeconds)})`
          : ''),
      '10 times',
      hasR ? rEffectsSeconds / cachedRun.seconds >= 10 : undefined,
    );
  }
}

export function benchmarkJapanese() {
  const directory = getSharedPath('corpora/livedoor');
  const cliRun = runMedianOfThree(() => timeCli('fit', directory));
  reportResult(
    'Raw livedoor to a finished default model',
    `${formatTimeAndMemory(cliRun)}, of which reading ${formatSeconds(cliRun.result.seconds.read)}`,
  );
  if (!checkPeerInstalled('MeCab', findExecutable('mecab'), 'install `mecab` with IPADIC in UTF-8')) return;
  const textPath = ensureCachedInput('livedoor.txt', (path) =>
    writeFileSync(
      path,
      Buffer.concat(
        readdirSync(directory, { recursive: true })
          .filter((name) => name.endsWith('.txt'))
          .map((name) => readFileSync(join(directory, name))),
      ),
    ),
  );
  const mecabSeconds = runMedianOfThree(() =>
    timeProcess('mecab', ['-b', 1_000_000, '-o', getScratchPath('mecab.out'), textPath]),
  ).seconds;
  for (const [label, durationSeconds, maxRatio] of [
    ['Reading it', cliRun.result.seconds.read, 0.7],
    ['The whole', cliRun.seconds, 1.3],
  ]) {
    const ratio = durationSeconds / mecabSeconds;
    reportResult(
      `${label}, over MeCab’s tokenization time`,
      `${ratio.toFixed(2)} (${formatSeconds(mecabSeconds)})`,
      `at most ${maxRatio}`,
      ratio <= maxRatio,
    );
  }
}
