/** The root directories that may be read, and the conversion between file system paths and document paths. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import nativePath, { basename, dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { Refusal } from '../common/refusal';

export interface Root {
  /** The first segment of its document paths. Empty if it is the only root. */
  name: string;
  path: string;
}

export interface Source {
  roots: Root[];
  /** The document path of the directory or file to read. Empty to read all roots. */
  target: string;
  /** Whether to read the tables even if prose files have since been added beside them. */
  isTableSource?: boolean;
  /** In-memory documents, which are read instead of any file. */
  documents?: GivenDocument[];
}

/**
 * Returns the document path of a file: relative to its root, separated by `/`, in Unicode NFC. Returns undefined if
 * `absolutePath` is outside every root.
 */
export function toDocumentPath(roots: Root[], absolutePath: string, pathModule = nativePath): string | undefined {
  for (const root of roots) {
    const relativePath = pathModule.relative(root.path, absolutePath);
    const segments = relativePath.split(pathModule.sep);
    if (segments[0] !== '..' && !pathModule.isAbsolute(relativePath))
      return [root.name, ...segments].filter(Boolean).join('/').normalize('NFC');
  }
  return undefined;
}

/**
 * Returns the absolute path of the document path `path`. Returns undefined if the file does not exist, or if `..` or a
 * symbolic link escapes its root.
 */
export function resolveDocumentPath(roots: Root[], path: string): string | undefined {
  for (const root of roots) {
    const prefix = root.name.normalize('NFC');
    if (prefix && path !== prefix && !path.startsWith(`${prefix}/`)) continue;
    let absolutePath = root.path;
    for (const segment of path.slice(prefix.length).split('/')) {
      // The name on disk may be in NFD, as macOS writes it.
      const literalPath = nativePath.join(absolutePath, segment);
      absolutePath = existsSync(literalPath) ? literalPath : nativePath.join(absolutePath, segment.normalize('NFD'));
    }
    if (!existsSync(absolutePath)) continue;
    if (toDocumentPath([{ name: '', path: realpathSync(root.path) }], realpathSync(absolutePath)) !== undefined)
      return absolutePath;
  }
  return undefined;
}

/** Resolves a path that is relative to `topic-lens.json`, which is in the first root. */
export function resolveConfigRelativePath(roots: Root[], path: string): string | undefined {
  return resolveDocumentPath(
    roots.slice(0, 1).map((root) => ({ ...root, name: '' })),
    path.replaceAll('\\', '/'),
  );
}

export interface GivenDocument {
  /** Defaults to the document's one-based index. */
  id?: string | number;
  text: string;
  covariates?: Record<string, string | number | boolean | Date | string[] | null | undefined>;
}

/** The path of a directory or file, or in-memory documents. */
export type Input = string | { documents: GivenDocument[] };

/** The root of the returned source is `input` if that is a directory, and its parent if it is a file. */
export function resolveSource(input: Input | GivenDocument[]): Source {
  if (typeof input !== 'string')
    return { roots: [], target: '', documents: Array.isArray(input) ? input : input.documents };
  if (!statSync(input, { throwIfNoEntry: false })) throw new Refusal(t('{0} does not exist.', input));
  const realPath = realpathSync(input);
  const isDirectory = statSync(realPath).isDirectory();
  return {
    roots: [{ name: '', path: isDirectory ? realPath : dirname(realPath) }],
    target: isDirectory ? '' : basename(realPath).normalize('NFC'),
  };
}
