/**
 * Returns the URL of a file in `dist/`. Bundles are in that directory; unbundled source is two levels below the root.
 */
export function getAssetUrl(fileName: string): URL {
  return new URL(import.meta.url.endsWith('.ts') ? `../../dist/${fileName}` : fileName, import.meta.url);
}
