import { readFileSync, type Stats } from 'node:fs';
import { SkipFileError, type ExclusionReason } from '../exclusion-reasons';

export interface DiscoveredFile {
  /** The document path. A skipped directory's ends in `/`. */
  path: string;
  absolutePath: string;
  size: number;
  modifiedMs: number;
  reason?: ExclusionReason;
  /** Whether it is parsed into rows: a table format, or a text file detected as a table or transcript. */
  isTable: boolean;
}

/** `modifiedMs` is the later of mtime and ctime, because a copied file can keep the mtime of its source. */
export function getFileState(stats?: Stats): Pick<DiscoveredFile, 'size' | 'modifiedMs'> {
  return { size: stats?.size ?? 0, modifiedMs: stats ? Math.max(stats.mtimeMs, stats.ctimeMs) : 0 };
}

/** @throws SkipFileError if the file cannot be read */
export function readFileOrSkip(absolutePath: string): Buffer {
  try {
    return readFileSync(absolutePath);
  } catch {
    throw new SkipFileError('unreadable');
  }
}
