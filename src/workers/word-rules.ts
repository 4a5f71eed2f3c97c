import { t } from '@vscode/l10n';
import { Refusal } from '../common/refusal';
import { appendListEntry, editConfigFile } from '../config/config-edit';
import { isMatchableRule } from '../tokenization/rule-matcher';

/** @param path the keys that lead to an array of words, such as `['synonyms', 'car']` */
export async function addWordRule(configPath: string, path: string[], word: string): Promise<void> {
  const unmatchable = [...path.slice(1), word].find((entry) => !isMatchableRule(entry));
  // A non-response is a whole answer, which may contain punctuation.
  if (unmatchable !== undefined && path[0] !== 'nonResponses')
    throw new Refusal(
      t(
        'Cannot add “{0}” to `{1}`: it can match nothing in a text. Enter one word or phrase, with no punctuation.',
        unmatchable,
        path[0],
      ),
    );
  await editConfigFile(configPath, (text, serializeString) => appendListEntry(text, path, word, serializeString));
}
