/** Locates an encoder: in a local directory, or in the download cache that the editor and the command line share. */
import { statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { t } from '@vscode/l10n';
import type { JobControl } from '../common/progress';
import { ignoreRefusal, Refusal } from '../common/refusal';
import { DEFAULT_ENCODER } from '../config/default-encoder';
import { getEncodersDirectory } from '../io/cache-directory';
import { resolveConfigRelativePath, type Root } from '../io/roots';
import { findMissingEncoderFile } from './encoder-config';
import type { NetworkSettings } from './hub-connection';
import type { SentenceEncoder } from './sentence-encoder';

const HUB_NAME_PATTERN = /^\w[\w.-]*\/\w[\w.-]*$/;

/** What the user has explicitly allowed for this call. Workspace settings and model files cannot grant any of it. */
export interface EncoderPermissions extends NetworkSettings {
  canDownload?: boolean;
  /** Allows reading a directory outside the workspace. */
  canReadAnyPath?: boolean;
}

async function resolveEncoderDirectory(
  name: string,
  roots: Root[],
  permissions: EncoderPermissions,
  control: JobControl,
): Promise<string> {
  const isDirectory = (path?: string): boolean => !!path && !!statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const localDirectory = [
    permissions.canReadAnyPath ? name : undefined,
    isAbsolute(name) ? undefined : resolveConfigRelativePath(roots, name),
  ].find(isDirectory);
  if (localDirectory) {
    const missingFile = findMissingEncoderFile(localDirectory);
    if (missingFile)
      throw new Refusal(
        t(
          'The encoder directory “{0}” has no {1}. Add that file, or set “meaning” to another encoder.',
          name,
          missingFile,
        ),
      );
    return localDirectory;
  }
  if (!HUB_NAME_PATTERN.test(name))
    throw new Refusal(
      t(
        '“meaning” is “{0}”, which is neither a name on Hugging Face nor a directory that may be read. Use “owner/model” or, in topic-lens.json, a directory inside the workspace.',
        name,
      ),
    );
  const directory = join(getEncodersDirectory(), name.replace('/', '--'));
  const { checkDownloadedFiles } = await import('./encoder-integrity');
  const pinnedHashes = name === DEFAULT_ENCODER.name ? DEFAULT_ENCODER.sha256 : undefined;
  const statuses = new Set((await checkDownloadedFiles(directory, pinnedHashes)).values());
  const isUsable = !statuses.has('missing') && !statuses.has('damaged');
  if (isUsable && !(statuses.has('unchecked') && permissions.canDownload)) return directory;
  if (!permissions.canDownload)
    throw new Refusal(
      statuses.has('damaged')
        ? t('The downloaded encoder “{0}” is damaged. Pass --meaning to download its damaged files again.', name)
        : t(
            'The encoder “{0}” has not been downloaded, and topic-lens.json cannot authorize a download. Pass --meaning to download it.',
            name,
          ),
      { kind: 'download', name },
    );
  const { downloadEncoder } = await import('./download-encoder');
  const download = downloadEncoder(name, directory, control, permissions);
  // Version 0.2 did not download an encoder's prompts. Such a copy remains usable offline.
  await (isUsable ? download.catch(ignoreRefusal) : download);
  return directory;
}

/**
 * Returns the encoder that `meaning` names. This is the only function that selects a `SentenceEncoder` implementation.
 * Implementations and the downloader are imported dynamically, so a fit without an encoder does not load them.
 */
export async function findEncoder(
  meaning: true | string,
  roots: Root[],
  permissions: EncoderPermissions,
  control: JobControl,
): Promise<SentenceEncoder> {
  const name = meaning === true ? DEFAULT_ENCODER.name : meaning;
  const directory = await resolveEncoderDirectory(name, roots, permissions, control);
  const { createTransformerEncoder } = await import('./transformer-encoder');
  return createTransformerEncoder(directory, name);
}
