/** Benchmarks of the CLI on small, large and skewed inputs. */
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import Papa from 'papaparse';
import { range, sum } from '../../src/common/collections';
import { parseLdac } from '../../src/corpus/vectorization/ldac';
import { createBlockSchedule } from '../../src/models/lda/schedule';
import { createDocx, createPdf, createXlsx } from '../helpers/office-files';
import { getSharedPath } from '../helpers/shared-data';
import { createExcerptGenerator, createSyntheticGenerator, ensureFileCorpus, ensureTableCorpus } from './inputs';
import { formatSeconds, formatTimeAndMemory, getScratchPath, reportResult, runMedianOfThree, timeCli } from './measure';

const MODEL_PATH = getScratchPath('m.topics');

export function benchmarkSmallCorpora() {
  const workloads = [
    ['The English sample', ['dist/samples/state-of-the-union']],
    ['The Japanese sample', ['dist/samples/sports-news-ja']],
    ['341 survey answers, LDA', [getSharedPath('corpora/gadarian.csv')]],
    ['341 survey answers, STM', [getSharedPath('corpora/gadarian.csv'), '--prevalence', 'treatment']],
  ];
  for (const [label, args] of workloads) {
    const run = runMedianOfThree(() => timeCli('fit', ...args));
    reportResult(label, formatTimeAndMemory(run), 'under 1.5 s', run.seconds < 1.5);
  }
}

export function benchmarkMediumCorpora() {
  const generateExcerpt = createExcerptGenerator({ length: 100 });
  const files = ensureFileCorpus('small-files', 20_000, (i) => [`${i}.txt`, generateExcerpt()]);
  const { read } = runMedianOfThree(() => timeCli('fit', files, '--topics', 2, '--iterations', 1)).result.seconds;
  reportResult('Reading 20,000 small English files', formatSeconds(read), '1 s', read <= 1);
  const ctm = runMedianOfThree(() =>
    timeCli('fit', getSharedPath('corpora/banking77.csv'), '--model', 'ctm', '--topics', 77),
  );
  reportResult('CTM on banking77, K = 77', formatTimeAndMemory(ctm), '4 s', ctm.seconds <= 4);
}

/** Fits a wide survey unchanged, with its rows repeated ten times, and with only the text and four other columns. */
export function benchmarkWideSurvey() {
  const [survey, text] = [getSharedPath('corpora/fukui-survey'), '満足度の理由'];
  const months = readdirSync(survey).map((name) => readFileSync(`${survey}/${name}`, 'utf8'));
  const tenfold = ensureFileCorpus('question-tenfold', 10 * months.length, (i) => [
    `${i}.csv`,
    months[i % months.length],
  ]);
  const narrow = ensureFileCorpus('question-narrow', months.length, (i) => {
    const { data, meta } = Papa.parse(months[i], { header: true, skipEmptyLines: true });
    return [`${i}.csv`, Papa.unparse(data, { columns: [...meta.fields.slice(0, 4), text] })];
  });
  const [baseRun, tenfoldRun, narrowRun] = [survey, tenfold, narrow].map((directory) =>
    runMedianOfThree(() => timeCli('fit', directory, '--text', text)),
  );
  const formatRun = (run) => `${formatTimeAndMemory(run)}, of which reading ${formatSeconds(run.result.seconds.read)}`;
  reportResult('One question of fukui-survey', formatRun(baseRun), '0.67 s', baseRun.seconds <= 0.67);
  reportResult(
    'Ten times its rows',
    formatRun(tenfoldRun),
    'at most 10 times',
    tenfoldRun.seconds <= 10 * baseRun.seconds,
  );
  reportResult('Five of its 87 columns', formatRun(narrowRun));
}

