/** Reads `topic-lens.json`, which may have comments and trailing commas. */
import { readFileSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { closest } from 'fastest-levenshtein';
import { findNodeAtLocation, getNodeValue, parseTree, type JSONPath, type ParseError } from 'jsonc-parser';
import { getErrorMessage, Refusal } from '../common/refusal';
import { decodeText } from '../io/text-encoding';
import { describeIssue } from './describe-issue';
import { optionsSchema, type Options } from './options-schema';

export const JSONC_PARSE_OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

/** Returns the one-based number of the line that contains `offset`. */
export function getLineNumber(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Returns the first violation of the settings schema in `value`. `pastLimit` is true if it exceeds a maximum. */
export function findOptionsError(value: unknown): { path: JSONPath; message: string; pastLimit: boolean } | undefined {
  const issue = optionsSchema.safeParse(value, { reportInput: true }).error?.issues[0];
  if (!issue) return undefined;
  if (issue.code !== 'unrecognized_keys' || issue.path.length > 0)
    return {
      path: issue.path as JSONPath,
      message: describeIssue(issue),
      pastLimit: issue.code === 'too_big',
    };
  const [key] = issue.keys;
  return {
    path: [key],
    pastLimit: false,
    message: t('There is no setting `{0}`. Did you mean `{1}`?', key, closest(key, Object.keys(optionsSchema.shape))),
  };
}

export function parseConfig(path: string, text: string): Options {
  const createRefusal = (offset: number, message: string): Refusal => {
    const line = getLineNumber(text, offset);
    return new Refusal(t('{0}, line {1}: {2}', path, line, message), { kind: 'openConfig', path, line });
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, JSONC_PARSE_OPTIONS);
  if (errors.length > 0)
    throw createRefusal(errors[0].offset, t('this is not valid JSON. Look for a missing comma, quote or bracket.'));
  if (!tree) return {};
  // The parsed value is returned, and not zod's copy of it, which would drop a key such as `__proto__`.
  const value: unknown = getNodeValue(tree);
  const optionsError = findOptionsError(value);
  if (optionsError) throw createRefusal(findNodeAtLocation(tree, optionsError.path)?.offset ?? 0, optionsError.message);
  return value as Options;
}

export async function readConfig(path: string): Promise<Options> {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new Refusal(t('{0} could not be read: {1}.', path, getErrorMessage(error)));
  }
  // A binary file is parsed as NUL, which is reported as a syntax error.
  return parseConfig(path, (await decodeText(bytes))?.text ?? '\0');
}
