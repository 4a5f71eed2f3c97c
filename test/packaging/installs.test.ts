/** Each distribution of Topic Lens works outside the checkout. The `.vsix` is also what the editor's tests install. */
import { readFileSync, statSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { runCommand } from '../helpers/run-command';
import { createWorkspace } from '../helpers/workspace';

const [, EXAMPLE_PROGRAM] = /```ts\n(.*?)```/s.exec(readFileSync('docs/library.md', 'utf8'));
const INSTALL_TIMEOUT_MS = 540_000;

test('the .vsix is under 15 MB, with its icon, licence and notices, and no node_modules', () => {
  const files = unzipSync(readFileSync('topic-lens.vsix'));
  expect(statSync('topic-lens.vsix').size).toBeLessThan(15e6);
  expect(Object.keys(files)).toEqual(expect.arrayContaining(['extension/media/icon.png', 'extension/LICENSE.txt']));
  expect(Object.keys(files).filter((name) => /node_modules|\.ts$/.test(name))).toEqual([]);
  expect(Buffer.from(files['extension/dist/THIRD-PARTY-NOTICES.txt']).toString()).toMatch(
    /kuromoji[^]*Nara Institute of Science/,
  );
});

test('the .vsix has the manual with every page that it links to, and no dead link in its README or changelog', () => {
  const files = unzipSync(readFileSync('topic-lens.vsix'));
  const getRelativeLinks = (name) =>
    [...strFromU8(files[name]).matchAll(/\]\((?!https:)([^)#]+)/g)].map(([, link]) => link);
  const pages = Object.keys(files).filter((name) => name.endsWith('.md') && !name.includes('/samples/'));
  const [manualPages, listingPages] = [true, false].map((isManual) =>
    pages.filter((name) => name.includes('/docs/') === isManual),
  );
  expect(manualPages).toContain('extension/docs/survey.ja.md');
  expect(manualPages.flatMap(getRelativeLinks).filter((link) => !files[posix.join('extension/docs', link)])).toEqual(
    [],
  );
  expect([listingPages.length, listingPages.flatMap(getRelativeLinks)]).toEqual([2, []]);
});

test.each([
  [
    'the tarball of npm pack',
    (directory) =>
      join(
        directory,
        runCommand('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', directory])
          .trim()
          .split('\n')
          .at(-1),
      ),
  ],
  ['a local git URL', () => `git+file://${resolve('.')}`],
])(
  '%s installs, topic-lens fits Japanese, and the manual’s program passes the type checker and runs',
  (_, getPackageSpecifier) => {
    const directory = createWorkspace({
      'package.json': '{"private": true, "type": "module"}',
      'main.ts': EXAMPLE_PROGRAM,
    });
    runCommand('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', getPackageSpecifier(directory)], {
      cwd: directory,
      timeout: INSTALL_TIMEOUT_MS,
    });
    expect(
      runCommand(join(directory, 'node_modules/.bin/topic-lens'), ['fit', resolve('dist/samples/sports-news-ja')], {
        cwd: directory,
      }),
    ).toMatch(/横綱|力士/);
    runCommand(
      resolve('node_modules/.bin/tsc'),
      ['--strict', '--module', 'nodenext', '--target', 'es2022', 'main.ts'],
      { cwd: directory },
    );
    expect(runCommand(process.execPath, ['main.js'], { cwd: directory })).toMatch(
      /^1 .*bus.* 0\.\d+\n2 .*[^]*site=station[^]*id: 'new'[^]*tokens: 2/,
    );
  },
);
