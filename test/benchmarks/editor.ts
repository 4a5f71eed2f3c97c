/** Benchmarks of fits and of response times in the real editor. */
import Papa from 'papaparse';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startJobWorker } from '../../src/workers/client';
import { Editor } from '../helpers/editor';
import { getSharedPath } from '../helpers/shared-data';
import { waitForPromise } from '../helpers/timeouts';
import { ensureFileCorpus, ensureTableCorpus } from './inputs';
import { formatSeconds, getScratchPath, reportResult, timeCli } from './measure';

/** Bounds the loops that the benchmarks run inside the panel, which have no timeout of their own. */
const BENCHMARK_TIMEOUT_MS = 1_800_000;

const reportMilliseconds = (label, value, limit) =>
  reportResult(label, `${value.toFixed(0)} ms`, `within ${limit} ms`, value <= limit);

async function withEditor(runBenchmark) {
  const editor = new Editor();
  try {
    await editor.launch({ timeoutMs: 600_000 });
    await waitForPromise(runBenchmark(editor), 'the editor benchmark to finish', BENCHMARK_TIMEOUT_MS);
  } finally {
    await editor.close();
  }
}

/** Returns the duration of a command in seconds, and the longest delay of the extension host's event loop during it. */
function timeCommand(editor, command) {
  return editor.evaluateInHost(async (vscode, probe, id) => {
    const delays = probe.require('node:perf_hooks').monitorEventLoopDelay({ resolution: 5 });
    delays.enable();
    const startTime = performance.now();
    await vscode.commands.executeCommand(id);
    delays.disable();
    return { durationSeconds: (performance.now() - startTime) / 1000, maxDelayMs: delays.max / 1e6 };
  }, command);
}

async function measureActivation(editor) {
  await editor.executeCommand('workbench.action.showRuntimeExtensions');
  const text = await editor.page
    .locator('.runtime-extensions-editor .extension', { hasText: 'Topic Lens' })
    .first()
    .locator('.activation-time')
    .textContent();
  await editor.executeCommand('workbench.action.closeAllEditors');
  reportMilliseconds('Activation, as the editor reports it', Number(/(\d+)\s*ms/.exec(text)[1]), 50);
}

/** Edits a 20 kB text and requests its code lenses immediately, without the debounce. */
async function measureLensUpdate(editor, label, text) {
  const times = await editor.evaluateInHost(async (vscode, _, content) => {
    const textEditor = await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ content, language: 'markdown' }),
    );
    const durations = [];
    for (let edit = 0; edit < 9; edit++) {
      await textEditor.edit((builder) => builder.insert(new vscode.Position(0, 0), 'a '));
      const startTime = performance.now();
      await vscode.commands.executeCommand('vscode.executeCodeLensProvider', textEditor.document.uri);
      durations.push(performance.now() - startTime);
      // Part of the workload: a typing interval longer than the extension's debounce.
      await new Promise((resolve) => setTimeout(resolve, 600));
    }
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    return durations.sort((a, b) => a - b);
  }, text);
  reportMilliseconds(label, times[4], 100);
}

export const benchmarkEditor = () =>
  withEditor(async (editor) => {
    await editor.openWorkspace('dist/samples/state-of-the-union');
    await measureActivation(editor);
    reportResult(
      'Workers started in a workspace with no model',
      (await editor.evaluateInHost((_, probe) => probe.listWorkers())).length,
    );
    reportResult(
      'The English sample, in the editor',
      formatSeconds((await timeCommand(editor, 'topicLens.fit')).durationSeconds),
    );
    await measureLensUpdate(
      editor,
      'A lens after an edit, 20 kB of English',
      readFileSync('dist/samples/state-of-the-union/2010-obama.md', 'utf8').slice(0, 20_000),
    );

    const directory = getScratchPath('livedoor');
    rmSync(directory, { recursive: true, force: true });
    cpSync(getSharedPath('corpora/livedoor'), directory, { recursive: true });
    const heldBackPaths = readdirSync(directory, { recursive: true }).filter(
      (path, i) => path.endsWith('.txt') && i % 21 === 0,
    );
    heldBackPaths.forEach((path, i) => renameSync(join(directory, path), getScratchPath(`held-back-${i}`)));
    writeFileSync(join(directory, 'topic-lens.json'), '{"topics": 20}');
    await editor.openWorkspace(directory);
    // The editor's own startup would add to the event loop delay.
    await editor.waitForHostIdle();
    const fitTiming = await timeCommand(editor, 'topicLens.fit');
    reportResult('Raw livedoor, K = 20, in the editor', formatSeconds(fitTiming.durationSeconds));
    reportMilliseconds('The extension host’s longest stall meanwhile', fitTiming.maxDelayMs, 100);
    await measureLensUpdate(
      editor,
      'A lens after an edit, 20 kB of Japanese',
      readFileSync(getSharedPath('corpora/kokoro/kokoro.csv'), 'utf8').slice(0, 6700),
    );

    // The editor does not show its reading time, so that is taken from the engine, with the cache that the editor uses.
    const jobEnvironment = { storageDirectory: mkdtempSync(getScratchPath('storage-')), threads: 2 };
    const measureReading = async () => {
      const job = startJobWorker({ distDirectory: join(process.cwd(), 'dist') }, { reportProgress() {} });
      const summary = await job.call(
        'fitModel',
        { source: { roots: [{ name: '', path: directory }], target: '' }, overrides: { iterations: 1 } },
        jobEnvironment,
      );
      await job.close();
      return summary.seconds.read;
    };
    await editor.closeWindow();
    const coldSeconds = await measureReading();
    heldBackPaths.forEach((path, i) => renameSync(getScratchPath(`held-back-${i}`), join(directory, path)));
    const warmSeconds = await measureReading();
    reportResult(
      'Reading livedoor again after 5% more files, over the first time',
      `${(warmSeconds / coldSeconds).toFixed(2)} (${formatSeconds(warmSeconds)})`,
      'under 0.3',
      warmSeconds / coldSeconds < 0.3,
    );
  });

