/** Starts and stops the processes behind an `Editor`: code-server with the packaged extension, and headless Chromium. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ensureChromium, ensureCodeServer } from './install';
import { runCommand } from './run-command';
import { waitForPromise } from './timeouts';

/** The built-in extensions that the tests need. Each other one would add to the CPU time of every window load. */
const BUILT_IN_EXTENSIONS = ['json', 'markdown-basics', 'markdown-language-features', 'theme-defaults', 'theme-seti'];

const CHROMIUM_FLAGS = [
  '--headless',
  '--remote-debugging-port=0',
  '--no-sandbox',
  '--no-first-run',
  '--disable-gpu',
  '--disable-quic',
  '--disable-dev-shm-usage',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-field-trial-config',
  '--disable-popup-blocking',
  '--disable-back-forward-cache',
  '--password-store=basic',
  '--use-mock-keychain',
  '--hide-scrollbars',
  '--force-color-profile=srgb',
  // Headless Chromium otherwise reports a device without a mouse.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
  // No network access beyond the loopback interface.
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // A window in the background runs at full speed.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
];

/** Keeps the workbench's bytecode between window loads, and skips optimization, which does not pay off in a short test. */
const V8_TUNING_FLAG = '--js-flags=--no-flush-bytecode --max-opt=1 --min-semi-space-size=32';

/** What `Editor.connect` needs. It is serializable, so that vitest can pass it to its workers. */
export interface EditorEndpoint {
  serverUrl: string;
  devToolsUrl: string;
  /** The server's `User` directory: settings and the storage of extensions. */
  userDirectory: string;
  /** Holds the probe's `environment.json`, and one `PID.sock` for each extension host. */
  probeDirectory: string;
}

function removeGrammars(extensionDirectory) {
  const manifestPath = join(extensionDirectory, 'package.json');
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8'));
  delete manifest.contributes.grammars;
  writeFileSync(manifestPath, JSON.stringify(manifest));
}

/**
 * Starts `instanceCount` independent pairs of code-server and Chromium, which share one installation of `topic-lens.vsix`.
 *
 * @param isTuned whether to save CPU time with Node's compile cache, no syntax highlighting and `V8_TUNING_FLAG`,
 * which would distort benchmarks and screenshots
 */
export async function startEditorProcesses(instanceCount, { isTuned = false } = {}) {
  const { nodePath, entryPath, builtInExtensionsDirectory } = ensureCodeServer();
  const chromiumPath = ensureChromium();
  const rootDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'topic-lens-editor-')));
  const extensionsDirectory = join(rootDirectory, 'extensions');
  const probeExtensionDirectory = join(extensionsDirectory, 'topic-lens-tests.probe-1.0.0');
  const children = [];

  const getServerArguments = (directory) => [
    entryPath,
    ...['--config', join(directory, 'config.yaml'), '--user-data-dir', join(directory, 'data')],
    ...['--extensions-dir', extensionsDirectory, '--builtin-extensions-dir', join(rootDirectory, 'built-in')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  const serverEnvironment = {
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    ...(isTuned && { NODE_COMPILE_CACHE: join(rootDirectory, 'compile-cache') }),
  };

  /** Spawns a process group, and returns the first match of `urlPattern` in its output. */
  function spawnListener(name, command, args, env, urlPattern) {
    const child = spawn(command, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    children.push(child);
    const { promise, resolve: resolveUrl, reject } = Promise.withResolvers();
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (chunk) => {
        output = (output + chunk).slice(-10_000);
        const match = urlPattern.exec(output);
        if (match) resolveUrl(match[0]);
      });
    child.on('error', reject);
    child.on('exit', (code, signal) => reject(new Error(`${name} exited with ${signal ?? code}:\n${output}`)));
    return waitForPromise(promise, `${name} to print the URL that it listens on`);
  }

  async function startInstance(index): Promise<EditorEndpoint> {
    const directory = join(rootDirectory, String(index));
    const [userDirectory, probeDirectory] = [join(directory, 'data/User'), join(directory, 'probe')];
    for (const path of [userDirectory, probeDirectory]) mkdirSync(path, { recursive: true });
    const languagePack = {
      hash: 'stub',
      label: '日本語',
      extensions: [{ extensionIdentifier: { id: 'topic-lens-tests.probe' }, version: '1.0.0' }],
      translations: { vscode: join(probeExtensionDirectory, 'ja.json') },
    };
    writeFileSync(join(directory, 'data/languagepacks.json'), JSON.stringify({ ja: languagePack }));
    const [serverUrl, devToolsUrl] = await Promise.all([
      spawnListener(
        'code-server',
        nodePath,
        [
          ...getServerArguments(directory),
          ...['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-getting-started-override'],
          ...['--reconnection-grace-time', '5'],
        ],
        { ...serverEnvironment, TOPIC_LENS_PROBE_DIRECTORY: probeDirectory },
        /http:\/\/127\.0\.0\.1:\d+(?=\/)/,
      ),
      spawnListener(
        'Chromium',
        chromiumPath,
        [
          ...CHROMIUM_FLAGS,
          ...(isTuned ? [V8_TUNING_FLAG] : []),
          `--user-data-dir=${join(directory, 'chromium')}`,
          'about:blank',
        ],
        process.env,
        /ws:\/\/127\.0\.0\.1:\S+(?=\s)/,
      ),
    ]);
    return { serverUrl, devToolsUrl, userDirectory, probeDirectory };
  }

  const getRunningChildren = () =>
    children.filter(({ pid, exitCode, signalCode }) => pid && exitCode === null && signalCode === null);
  const killChildren = () => getRunningChildren().forEach(({ pid }) => process.kill(-pid, 'SIGKILL'));
  // The process groups are detached, so they would outlive an interrupted run.
  process.once('exit', killChildren);

  async function stop() {
    const exits = getRunningChildren().map((child) => once(child, 'exit'));
    process.off('exit', killChildren);
    killChildren();
    await waitForPromise(Promise.all(exits), 'code-server and Chromium to exit');
    rmSync(rootDirectory, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    for (const name of BUILT_IN_EXTENSIONS) {
      const copyDirectory = join(rootDirectory, 'built-in', name);
      cpSync(join(builtInExtensionsDirectory, name), copyDirectory, { recursive: true });
      if (isTuned) removeGrammars(copyDirectory);
    }
    cpSync('test/helpers/probe', probeExtensionDirectory, { recursive: true });
    runCommand(nodePath, [...getServerArguments(rootDirectory), '--install-extension', resolve('topic-lens.vsix')], {
      env: serverEnvironment,
    });
    const endpoints = await Promise.all(Array.from({ length: instanceCount }, (_, index) => startInstance(index)));
    return { endpoints, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