export function benchmarkThreadScaling() {
  const poliblog = getSharedPath('corpora/poliblog5k/poliblog5k.ldac');
  for (const [label, args] of [
    ['LDA, K = 100', ['--topics', 100, '--iterations', 300]],
    ['STM, K = 60', ['--topics', 60, '--prevalence', 'rating + s(day)']],
  ]) {
    const [oneThreadSeconds, twoThreadSeconds] = [1, 2].map(
      (count) => runMedianOfThree(() => timeCli('fit', poliblog, ...args, '--threads', count)).seconds,
    );
    reportResult(
      `Two threads against one, poliblog5k, ${label}`,
      `${(oneThreadSeconds / twoThreadSeconds).toFixed(2)} times`,
      '1.8 times',
      oneThreadSeconds / twoThreadSeconds >= 1.8,
    );
  }
  const { partitionCount, blockOffsets, tokenCount } = createBlockSchedule(
    parseLdac('', readFileSync(poliblog), 2632)[0],
    20,
  );
  for (const coreCount of [8, 16]) {
    // Greedy scheduling: the least loaded core takes the next block, and a diagonal's makespan is the maximum load.
    const makespans = range(partitionCount).map((diagonal) => {
      const loads = range(coreCount).map(() => 0);
      for (const block of range(partitionCount))
        loads[loads.indexOf(Math.min(...loads))] +=
          blockOffsets[diagonal * partitionCount + block + 1] - blockOffsets[diagonal * partitionCount + block];
      return Math.max(...loads);
    });
    reportResult(
      `The block schedule of poliblog5k on ${coreCount} cores, by calculation`,
      `${((100 * tokenCount) / coreCount / sum(makespans)).toFixed(0)}% busy`,
    );
  }
}

export function benchmarkTopicCountComparison() {
  const args = [getSharedPath('corpora/poliblog5k'), '--prevalence', 'rating + s(day)'];
  for (const [kind, kindArgs] of [
    ['STM', args],
    ['LDA', args.slice(0, 1)],
  ]) {
    const topicCounts = [5, 10, 15, 20, 30];
    const [compareSeconds, separateSeconds] = [
      timeCli('compare', ...kindArgs, '--topics', topicCounts.join()).seconds,
      sum(topicCounts.map((topics) => timeCli('fit', ...kindArgs, '--topics', topics).seconds)),
    ];
    reportResult(
      `Comparing five K by ${kind} on poliblog5k, over their separate fits`,
      `${(compareSeconds / separateSeconds).toFixed(2)} (${formatSeconds(compareSeconds)})`,
      'at most 1.2',
      compareSeconds / separateSeconds <= 1.2,
    );
  }
}

function benchmarkModelCommands(label) {
  rmSync(getScratchPath('cache'), { recursive: true, force: true });
  reportResult(`${label}: topics`, formatTimeAndMemory(timeCli('topics', MODEL_PATH)));
  reportResult(
    `${label}: effects of 50 levels and a trend`,
    formatTimeAndMemory(timeCli('effects', MODEL_PATH, '--formula', 'region + s(date)')),
  );
  reportResult(
    `${label}: export`,
    formatTimeAndMemory(timeCli('export', MODEL_PATH, '--to', getScratchPath('tables'))),
  );
  reportResult(
    `${label}: report`,
    formatTimeAndMemory(timeCli('report', MODEL_PATH, '--to', getScratchPath('report.html'))),
  );
  rmSync(getScratchPath('tables'), { recursive: true });
}

export function benchmarkLargeCorpora() {
  for (const [kind, args] of [
    ['STM', ['--prevalence', 'arm + s(date)']],
    ['LDA', []],
  ]) {
    const [smallRun, largeRun] = [10_000, 100_000].map((documentCount) =>
      timeCli(
        'fit',
        ensureTableCorpus(documentCount, { length: 300 }, createExcerptGenerator),
        '--topics',
        50,
        '--out',
        MODEL_PATH,
        ...args,
      ),
    );
    const isMet = largeRun.seconds / smallRun.seconds <= 12 && largeRun.megabytes <= 1536;
    reportResult(
      `100,000 excerpts of 300 words, K = 50, ${kind}`,
      `${formatTimeAndMemory(largeRun)}; ${(largeRun.seconds / smallRun.seconds).toFixed(1)} times 10,000`,
      'at most 12 times, 1.5 GB',
      isMet,
    );
  }
  benchmarkModelCommands('Its LDA');
  reportResult(
    'Its LDA: infer 10,000 documents',
    formatTimeAndMemory(
      timeCli('infer', MODEL_PATH, ensureTableCorpus(10_000, { length: 300 }, createExcerptGenerator)),
    ),
  );
}

/** Real text keeps the cluster prior. Synthetic topics fall back to plain LDA, which needs many more sweeps. */
export function benchmarkMillionDocuments() {
  for (const [text, directory] of [
    ['excerpts', ensureTableCorpus(1_000_000, { length: 50 }, createExcerptGenerator)],
    ['planted documents', ensureTableCorpus(1_000_000, { length: 50, topics: 100 })],
  ]) {
    const run = timeCli('fit', directory, '--topics', 100, '--out', MODEL_PATH);
    reportResult(
      `1,000,000 ${text} of 50 words, K = 100, LDA`,
      `${formatTimeAndMemory(run)}, ${run.result.iterations} sweeps`,
      '159 s, within 4 GB',
      run.seconds <= 159 && run.megabytes <= 4096,
    );
    benchmarkModelCommands('Its model');
  }
}

