/** Converts a zod issue into a message that names the setting, its constraint and the rejected value. */
import { t } from '@vscode/l10n';
import type * as z from 'zod';
import { CONFIG_FILE_NAME } from '../common/file-signatures';
import { joinSentences } from '../common/formatting';

const MAX_QUOTED_VALUE_LENGTH = 80;

function describeType(expectedType: string): string {
  if (expectedType === 'string') return t('a string');
  if (expectedType === 'array') return t('an array');
  if (expectedType === 'boolean') return t('true or false');
  if (expectedType === 'int') return t('an integer');
  return expectedType === 'number' ? t('a number') : t('an object');
}

function describeConstraint(issue: z.core.$ZodIssue): string {
  const name = issue.path.join('.') || CONFIG_FILE_NAME;
  switch (issue.code) {
    case 'invalid_type':
      return t('{0} must be {1}.', name, describeType(issue.expected));
    case 'invalid_value':
      return t('{0} must be one of: {1}.', name, issue.values.join(', '));
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return t('{0} must not be empty.', name);
      return t('{0} must be at least {1}.', name, Number(issue.minimum));
    case 'too_big':
      if (issue.origin === 'string') return t('{0} can have at most {1} characters.', name, Number(issue.maximum));
      if (issue.origin === 'array') return t('{0} can have at most {1} items.', name, Number(issue.maximum));
      return t('{0} can be at most {1}.', name, Number(issue.maximum));
    case 'invalid_union': {
      const expectedTypes = issue.errors
        .flat()
        .flatMap((branchIssue) => (branchIssue.code === 'invalid_type' ? describeType(branchIssue.expected) : []));
      return t('{0} must be {1}.', name, expectedTypes.join(t(', or ')));
    }
    case 'unrecognized_keys':
      return t('{0} has no setting `{1}`.', name, issue.keys[0]);
    default:
      return t('{0} has an invalid value.', name);
  }
}

/** Returns false for arrays and objects, which can be too large to quote. */
function describeValue(value: unknown): string | false {
  if (typeof value === 'string') return t('Got {0}.', JSON.stringify(value.slice(0, MAX_QUOTED_VALUE_LENGTH)));
  return (typeof value === 'number' || typeof value === 'boolean' || value === null) && t('Got {0}.', String(value));
}

/** The message quotes the rejected value only if the schema was run with `reportInput`. */
export function describeIssue(issue: z.core.$ZodIssue): string {
  // If the value has the type of one branch of a union, that branch's issue is the more specific one.
  const branchIssue =
    issue.code === 'invalid_union' &&
    issue.errors.flat().find(({ code, path }) => code !== 'invalid_type' || path.length > 0);
  if (branchIssue) return describeIssue({ ...branchIssue, path: [...issue.path, ...branchIssue.path] });
  return joinSentences(describeConstraint(issue), describeValue(issue.input));
}
