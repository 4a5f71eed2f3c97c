/** Loads the third-party detectors synchronously on first use, so that text with no candidate does not pay for them. */
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { getAssetUrl } from '../common/asset-url';
import { createLazyGetter } from '../common/collections';
import type { isDiallableNumber } from './phone-detector';
import type { findKnownSecrets } from './secret-detector';

function loadBundle(fileName: string): unknown {
  return createRequire(import.meta.url)(fileURLToPath(getAssetUrl(fileName)));
}

export const getPhoneDetector = createLazyGetter(
  () => loadBundle('phone-detector.cjs') as { isDiallableNumber: typeof isDiallableNumber },
);

export const getSecretDetector = createLazyGetter(
  () => loadBundle('secret-detector.cjs') as { findKnownSecrets: typeof findKnownSecrets },
);
