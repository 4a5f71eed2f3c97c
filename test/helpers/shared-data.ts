import { join } from 'node:path';

/** Resolves `segments` against the directory of third-party corpora and reference results, which is outside the repository. */
export function getSharedPath(...segments) {
  if (!process.env.TOPIC_LENS_SHARED)
    throw new Error('TOPIC_LENS_SHARED is not set. Set it to the directory that contains corpora/ and reference/.');
  return join(process.env.TOPIC_LENS_SHARED, ...segments);
}