/** Each corpus has 1.5 M tokens, so a duration far from the baseline's indicates a dependence on the corpus's shape. */
export function benchmarkCorpusShapes() {
  const baseline = ensureTableCorpus(5000, { length: 300 });
  const skewedCorpus = ensureFileCorpus('one-huge', 201, (i) => [
    `${i}.txt`,
    createSyntheticGenerator({ length: i === 0 ? 1_440_000 : 300 })(i) + ` ${'x'.repeat(i % 7)}q${i}`,
  ]);
  const largeVocabularyCorpus = ensureFileCorpus('wide', 2, (i) =>
    i === 0
      ? ['topic-lens.json', '{"maxTerms": 200000, "minDocuments": 1}']
      : ['rows.csv', readFileSync(`${ensureTableCorpus(5000, { length: 300, topics: 500, terms: 270_000 })}/rows.csv`)],
  );
  const cases = [
    ['5,000 documents of 300 words, K = 20', [baseline], 'arm'],
    ['K = 21', [baseline, '--topics', 21], 'arm'],
    ['300,000 documents of 5 words', [ensureTableCorpus(300_000, { length: 5 })], 'arm'],
    ['One document with 96% of the words', [skewedCorpus, '--split', 'file'], '1'],
    ['A 200,000-term vocabulary', [largeVocabularyCorpus], 'arm'],
    ['A 50-level covariate', [baseline], 'region'],
  ];
  for (const [label, args, formula] of cases) {
    const [gibbs, em] = [
      ['--iterations', 100],
      ['--iterations', 10, '--model', 'stm', '--prevalence', formula],
    ].map((modelArgs) => timeCli('fit', '--topics', 20, ...args, ...modelArgs));
    reportResult(
      label,
      `100 sweeps of LDA ${formatTimeAndMemory(gibbs)}; 10 iterations of STM ${formatTimeAndMemory(em)}`,
    );
  }
}

/** Times the reading of each format at two sizes, a factor of ten apart, to detect superlinear growth. */
export function benchmarkFileFormats() {
  const generateText = createSyntheticGenerator({ length: 70 });
  const generateLines = (megabytes) => range(megabytes * 2040).map(generateText);
  const splitIntoPages = (textLines) =>
    range(Math.ceil(textLines.length / 60)).map((page) => textLines.slice(60 * page, 60 * page + 60));
  const formats = {
    txt: (textLines) => textLines.join('\n'),
    md: (textLines) => textLines.map((line, i) => (i % 9 ? `${line} *and* [a](b).` : `# ${line}`)).join('\n\n'),
    html: (textLines) => textLines.map((line) => `<p>${line} <b>and</b></p>`).join('\n'),
    csv: (textLines) => `n,text\n${textLines.map((line, i) => `${i},"${line}"`).join('\n')}`,
    jsonl: (textLines) => textLines.map((text) => JSON.stringify({ text })).join('\n'),
    xlsx: (textLines) => createXlsx([['n', 'text'], ...textLines.map((line, i) => [i, line])]),
    docx: createDocx,
    pdf: (textLines) => createPdf(splitIntoPages(textLines)),
  };
  const measureReading = (directory) => timeCli('fit', directory, '--topics', 2, '--iterations', 1);
  for (const [extension, encode] of Object.entries(formats)) {
    const [smallFileRun, largeFileRun] = [5, 50].map((megabytes) =>
      measureReading(
        ensureFileCorpus(`read-${megabytes}-${extension}`, 1, () => [
          `a.${extension}`,
          encode(generateLines(megabytes)),
        ]),
      ),
    );
    const [fewFilesRun, manyFilesRun] = [2000, 20_000].map((count) =>
      measureReading(
        ensureFileCorpus(`read-${count}-${extension}`, count, (i) => [
          `${i}.${extension}`,
          encode(range(5).map(generateText)),
        ]),
      ),
    );
    const formatReadTimes = (runs) => runs.map(({ result }) => result.seconds.read.toFixed(1)).join(' and ');
    reportResult(
      `Reading .${extension}`,
      `one file of 5 and of 50 MB: ${formatReadTimes([smallFileRun, largeFileRun])} s, ${largeFileRun.megabytes.toFixed(0)} MB; 2,000 and 20,000 files: ${formatReadTimes([fewFilesRun, manyFilesRun])} s`,
    );
  }
}
