/** `npm run build`: writes all of `dist/`. */
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { buildDictionary } from './build-dictionary';
import { buildKernels } from './build-kernels';
import { buildSamples } from './build-samples';
import { buildTypes } from './build-types';
import { writeExtensionListing } from './write-listing';
import { writeNotices } from './write-notices';

const DICTIONARY_PATH = 'dist/ipadic.bin';
const DICTIONARY_SOURCE_PATHS = [
  'scripts/build-dictionary.ts',
  'src/tokenization/japanese/dictionary.ts',
  'src/common/serialization.ts',
];

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist'))
  if (`dist/${name}` !== DICTIONARY_PATH) rmSync(`dist/${name}`, { recursive: true });
const isDictionaryStale =
  !existsSync(DICTIONARY_PATH) ||
  DICTIONARY_SOURCE_PATHS.some((path) => statSync(path).mtimeMs > statSync(DICTIONARY_PATH).mtimeMs);
if (isDictionaryStale) await buildDictionary(DICTIONARY_PATH);
await buildKernels();
buildSamples('dist/samples');
await buildTypes('src/index.ts', 'dist/index.d.ts');
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true });
cpSync('node_modules/@resvg/resvg-wasm/index_bg.wasm', 'dist/resvg.wasm');
for (const page of ['README.md', 'CHANGELOG.md']) writeExtensionListing(page, `dist/${page}`);

/** Stubs jschardet's language detection, which takes four fifths of its time and whose result is not used. */
const skipLanguageDetectionPlugin: Plugin = {
  name: 'skip-language-detection',
  setup: (bundler) =>
    bundler.onLoad({ filter: /jschardet[\\/]build[\\/]pipeline[\\/]language\.js$/ }, () => ({
      contents: 'export const fillLanguages = (data, results) => results;',
    })),
};

const commonOptions = {
  bundle: true,
  outdir: 'dist',
  metafile: true,
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
} satisfies BuildOptions;
// The extension's workers share their chunks with the command line, and run on the Node.js that VS Code embeds.
const nodeOptions = {
  ...commonOptions,
  platform: 'node',
  target: 'node24',
  mainFields: ['module', 'main'],
} satisfies BuildOptions;

// Imported here, and not at the top, because the analyses depend on the compiled kernels.
const { writeSettingsSchema } = await import('./write-settings-schema');
await writeSettingsSchema('dist/topic-lens.schema.json');

const results = await Promise.all([
  // Code splitting puts each large format reader in a separate chunk, which is loaded on first use.
  build({
    ...nodeOptions,
    entryPoints: {
      index: 'src/index.ts',
      cli: 'src/cli/main.ts',
      'kernel-worker': 'src/parallel/kernel-worker.ts',
      'read-worker': 'src/corpus/vectorization/read-worker.ts',
      'job-worker': 'src/workers/job-worker.ts',
      'query-worker': 'src/workers/query-worker.ts',
    },
    format: 'esm',
    splitting: true,
    plugins: [skipLanguageDetectionPlugin],
    // An optional dependency of linkedom.
    external: ['canvas'],
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }),
  build({
    ...nodeOptions,
    // The detectors are CommonJS, so that `require` can load them synchronously on first use.
    entryPoints: {
      extension: 'src/extension/extension.ts',
      'phone-detector': 'src/tokenization/phone-detector.ts',
      'secret-detector': 'src/tokenization/secret-detector.ts',
    },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
  }),
  build({
    ...commonOptions,
    outdir: 'dist/web',
    entryPoints: ['webview/panel.tsx', 'webview/report.css'],
    format: 'iife',
    target: 'chrome140',
    minify: true,
  }),
]);
writeNotices(
  'dist/THIRD-PARTY-NOTICES.txt',
  results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
);
