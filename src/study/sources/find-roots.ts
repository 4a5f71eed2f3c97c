/** Finds the directory that a model's document paths are relative to. */
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Corpus } from '../../corpus/corpus';
import { resolveDocumentPath, toDocumentPath, type Root } from '../../io/roots';

/** The number of fitted files whose existence is tested under each candidate root. */
const MAX_PROBE_FILES = 5;

function listSubdirectories(directory: string): string[] {
  try {
    return readdirSync(directory, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? [join(directory, entry.name)] : [],
    );
  } catch {
    return [];
  }
}

/** Returns `directory`, or its nearest ancestor under which the path of the first fitted file exists. */
export function findAncestorRoots({ files }: Corpus, directory: string): Root[] {
  const { path = '' } = files.find(({ byteHash }) => byteHash) ?? {};
  const candidates = path.split('/').map((_, depth) => [{ name: '', path: join(directory, '../'.repeat(depth)) }]);
  return candidates.find((roots) => resolveDocumentPath(roots, path)) ?? candidates[0];
}

/**
 * Finds the roots of a model's documents in the workspace. A model from another machine or from the command line can
 * have any root, so the candidates are the workspace roots, the model's directory, and the subdirectories of each.
 */
export function findRoots({ files }: Corpus, modelPath: string, workspaceRoots: Root[]): Root[] {
  const readFiles = files.filter(({ byteHash }) => byteHash);
  const probeFiles = readFiles.filter((_, i) => i % Math.ceil(readFiles.length / MAX_PROBE_FILES) === 0);
  const containsDocuments = (roots: Root[]): boolean => probeFiles.some(({ path }) => resolveDocumentPath(roots, path));
  if (containsDocuments(workspaceRoots)) return workspaceRoots;
  const nearbyDirectories = [dirname(modelPath), ...workspaceRoots.map(({ path }) => path)].filter((directory) => {
    const path = toDocumentPath(workspaceRoots, directory);
    return path !== undefined && resolveDocumentPath(workspaceRoots, path) !== undefined;
  });
  return (
    [...nearbyDirectories, ...nearbyDirectories.flatMap(listSubdirectories)]
      .map((path) => [{ name: '', path }])
      .find(containsDocuments) ?? workspaceRoots
  );
}
