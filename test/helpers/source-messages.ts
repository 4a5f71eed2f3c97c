import { readdirSync, readFileSync } from 'node:fs';

/** Returns the distinct message literals that the source passes to `t`. */
export function extractSourceMessages() {
  const files = ['src', 'webview'].flatMap((directory) =>
    readdirSync(directory, { recursive: true }).map((name) => `${directory}/${name}`),
  );
  const source = files
    .filter((path) => /\.tsx?$/.test(path))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
  return [...new Set(Array.from(source.matchAll(/(?<![\w.])t\(\s*'((?:[^'\\]|\\.)*)'/g), ([, message]) => message))];
}
