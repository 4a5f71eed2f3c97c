/** Covariates from git: each file's first and last commit date and its most frequent author. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { memoize } from '../../common/collections';
import type { Root, Source } from '../../io/roots';
import type { DiscoveredFile } from '../discovery/discovered-file';
import type { Field } from '../formats/types';
import { incrementCount } from '../increment-count';
import type { FieldSource } from './collect-columns';

/**
 * Stops git from running programs that a repository configures: signature checks, diffs, fsmonitor and lazy fetches.
 */
const NO_EXTERNAL_PROGRAMS = {
  settings: ['-c', 'core.fsmonitor=false', '-c', 'safe.bareRepository=explicit', '-c', 'log.follow=false'],
  flags: ['--no-show-signature', '--no-ext-diff', '--no-textconv', '--no-notes', '--no-color'],
  environment: { GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' },
};
const COMMIT_MARKER = '\x01';

interface FileHistory {
  dates: string[];
  commitsByAuthor: Map<string, number>;
}

function isInRepository(directory: string): boolean {
  return (
    existsSync(join(directory, '.git')) || (dirname(directory) !== directory && isInRepository(dirname(directory)))
  );
}

/** Returns `''` if git is not installed or rejects the repository. Only renames without edits are followed. */
async function readGitLog({ path }: Root): Promise<string> {
  const { settings, flags, environment } = NO_EXTERNAL_PROGRAMS;
  const logArguments = ['log', ...flags, '--root', '-M100%', '--relative', '--name-status', '-z', '--encoding=UTF-8'];
  return promisify(execFile)('git', ['-C', path, ...settings, ...logArguments, '--format=%x01%as %aN', '--', '.'], {
    // Windows searches the working directory for executables first, so `cwd` must not be the workspace.
    cwd: dirname(process.execPath),
    env: { ...process.env, ...environment },
    maxBuffer: 2 ** 28,
    windowsHide: true,
  }).then(
    ({ stdout }) => stdout,
    () => '',
  );
}

/** Returns each file's history, keyed by its current path. `log` lists the newest commit first. */
function parseGitLog(log: string): Map<string, FileHistory> {
  const histories = new Map<string, FileHistory>();
  const currentPaths = new Map<string, string>();
  const entries = log.normalize('NFC').split('\0');
  let date = '';
  let author = '';
  for (let index = 0; index < entries.length - 1; index++) {
    const status = entries[index].trimStart();
    if (status.startsWith(COMMIT_MARKER)) {
      date = status.slice(1, 11);
      author = status.slice(12);
      continue;
    }
    // A rename status is followed by two paths, and any other status by one.
    const oldPath = entries[++index];
    const newPath = status.startsWith('R') ? entries[++index] : oldPath;
    const path = currentPaths.get(newPath) ?? newPath;
    if (oldPath !== newPath) {
      currentPaths.set(oldPath, path);
      continue;
    }
    const { dates, commitsByAuthor } = memoize(histories, path, () => ({ dates: [], commitsByAuthor: new Map() }));
    dates.push(date);
    incrementCount(commitsByAuthor, author);
  }
  return histories;
}

function toHistoryFields({ dates, commitsByAuthor }: FileHistory): Field[] {
  const sortedDates = dates.toSorted();
  // On a tie in commit count, the earlier author wins.
  const [[author]] = [...commitsByAuthor].reverse().sort((a, b) => b[1] - a[1]);
  return [
    ['firstCommit', sortedDates[0]],
    ['lastCommit', sortedDates[sortedDates.length - 1]],
    ['commitAuthor', author],
  ];
}

/** Omits any field that is constant across files, as when all of them were added in one commit. */
export async function createGitFieldSource({ roots }: Source, files: DiscoveredFile[]): Promise<FieldSource> {
  const hasProse = files.some(({ reason, isTable }) => !reason && !isTable);
  const fieldsByPath = new Map<string, Field[]>();
  for (const root of hasProse ? roots.filter(({ path }) => isInRepository(path)) : [])
    for (const [path, history] of parseGitLog(await readGitLog(root)))
      fieldsByPath.set(root.name ? `${root.name.normalize('NFC')}/${path}` : path, toHistoryFields(history));
  const fieldsByFile = files.map(({ path, reason }) => (reason ? undefined : fieldsByPath.get(path)));
  const firstFields = fieldsByFile.find(Boolean) ?? [];
  const isVarying = firstFields.map(([, value], field) =>
    fieldsByFile.some((fields) => fields && fields[field][1] !== value),
  );
  return { getFields: (file) => fieldsByFile[file]?.filter((_, field) => isVarying[field]) };
}
