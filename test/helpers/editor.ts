/** Drives a real VS Code (code-server) with the packaged extension through a browser, as a user would. */
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { startEditorProcesses, type EditorEndpoint } from './editor-processes';
import { TEST_TIMEOUT_MS, waitUntil } from './polling';
import { waitForPromise } from './timeouts';

const VIEWPORT = { width: 1400, height: 900 };

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.colorTheme': 'Light Modern',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  // A webview takes the focus asynchronously, and would close a command palette that was opened meanwhile.
  'workbench.quickOpen.closeOnFocusLost': false,
  'security.workspace.trust.enabled': false,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'editor.unicodeHighlight.ambiguousCharacters': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'chat.disableAIFeatures': true,
};

/** The panel's tab groups in order, each as its English title followed by those of its views. */
const TAB_GROUPS = [
  ['Overview', 'Summary', 'Report'],
  ['Topics', 'Topic', 'Wording', 'Correlations', 'Tree'],
  ['Documents', 'List', 'Review Answers'],
  ['Findings', 'Counts', 'Contrasts', 'Outcomes'],
  ['Words', 'Distinctive', 'Network', 'Correspondence', 'Vocabulary', 'Suggested terms'],
  ['Data', 'Variables', 'Codes', 'Files and rows', 'Notices'],
  ['Checks', 'Diagnostics', 'Validation', 'Topic Counts'],
];

const FIT_SUMMARY_PATTERN = /Found \d+ topics|個のトピックが見つかりました/;

/**
 * Runs in every frame before its scripts. In a webview, keeps the ids of the birpc requests that the extension has not
 * responded to in `pendingRequestIds`.
 */
const TRACK_PENDING_REQUESTS = `{
  let acquireApi;
  Object.defineProperty(globalThis, 'acquireVsCodeApi', {
    configurable: true,
    set: (value) => (acquireApi = value),
    get: () => acquireApi && (() => {
      const api = acquireApi();
      const ids = (globalThis.pendingRequestIds = new Set());
      addEventListener('message', ({ data }) => data?.t === 's' && ids.delete(data.i));
      const postMessage = (message) => {
        if (message?.t === 'q' && message.i) ids.add(message.i);
        api.postMessage(message);
      };
      return { ...api, postMessage };
    }),
  });
}`;

/** Returns false if the process has exited. */
function sendSignal(processId, signal) {
  try {
    return process.kill(processId, signal);
  } catch {
    return false;
  }
}

export class Editor {
  /** Content security policy violations that the pages logged, and uncaught errors of the panel. */
  readonly pageErrors = [];
  endpoint: EditorEndpoint;
  context;
  /** The window that the methods act on. */
  page;
  timeoutMs;
  private browser;
  private translations = {};
  /** The process id of the extension host of each open window. */
  private readonly hostProcessIds = new Map();
  private stopProcesses;

  /** Starts an editor for this instance alone. `options` are those of `connect`. */
  async launch(options) {
    const { endpoints, stop } = await startEditorProcesses(1);
    this.stopProcesses = stop;
    await this.connect(endpoints[0], options);
  }

