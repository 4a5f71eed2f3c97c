/** Runs secretlint's recommended rules. It is a separate bundle, which `detectors.ts` loads on first use. */
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { TextRange } from './overwrite-ranges';

let reportedRanges: TextRange[] = [];

// `@secretlint/core` is asynchronous, and masking is not, so the rules' handlers are called directly.
const context = {
  sharedOptions: {},
  createTranslator: () => () => undefined,
  report: ({ range }: { range: TextRange }) => reportedRanges.push(range),
  ignore: () => {},
} as unknown as SecretLintRuleContext;

// The GCP rule is asynchronous, and inspects only whole key files.
const handlers = rules
  .filter(({ meta }) => meta.type === 'scanner' && !meta.id.endsWith('-gcp'))
  .map((rule) => rule.create?.(context, { enableIDScanRule: true }));

/** Returns the ranges of the access keys, tokens and connection strings in `content`. */
export function findKnownSecrets(content: string): TextRange[] {
  reportedRanges = [];
  const source = { content, getFilePath: () => undefined } as unknown as SecretLintSourceCode;
  for (const handler of handlers) void handler?.file?.(source);
  return reportedRanges;
}