/** Returns the milliseconds from a change of a control until the response is painted. */
function measureResponse(editor, label, choice) {
  return editor.panel.locator('html').evaluate(
    async (_, [name, value]) => {
      const control =
        document.querySelector(`vscode-dropdown[aria-label="${name}"]`) ?? document.querySelector('vscode-text-field');

      const startTime = performance.now();
      control.value = value;
      control.dispatchEvent(new Event(control.localName === 'vscode-dropdown' ? 'change' : 'input'));
      do await new Promise(requestAnimationFrame);
      while (document.querySelector('[aria-busy=true], .loading'));
      await new Promise(requestAnimationFrame);
      return performance.now() - startTime;
    },
    [label, choice],
  );
}

async function measurePanel(editor, sizeLabel, directory, modelPath, hasLimits) {
  await editor.openWorkspace(directory);
  await editor.evaluateInHost(
    (vscode, _, path) => void vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path)),
    modelPath,
  );
  await editor.panel.locator('.canvas svg').first().waitFor();
  const reportDuration = (label, value, limit) =>
    hasLimits
      ? reportMilliseconds(`${sizeLabel}: ${label}`, value, limit)
      : reportResult(`${sizeLabel}: ${label}`, `${value.toFixed(0)} ms`);
  reportDuration(
    'first paint of the topics after the webview loads',
    await editor.panel.locator('html').evaluate(() => performance.getEntriesByName('first chart')[0].startTime),
    1000,
  );
  await editor.openView('Documents');
  const measureSlowestResponse = async (label, choices) => {
    let maxDurationMs = 0;
    for (const choice of choices) maxDurationMs = Math.max(maxDurationMs, await measureResponse(editor, label, choice));
    return maxDurationMs;
  };
  reportDuration('sort', await measureSlowestResponse('Sort by', ['5', '40', '77']), 200);
  reportDuration(
    'filter by topic, or by words',
    Math.max(
      await measureSlowestResponse('Counted under', ['3', '60', '0']),
      await measureSlowestResponse('Name or words', ['ba', 'bababa']),
    ),
    200,
  );
  await editor.openView('Topic');
  reportDuration('change of topic', await measureSlowestResponse('Topic', ['5', '40', '77']), 200);
  reportResult(
    `${sizeLabel}: the extension host’s memory`,
    `${((await editor.evaluateInHost(() => process.memoryUsage().rss)) / 2 ** 20).toFixed(0)} MB`,
  );
}

/** Measures the panel on the survey's rows, repeated to 100,000 with all their 87 columns. */
export function benchmarkSurveyPanel() {
  const tables = readdirSync(getSharedPath('corpora/fukui-survey')).map(
    (name) =>
      Papa.parse(readFileSync(getSharedPath('corpora/fukui-survey', name), 'utf8'), { skipEmptyLines: true }).data,
  );
  const rows = tables.flatMap((tableRows) => tableRows.slice(1));
  const directory = getScratchPath('survey');
  mkdirSync(directory, { recursive: true });
  writeFileSync(
    join(directory, 'a.csv'),
    Papa.unparse([tables[0][0], ...Array.from({ length: 100_000 }, (_, i) => rows[i % rows.length].with(0, i))]),
  );
  writeFileSync(join(directory, 'topic-lens.json'), '{"text": "満足度の理由", "topics": 15}');
  return withEditor(async (editor) => {
    await editor.openWorkspace(directory);
    await editor.runFit();
    /** Returns the milliseconds from a change of a field until the page shows `expectedText`. */
    const measureTextInput = (label, value, expectedText) =>
      editor.panel.getByRole('textbox', { name: label, exact: true }).evaluate(
        async (field, [text, expectedText]) => {
          const startTime = performance.now();
          field.value = text;
          for (const name of ['input', 'change'])
            field.dispatchEvent(new Event(name, { bubbles: true, composed: true }));
          do await new Promise(requestAnimationFrame);
          while (
            document.querySelector('[aria-busy=true], .loading') ||
            !document.body.textContent.includes(expectedText)
          );
          return performance.now() - startTime;
        },
        [value, expectedText],
      );
    await editor.openView('Variables');
    await editor.selectOption('Variable', '回答時の年齢');
    reportMilliseconds(
      '100,000 rows: a change of variable',
      Math.max(
        await measureTextInput('Cut into bands at', '30, 50', '≥ 50'),
        await measureTextInput('Cut into bands at', '40', '≥ 40'),
      ),
      300,
    );
    await editor.openView('Counts');
    reportMilliseconds('100,000 rows: counts out of another base', await measureResponse(editor, 'Out of', '1'), 300);
    await editor.openView('Documents');
    reportMilliseconds(
      '100,000 rows: a change of filter',
      Math.max(
        await measureTextInput('Name or words', '温泉', '温泉'),
        await measureTextInput('Name or words', '恐竜 子供', '恐竜'),
      ),
      300,
    );
    await editor.openView('Codes');
    await editor.panel.getByText('New Code').click();
    reportMilliseconds(
      '100,000 rows: a change of code',
      Math.max(
        await measureTextInput('Any of these words', '駐車', '駐車場'),
        await measureTextInput('None of these', '無料', '無料 ('),
      ),
      300,
    );
  });
}