  /**
   * Connects to a running editor, and resets its settings and storage.
   *
   * All workspaces open in the browser's first page, whose renderer keeps the compiled workbench. That halves the CPU
   * time of a window load.
   *
   * @param environment variables to set in each extension host
   */
  async connect(endpoint, { settings = {}, locale = 'en', environment = {}, timeoutMs = TEST_TIMEOUT_MS } = {}) {
    this.endpoint = endpoint;
    this.timeoutMs = timeoutMs;
    if (locale !== 'en') this.translations = JSON.parse(readFileSync(`l10n/bundle.l10n.${locale}.json`, 'utf8'));
    this.browser = await chromium.connectOverCDP(endpoint.devToolsUrl, { timeout: timeoutMs });
    [this.context] = this.browser.contexts();
    this.context.setDefaultTimeout(timeoutMs);
    this.context.on('dialog', (dialog) => dialog.accept().catch(() => {}));
    this.context.on('console', (message) => {
      if (/Content Security Policy/.test(message.text()) && !/workbench/.test(message.location().url))
        this.pageErrors.push(message.text());
    });
    this.context.on('weberror', (webError) => {
      const { stack = '' } = webError.error();
      if (/panel\.js/.test(stack)) this.pageErrors.push(stack);
    });
    await this.context.addInitScript(TRACK_PENDING_REQUESTS);
    // tsx wraps the named functions of an evaluated callback in calls to `__name`.
    await this.context.addInitScript('globalThis.__name = (f) => f');
    this.page = await this.waitUntil('the browser’s first page', () => this.context.pages()[0]);
    await this.closeAllWindows();

    const session = await this.context.newCDPSession(this.page);
    await this.waitForPromise(
      'the browser to clear its storage',
      session.send('Storage.clearDataForOrigin', {
        origin: endpoint.serverUrl,
        storageTypes: 'indexeddb,local_storage',
      }),
    );
    await this.page.evaluate(() => sessionStorage.clear());
    rmSync(endpoint.userDirectory, { recursive: true, force: true, maxRetries: 5 });
    mkdirSync(endpoint.userDirectory);
    writeFileSync(join(endpoint.userDirectory, 'settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
    writeFileSync(join(endpoint.userDirectory, 'argv.json'), JSON.stringify({ locale }));
    writeFileSync(join(endpoint.probeDirectory, 'environment.json'), JSON.stringify(environment));
  }

  /** Closes the windows and disconnects. Stops the editor's processes if `launch` started them. */
  async close() {
    try {
      if (this.page) await this.closeAllWindows();
      if (this.browser) await this.waitForPromise('the browser to disconnect', this.browser.close());
    } finally {
      await this.stopProcesses?.();
    }
  }

  waitUntil(description, predicate) {
    return waitUntil(description, predicate, this.timeoutMs);
  }

  private waitForPromise(description, promise) {
    return waitForPromise(promise, description, this.timeoutMs);
  }

  /** Opens a directory or a `.code-workspace` file in place of the current window. */
  async openWorkspace(path) {
    await this.closeWindow();
    await this.page.setViewportSize(VIEWPORT);
    const parameter = path.endsWith('.code-workspace') ? 'workspace' : 'folder';
    await this.loadWindow(() =>
      this.page.goto(`${this.endpoint.serverUrl}/?${parameter}=${encodeURIComponent(resolve(path))}`),
    );
  }

  /** Opens `path` in a second window, runs `action` on that window, and closes it. */
  async runInSecondWindow(path, action) {
    const firstPage = this.page;
    this.page = await this.context.newPage();
    try {
      await this.openWorkspace(path);
      await action(firstPage);
    } finally {
      await this.closeWindow();
      await this.page.close();
      this.page = firstPage;
    }
  }

  /** Runs Reload Window, which saves the workbench state first. A reload by the browser does not wait for that. */
  reloadWindow() {
    return this.loadWindow(() =>
      Promise.all([this.page.waitForEvent('load'), this.startCommand('workbench.action.reloadWindow')]),
    );
  }

  /** Unloads the workbench, and terminates its extension host. */
  async closeWindow() {
    // A page of the same origin keeps the renderer process.
    const blankUrl = `${this.endpoint.serverUrl}/healthz`;
    if (this.page.url() !== blankUrl) await this.page.goto(blankUrl);
    const processId = this.hostProcessIds.get(this.page);
    this.hostProcessIds.delete(this.page);
    if (!processId) return;
    // The page's disconnect message can be lost as it unloads, and the host would then wait for a reconnection.
    sendSignal(processId, 'SIGTERM');
    await this.waitUntil(`extension host ${processId} to exit`, () => !sendSignal(processId, 0));
  }

  private async closeAllWindows() {
    for (const page of this.context.pages()) if (page !== this.page) await page.close();
    await this.closeWindow();
  }

  private listProbeSockets() {
    return readdirSync(this.endpoint.probeDirectory).filter((name) => name.endsWith('.sock'));
  }

  /** Runs `navigate`, and waits until Topic Lens is active in the new extension host. */
  private async loadWindow(navigate) {
    const previousSockets = new Set(this.listProbeSockets());
    await navigate();
    const socketName = await this.waitUntil('the probe’s socket in a new extension host', () =>
      this.listProbeSockets().find((name) => !previousSockets.has(name)),
    );
    this.hostProcessIds.set(this.page, parseInt(socketName));
    await this.page.locator('.activitybar a[aria-label^="Topic Lens"]').waitFor();
    await this.evaluateInHost(
      async (vscode) => void (await vscode.extensions.getExtension('topic-lens.topic-lens').activate()),
    );
  }

  /** Evaluates `callback(vscode, probe, argument)` in the extension host. `callback` must not be a closure. */
  async evaluateInHost(callback, argument?) {
    const socketPath = join(this.endpoint.probeDirectory, `${this.hostProcessIds.get(this.page)}.sock`);
    const response = new Promise((resolveResponse, reject) => {
      request({ socketPath, method: 'POST', agent: false }, resolveResponse)
        .on('error', reject)
        .end(JSON.stringify({ source: String(callback), argument }));
    });
    const { value, error } = await this.waitForPromise(
      `the extension host to evaluate \`${callback}\` with ${JSON.stringify(argument)?.slice(0, 200)}`,
      response.then(json),
    );
    if (error) throw new Error(error);
    return value;
  }

  /** Waits until the event loop of the extension host is under 5% utilized for a whole second, as it is after startup. */
  waitForHostIdle() {
    return this.waitUntil('the extension host to be idle', () =>
      this.evaluateInHost(async (_, probe) => {
        const initialUtilization = performance.eventLoopUtilization();
        await probe.require('node:timers/promises').setTimeout(1000);
        return performance.eventLoopUtilization(initialUtilization).utilization < 0.05;
      }),
    );
  }

  /** Executes a command by its id, as test setup. The command under test goes through `runPaletteCommand`. */
  executeCommand(id, ...args) {
    return this.evaluateInHost(
      async (vscode, _, call) => void (await vscode.commands.executeCommand(...call)),
      [id, ...args],
    );
  }

  /** Executes a command without waiting for its result. */
  startCommand(id) {
    return this.evaluateInHost((vscode, _, commandId) => void vscode.commands.executeCommand(commandId), id);
  }

  /** Executes a command with the `Uri` of `path`, as the Explorer's context menu does. */
  executeFileCommand(id, path) {
    return this.evaluateInHost(
      async (vscode, _, call) => void (await vscode.commands.executeCommand(call.id, vscode.Uri.file(call.path))),
      { id, path },
    );
  }

  async runPaletteCommand(title) {
    // The previous quick input closes asynchronously, and would close the palette with it.
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
    await this.executeCommand('workbench.action.quickOpen', `>Topic Lens: ${title}`);
    await this.quickPickRows
      .filter({ hasText: `Topic Lens: ${title}` })
      .first()
      .click();
  }

  get quickInputField() {
    return this.page.locator('.quick-input-box input');
  }

  get quickPickRows() {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }

  private getQuickInputTitle(title) {
    return this.page.locator('.quick-input-title', { hasText: title });
  }

  /** Waits for the quick input whose title matches `title`, and for its items. */
  waitForQuickInput(title) {
    return this.waitUntil(`the quick input “${title}”`, () =>
      this.page
        .locator('.quick-input-widget:not(:has(.quick-input-progress.active))')
        .locator('.quick-input-title', { hasText: title })
        .isVisible(),
    );
  }

  /** Waits for the quick input whose title matches `title`, enters `text` if given, and accepts. */
  async answerQuickInput(title, text?) {
    await this.waitForQuickInput(title);
    if (text !== undefined) await this.quickInputField.fill(text);
    await this.waitUntil(`an item to accept in the quick input “${title}”`, () =>
      this.page.locator('.quick-input-list').evaluate(
        (list) =>
          // An input box hides the list, and a multiple-choice list has no focused row.
          list.style.display === 'none' || list.querySelector('.monaco-list-row.focused, [role=checkbox]') !== null,
      ),
    );
    await this.quickInputField.press('Enter');
    await this.waitUntil(`the quick input “${title}” to close`, () => this.getQuickInputTitle(title).isHidden());
  }

  /** Enters `path` in the workbench's file dialog, and accepts. */
  async answerFileDialog(path) {
    const waitForRow = (name) => this.quickPickRows.getByText(name, { exact: true }).waitFor();
    // The dialog overwrites its field when it has listed the initial directory.
    await waitForRow('..');
    const initialDirectory = (await this.quickInputField.inputValue()).replace(/\/[^/]*$/, '');
    if (initialDirectory === dirname(path)) await this.quickInputField.fill(path);
    else {
      // It also ignores Enter until it has listed the new directory. A marker row shows when it has.
      const markerName = '0-marker';
      mkdirSync(join(dirname(path), markerName));
      await this.quickInputField.fill(path);
      await waitForRow(markerName);
      rmdirSync(join(dirname(path), markerName));
    }
    await this.quickInputField.press('Enter');
  }

  /** Runs a fit command from the palette, and waits for the new model. */
  async runFit(title = 'Fit Topics') {
    await this.runPaletteCommand(title);
    await this.waitForFit();
  }

  /** Waits for a fit's summary message and for the panel, then clears the message so that the next fit's is distinct. */
  async waitForFit() {
    const summary = this.page.locator('.notification-list-item, .statusbar').filter({ hasText: FIT_SUMMARY_PATTERN });
    await waitUntil('the summary message of a fit', () => summary.first().isVisible(), 2 * this.timeoutMs);
    await this.waitForPanelIdle();
    await this.evaluateInHost((vscode) => void vscode.window.setStatusBarMessage(' ', 9000));
    await this.executeCommand('notifications.clearAll');
    await this.waitUntil('the summary message of a fit to be cleared', () => summary.first().isHidden());
  }

  getNotification(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  getTreeItems(paneIndex = 0) {
    return this.page.locator('.sidebar .pane').nth(paneIndex).locator('[role=treeitem]');
  }

  get codeLenses() {
    return this.page.locator('.codelens-decoration:visible');
  }

  /** The content frame of the visible webview. */
  get panel() {
    return this.page
      .locator('iframe.webview.ready:visible')
      .last()
      .contentFrame()
      .locator('#active-frame')
      .contentFrame();
  }

  /** Opens the panel's view or tab group named `title`, in the editor's language. */
  async openView(title) {
    const matchesTitle = (englishTitle) => (this.translations[englishTitle] ?? englishTitle) === title;
    const groupIndex = TAB_GROUPS.findIndex((titles) => titles.some(matchesTitle));
    if (groupIndex < 0) throw new Error(`TAB_GROUPS has no view titled “${title}”.`);
    const tabLists = this.panel.locator('nav [role=tablist]');
    const groupTab = tabLists.first().locator('[role=tab]').nth(groupIndex);
    const isGroupTitle = matchesTitle(TAB_GROUPS[groupIndex][0]);
    if (!isGroupTitle && (await groupTab.getAttribute('aria-selected')) !== 'true') await groupTab.click();
    await tabLists
      .nth(isGroupTitle ? 0 : 1)
      .getByRole('tab', { name: title, exact: true })
      .click();
    await this.waitForPanelIdle();
  }

  /** Waits until the panel has no pending request and no loading indicator, and its charts have their final width. */
  waitForPanelIdle() {
    const isIdle = () =>
      this.panel.locator('body:has(main)').evaluate(async () => {
        const isBusy = () =>
          globalThis.pendingRequestIds.size > 0 || document.querySelector('.loading, [aria-busy=true]');
        // Polling inside the frame is much cheaper than resolving the frame again.
        for (let attempt = 0; attempt < 50 && isBusy(); attempt++)
          await new Promise((resume) => setTimeout(resume, 20));
        // A resize reaches a chart through a ResizeObserver and then an animation frame.
        for (let frameIndex = 0; frameIndex < 2 && !isBusy(); frameIndex++) await new Promise(requestAnimationFrame);
        return !isBusy();
      });
    return waitUntil('the panel to finish its requests and render', isIdle, 2 * this.timeoutMs);
  }

  async selectOption(label, optionText) {
    const control = this.panel.locator(`:is(vscode-dropdown, input[role=combobox])[aria-label="${label}"]`).last();
    await control.click();
    const options = control.locator('..').locator('vscode-option, li[role=option]');
    await options.filter({ hasText: optionText }).first().click();
    await this.waitForPanelIdle();
  }

  /** Sets the width of the window, and waits for the panel to be laid out in it. */
  async resizeWindow(width, height = VIEWPORT.height) {
    await this.page.setViewportSize({ width, height });
    await this.waitUntil(`the editor area to fill a window ${width} px wide`, () =>
      this.page.locator('.part.statusbar').evaluate((bar, expectedWidth) => bar.offsetWidth === expectedWidth, width),
    );
    await this.waitForPanelIdle();
  }

  /** Sets the colour theme by its id, and waits for the panel to apply it. */
  async setTheme(themeId) {
    await this.updateSetting('workbench.colorTheme', themeId);
    await this.panel.locator(`body[data-vscode-theme-id="${themeId}"]`).waitFor();
  }

  openFile(path, viewColumn = 1) {
    return this.evaluateInHost(
      async (vscode, _, file) =>
        void (await vscode.window.showTextDocument(vscode.Uri.file(file.path), { viewColumn: file.viewColumn })),
      { path: resolve(path), viewColumn },
    );
  }

  /** Returns the active editor's path, and the 1-based number and the text of its cursor's line. */
  getCursor() {
    return this.evaluateInHost(
      ({ window: { activeTextEditor: textEditor } }) =>
        textEditor && {
          path: textEditor.document.uri.fsPath,
          line: textEditor.selection.active.line + 1,
          text: textEditor.document.lineAt(textEditor.selection.active.line).text,
        },
    );
  }

  updateSetting(key, value) {
    return this.evaluateInHost(
      (vscode, _, setting) => vscode.workspace.getConfiguration().update(setting.key, setting.value, true),
      { key, value },
    );
  }

  /** Writes `test-output/NAME.png` if `TOPIC_LENS_TEST_SCREENSHOTS` is set. */
  async saveScreenshot(name) {
    if (process.env.TOPIC_LENS_TEST_SCREENSHOTS)
      await this.page.screenshot({ path: `test-output/${name}.png`, animations: 'disabled' });
  }
}
