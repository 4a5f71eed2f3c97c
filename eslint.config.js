import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

const CORE = [
  'config',
  'io',
  'parallel',
  'stats',
  'tokenization',
  'corpus',
  'models',
  'embeddings',
  'metrics',
  'effects',
];
const STUDY = [...CORE, 'storage', 'study'];
const OUTPUT = [...STUDY, 'rendering', 'analyses', 'report', 'export'];
/** The modules of an analysis that run in the panel too. */
const FIGURES = 'analyses/[^/]+/figures?';

/** What each directory of `src` may import besides `common`. Imports follow the direction of the data. */
const ALLOWED_IMPORTS = {
  common: [],
  kernels: [],
  parallel: [],
  io: [],
  config: ['io'],
  tokenization: ['config', 'parallel'],
  stats: ['config'],
  corpus: ['config', 'io', 'parallel', 'stats', 'tokenization'],
  models: ['config', 'parallel', 'stats'],
  embeddings: ['config', 'io', 'parallel', 'stats', 'models'],
  metrics: ['config', 'parallel', 'stats', 'models'],
  effects: ['config', 'io', 'parallel', 'stats', 'models', 'corpus/covariates'],
  storage: CORE,
  study: STUDY,
  rendering: ['config', 'io'],
  analyses: [...STUDY, 'rendering'],
  report: [...STUDY, 'rendering', 'analyses'],
  export: [...STUDY, 'rendering', 'analyses'],
  library: OUTPUT,
  protocol: [],
  workers: [...OUTPUT, 'library', 'protocol'],
  cli: ['index', 'library', 'analyses', 'config', 'io', 'study/overview'],
  extension: ['config', 'io/roots', 'protocol', 'rendering/palette', 'storage/task-file', 'workers/client'],
};
const PANEL_IMPORTS = ['config/(?:defaults|options|sections)', 'rendering(?!/writers)', FIGURES];
/** These are outside the engine's layers, and may import the types of any of them. */
const TYPE_CONSUMERS = ['rendering', 'protocol', 'cli', 'extension', 'webview', 'controls', 'figures'];

function createImportRule(directory, allowed) {
  const others = [...Object.keys(ALLOWED_IMPORTS), 'index'].filter(
    (other) => other !== directory && other !== 'common',
  );
  const exceptions = allowed.map((path) => `(?!${path}(?:/|$))`).join('');
  const allowTypeImports = TYPE_CONSUMERS.includes(directory);
  const patterns = [
    {
      regex: `^(?:\\.\\./)+(?:src/)?${exceptions}(?:${others.join('|')})(?:/|$)`,
      message: `${directory} may import only: ${['common', ...allowed].join(', ')}.`,
      allowTypeImports,
    },
  ];
  if (['common', 'figures'].includes(directory))
    patterns.push({
      regex: '^node:|^zod$|/(?:query|schema)$',
      message: 'This runs in the panel too.',
      allowTypeImports,
    });
  if (directory === 'queries')
    patterns.push({ regex: '^\\./figures?(?:/|$)', message: 'Figures load the chart library, which slows start-up.' });
  if (directory !== 'extension') patterns.push({ regex: '^vscode$', message: 'Only src/extension may import vscode.' });
  if (directory !== 'controls') patterns.push({ regex: 'webview-ui-toolkit', message: 'Use webview/controls.' });
  return { 'no-restricted-imports': ['error', { patterns }] };
}

export default defineConfig(
  { ignores: ['dist', 'test-output', 'src/parallel/compiled-kernels.ts'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**', 'webview/**', 'scripts/**'].map((directory) => `${directory}/*.{ts,tsx}`),
    ignores: ['src/kernels/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ['**/*.cjs'], rules: { 'no-undef': 'off', '@typescript-eslint/no-require-imports': 'off' } },
  // In AssemblyScript == is the comparison of values, and 64-bit literals are exact.
  { files: ['src/kernels/**/*.ts'], rules: { eqeqeq: 'off', 'no-loss-of-precision': 'off' } },
  Object.entries(ALLOWED_IMPORTS).map(([directory, allowed]) => ({
    files: [`src/${directory}/**/*.ts`],
    rules: createImportRule(directory, allowed),
  })),
  { files: ['src/analyses/*/{index,query,command}.ts'], rules: createImportRule('queries', ALLOWED_IMPORTS.analyses) },
  { files: ['src/analyses/*/{figure,figures/*}.ts'], rules: createImportRule('figures', PANEL_IMPORTS) },
  {
    files: ['src/extension/**/*.ts'],
    ignores: ['src/extension/quick-input.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['showQuickPick', 'createQuickPick', 'showInputBox', 'createInputBox'].map((property) => ({
          property,
          message: 'Ask through extension/quick-input, whose questions stay open.',
        })),
      ],
    },
  },
  { files: ['webview/**/*.{ts,tsx}'], rules: createImportRule('webview', PANEL_IMPORTS) },
  { files: ['webview/controls.tsx'], rules: createImportRule('controls', PANEL_IMPORTS) },
);
