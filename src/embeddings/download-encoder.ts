/** Downloads an encoder's files from Hugging Face. The requests contain only the encoder and file names. */
import { statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { lock } from 'proper-lockfile';
import { fetch, type Dispatcher } from 'undici';
import type { JobControl } from '../common/progress';
import { getErrorMessage, Refusal } from '../common/refusal';
import { DEFAULT_ENCODER } from '../config/default-encoder';
import { ENCODER_CONFIG_FILES, ENCODER_FILES, PROMPTS_FILE, readEncoderConfig } from './encoder-config';
import { checkDownloadedFiles, getFileState, matchesHash, saveVerification } from './encoder-integrity';
import { createDispatcher, HttpError, retryWithBackoff, type NetworkSettings } from './hub-connection';

const MAX_HASH_MISMATCHES = 3;
const MAX_REDIRECTS = 10;
/** A cancelled job cannot release its lock, so a lock that is not refreshed for this long is taken over. */
const STALE_LOCK_MS = 10_000;
/** Byte ranges and the ETag must refer to the uncompressed file. */
const REQUEST_HEADERS = { 'accept-encoding': 'identity' };

interface Connection {
  dispatcher: Dispatcher;
  signal?: AbortSignal;
}

const getFileSize = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/**
 * Redirects are followed one by one, because the hash of a large file is in the hub's redirect to its storage server,
 * whose own ETag is something else.
 */
async function fetchPublishedHash(url: string, connection: Connection, redirectCount = 0): Promise<string> {
  const response = await fetch(url, { ...connection, method: 'HEAD', redirect: 'manual', headers: REQUEST_HEADERS });
  const { headers, status, ok } = response;
  if (status >= 400) throw new HttpError(response);
  const etag = headers.get('x-linked-etag') ?? (ok ? headers.get('etag') : undefined);
  const hash = /\b(?:[\da-f]{64}|[\da-f]{40})\b/.exec(etag ?? '')?.[0];
  if (hash) return hash;
  const location = headers.get('location');
  if (ok || !location || redirectCount === MAX_REDIRECTS)
    throw new Refusal(t('the server did not send the file’s hash'));
  return fetchPublishedHash(new URL(location, url).href, connection, redirectCount + 1);
}

/** Downloads to `partialPath`, with a range request for the bytes that an earlier attempt did not receive. */
async function resumeDownload(
  url: string,
  connection: Connection,
  partialPath: string,
  reportProgress: (fraction: number) => void,
): Promise<void> {
  const existingBytes = getFileSize(partialPath);
  const response = await fetch(url, {
    ...connection,
    headers: { ...REQUEST_HEADERS, ...(existingBytes > 0 && { range: `bytes=${existingBytes}-` }) },
  });
  const { status, body, headers } = response;
  if (status >= 400 || !body) {
    await body?.cancel();
    if (status === 416 && existingBytes > 0) return;
    throw new HttpError(response);
  }
  let receivedBytes = status === 206 ? existingBytes : 0;
  const totalBytes = receivedBytes + Number(headers.get('content-length') ?? Infinity);
  const file = await open(partialPath, receivedBytes > 0 ? 'a' : 'w');
  try {
    for await (const chunk of body as AsyncIterable<Uint8Array>) {
      await file.writeFile(chunk);
      receivedBytes += chunk.length;
      reportProgress(Math.min(receivedBytes / totalBytes, 1));
    }
  } finally {
    await file.close();
  }
}

async function downloadFile(
  url: string,
  connection: Connection,
  path: string,
  hash: string,
  reportProgress: (fraction: number) => void,
): Promise<void> {
  const partialPath = `${path}.${hash.slice(0, 16)}.part`;
  await mkdir(dirname(path), { recursive: true });
  for (let attempt = 0; attempt < MAX_HASH_MISMATCHES; attempt++) {
    await retryWithBackoff(
      () => resumeDownload(url, connection, partialPath, reportProgress),
      connection.signal,
      () => getFileSize(partialPath),
    );
    if (await matchesHash(partialPath, hash)) {
      await rename(partialPath, path);
      return saveVerification(path, { hash, state: getFileState(path) });
    }
    await rm(partialPath);
  }
  throw new Error(t('the downloaded file does not match its hash'));
}

/** Downloads the files of the encoder `name` that are missing from `directory`, or damaged. */
export async function downloadEncoder(
  name: string,
  directory: string,
  { progress, signal }: JobControl,
  settings: NetworkSettings,
): Promise<void> {
  const pinnedEncoder = name === DEFAULT_ENCODER.name ? DEFAULT_ENCODER : undefined;
  const hubUrl = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const connection = { dispatcher: createDispatcher(hubUrl, settings), signal };
  await mkdir(directory, { recursive: true });
  // A file gets its final name only after its hash is verified, so a compromised lock is harmless.
  const unlock = await lock(directory, {
    stale: STALE_LOCK_MS,
    retries: { forever: true, maxTimeout: 1000, minTimeout: 100 },
    onCompromised: () => {},
  });
  try {
    const statuses = await checkDownloadedFiles(directory, pinnedEncoder?.sha256);
    // An encoder that lacks only its optional file is usable, so an offline run does not wait for retries.
    const isUsable = statuses.values().every((status) => status === 'valid' || status === 'unchecked');
    for (const [file, status] of statuses) {
      if (file === ENCODER_FILES[ENCODER_CONFIG_FILES.length]) await readEncoderConfig(directory, name);
      if (status === 'valid') continue;
      const url = `${hubUrl}/${name}/resolve/${pinnedEncoder?.revision ?? 'main'}/${file}`;
      const path = join(directory, file);
      const fetchHash = (): Promise<string> => fetchPublishedHash(url, connection);
      try {
        const hash =
          pinnedEncoder?.sha256[file] ?? (await (isUsable ? fetchHash() : retryWithBackoff(fetchHash, signal)));
        await downloadFile(url, connection, path, hash, (fraction) =>
          progress('downloading', file === ENCODER_FILES.at(-1) ? fraction : 0),
        );
      } catch (error) {
        signal?.throwIfAborted();
        if (file !== PROMPTS_FILE || !(error instanceof HttpError && error.status === 404))
          throw new Refusal(
            t(
              '{0} of “{1}” could not be downloaded from {2}: {3}. Retry to resume the download. To work offline, copy the encoder’s directory to this computer and set “meaning” to its path.',
              file,
              name,
              new URL(hubUrl).host,
              getErrorMessage((error as Error).cause ?? error),
            ),
          );
        await rm(path, { force: true });
        await saveVerification(path, {});
      }
    }
  } finally {
    await Promise.allSettled([connection.dispatcher.destroy(), unlock()]);
  }
}
