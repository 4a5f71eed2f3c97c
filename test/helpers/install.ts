/** Locates or installs code-server and Chromium for the editor tests. A failed installation fails the tests. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import envPaths from 'env-paths';
import { chromium } from 'playwright-core';
import { runCommand } from './run-command';

const CODE_SERVER_VERSION = '4.139.1';
/** The major version of Node that desktop VS Code embeds. */
const EDITOR_NODE_MAJOR_VERSION = 24;
const INSTALL_TIMEOUT_MS = 600_000;

function findExecutable(...names) {
  return names
    .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
    .find(existsSync);
}

function runNpm(directory, ...args) {
  runCommand('npm', [...args, '--no-audit', '--no-fund', '--prefix', directory], {
    cwd: directory,
    timeout: INSTALL_TIMEOUT_MS,
  });
}

/**
 * Installs code-server and its Node from npm into the user's cache directory, unless they are there already.
 * `TOPIC_LENS_CODE_SERVER` names the root directory of another code-server package to run on that Node.
 */
export function ensureCodeServer() {
  const directory = join(envPaths('topic-lens-tests', { suffix: '' }).cache, `code-server-${CODE_SERVER_VERSION}`);
  const installedPackage = join(directory, 'node_modules/code-server');
  const markerPath = join(directory, 'installed');
  if (!existsSync(markerPath)) {
    console.log(`Installing code-server ${CODE_SERVER_VERSION} and Node ${EDITOR_NODE_MAJOR_VERSION} in ${directory}`);
    mkdirSync(directory, { recursive: true });
    const manifest = {
      private: true,
      dependencies: { 'code-server': CODE_SERVER_VERSION, node: String(EDITOR_NODE_MAJOR_VERSION) },
      allowScripts: { node: true },
    };
    writeFileSync(join(directory, 'package.json'), JSON.stringify(manifest));
    // The install scripts of code-server compile or download native modules that the tests do not need.
    for (const prefix of [
      directory,
      ...['lib/vscode', 'lib/vscode/extensions'].map((path) => join(installedPackage, path)),
    ])
      runNpm(prefix, 'install', '--ignore-scripts', '--omit=dev');
    // The install script of `node` fetches the package that contains this platform's binary.
    runNpm(directory, 'rebuild', 'node');
    writeFileSync(markerPath, '');
  }
  const packageDirectory = process.env.TOPIC_LENS_CODE_SERVER ?? installedPackage;
  return {
    nodePath: join(directory, 'node_modules/node/bin/node'),
    entryPath: join(packageDirectory, 'out/node/entry.js'),
    builtInExtensionsDirectory: join(packageDirectory, 'lib/vscode/extensions'),
  };
}

/**
 * Returns the path of Chromium, preferring the headless shell, which uses less CPU. If there is none, installs it with
 * apt-get (as root on Debian) or with Playwright.
 */
export function ensureChromium() {
  const findChromium = () =>
    findExecutable('chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome') ??
    [chromium.executablePath()].find(existsSync);
  if (findChromium()) return findChromium();
  const options = { timeout: INSTALL_TIMEOUT_MS, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  console.log('Installing Chromium');
  if (process.getuid?.() === 0 && findExecutable('apt-get') && existsSync('/etc/debian_version')) {
    runCommand('apt-get', ['update'], options);
    runCommand('apt-get', ['install', '-y', 'chromium-headless-shell', 'fonts-liberation', 'fonts-noto-cjk'], options);
  } else runCommand('npx', ['playwright-core', 'install', 'chromium'], options);
  return findChromium();
}