/** Returns a corpus of `count` distinct rows, each the concatenation of two real titles. */
function generateTitleCorpus(count) {
  const rows = Papa.parse(readFileSync(getSharedPath('corpora/stackoverflow.csv'), 'utf8'), {
    header: true,
    skipEmptyLines: true,
  }).data;
  const createText = (i) =>
    `${rows[i % rows.length].text} ${rows[(i + 1 + Math.floor(i / rows.length)) % rows.length].text}`;
  return ensureFileCorpus(`titles-${count}`, 1, () => [
    'a.csv',
    Papa.unparse(Array.from({ length: count }, (_, i) => ({ text: createText(i) }))),
  ]);
}

/** Measures the document map and the word views, in a model that has just been opened. */
export const benchmarkExploration = () =>
  withEditor(async (editor) => {
    const measureMap = async (source) => {
      const directory = mkdtempSync(getScratchPath('model-'));
      timeCli('fit', source, '--topics', 20, '--out', join(directory, 'm.topics'));
      await editor.openWorkspace(directory);
      await editor.waitForHostIdle();
      await editor.evaluateInHost(
        (vscode, _, path) => void vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path)),
        join(directory, 'm.topics'),
      );
      return editor.panel
        .locator('.canvas svg')
        .first()
        .evaluate(async () => {
          while (!document.querySelector('.map canvas')) await new Promise(requestAnimationFrame);
          return performance.now() - performance.getEntriesByName('first chart')[0].startTime;
        });
    };
    for (const [count, limit] of [
      [10_000, 3000],
      [100_000, 20_000],
    ]) {
      reportMilliseconds(
        `The map of ${count.toLocaleString('en')} documents`,
        await measureMap(generateTitleCorpus(count)),
        limit,
      );
      const frameRate = await editor.panel.locator('.map canvas').evaluate(async (canvas) => {
        canvas.scrollIntoView();
        canvas.dispatchEvent(new KeyboardEvent('keydown', { key: '+' }));
        const startTime = performance.now();
        for (let frame = 0; frame < 60; frame++) {
          canvas.dispatchEvent(
            new KeyboardEvent('keydown', { key: frame % 2 ? 'ArrowLeft' : 'ArrowRight', shiftKey: true }),
          );
          await new Promise(requestAnimationFrame);
        }
        return 60_000 / (performance.now() - startTime);
      });
      reportResult('Panning it', `${frameRate.toFixed(0)} frames a second`, '30', frameRate >= 30);
    }
    await measureMap(getSharedPath('corpora/livedoor'));
    await editor.openView('Vocabulary');
    for (const name of ['Distinctive', 'Network', 'Correspondence']) {
      const durationMs = await editor.panel.getByRole('tab', { name }).evaluate(async (tab) => {
        const startTime = performance.now();
        tab.click();
        do await new Promise(requestAnimationFrame);
        while (document.querySelector('[aria-busy=true], .loading') || !document.querySelector('.canvas svg'));
        return performance.now() - startTime;
      });
      reportMilliseconds(`livedoor: ${name}`, durationMs, 1000);
    }
  });

const createPanelBenchmark = (documentCount, sizeLabel, hasLimits) => () => {
  const directory = ensureTableCorpus(documentCount, { length: 50, topics: 100 });
  timeCli('fit', directory, '--topics', 100, '--iterations', 30, '--out', join(directory, 'm.topics'));
  return withEditor((editor) => measurePanel(editor, sizeLabel, directory, join(directory, 'm.topics'), hasLimits));
};

export const benchmarkPanel = createPanelBenchmark(100_000, '100,000 documents, K = 100', true);
export const benchmarkMillionDocumentPanel = createPanelBenchmark(1_000_000, '1,000,000 documents, K = 100', false);
