import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { resolveDocumentPath, type Source } from '../../io/roots';

/** The `.gitignore` rules that apply to a directory, innermost last, each with the document path of its directory. */
export type GitignoreStack = [prefix: string, rules: Ignore][];

/** Case sensitivity follows git's default on each platform's standard file system. */
const IGNORE_OPTIONS = {
  allowRelativePaths: true,
  ignoreCase: process.platform === 'win32' || process.platform === 'darwin',
};

export function appendGitignore(ignores: GitignoreStack, directory: string, prefix: string): GitignoreStack {
  const gitignorePath = join(directory, '.gitignore');
  return lstatSync(gitignorePath, { throwIfNoEntry: false })?.isFile()
    ? [...ignores, [prefix, ignore(IGNORE_OPTIONS).add(readFileSync(gitignorePath, 'utf8'))]]
    : ignores;
}

/**
 * Tests `path` itself. Its ancestors were tested during the walk, where an inner `.gitignore` may have negated them.
 */
export function isIgnored(ignores: GitignoreStack, path: string): boolean {
  return ignores.reduce((ignored, [prefix, rules]) => {
    const relativePath = path.slice(prefix.length);
    const directory = relativePath.replace(/[^/]+\/?$/, '');
    const result = (directory && rules.ignores(directory) ? unignoreDirectory(rules, directory) : rules).test(
      relativePath,
    );
    return result.ignored || (ignored && !result.unignored);
  }, false);
}

/** Returns `rules` plus negation patterns for `directory` and its ancestors. */
function unignoreDirectory(rules: Ignore, directory: string): Ignore {
  const pathSegments = directory
    .replace(/[[\]*?]/g, '\\$&')
    .split('/')
    .slice(0, -1);
  return ignore(IGNORE_OPTIONS)
    .add(rules)
    .add(pathSegments.map((_, depth) => `!/${pathSegments.slice(0, depth + 1).join('/')}/`));
}

/** Loads the `.gitignore` files between the root and `target`. Returns none if they ignore `target` itself. */
export function loadAncestorGitignores({ roots, target }: Source): GitignoreStack {
  const pathSegments = target.split('/');
  const ignores = pathSegments.reduce((stack: GitignoreStack, _, depth) => {
    const prefix = pathSegments.slice(0, depth).join('/');
    const directory = resolveDocumentPath(roots, prefix);
    return directory ? appendGitignore(stack, directory, prefix && `${prefix}/`) : stack;
  }, []);
  const isBelowIgnored = ignores.some(([prefix, rules]) => rules.ignores(`${target}/`.slice(prefix.length)));
  return isBelowIgnored ? [] : ignores;
}
