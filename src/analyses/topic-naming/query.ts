/** Builds the prompt that requests topic names from a language model, and parses the reply. It makes no request. */
import type { LoadedStudy } from '../../study/loaded-study';
import { getTopicPassages } from '../../study/passages';
import type { SuggestedName } from './schema';

const EXAMPLE_PASSAGE_COUNT = 3;
const MAX_NAME_LENGTH = 80;

export function createNamingPrompt(study: LoadedStudy, includesPassages = false): string {
  const topics = study.groupedTopics
    .getSummaries()
    .filter(({ hidden }) => !hidden)
    .map(({ id, words }) =>
      [
        `Topic ${id + 1}: ${words.join(', ')}`,
        ...(includesPassages ? getTopicPassages(study, id, EXAMPLE_PASSAGE_COUNT) : []).map(
          ({ text }) => `  Example: ${JSON.stringify(text)}`,
        ),
      ].join('\n'),
    );
  return `These are the topics of a topic model, each with its most telling words.\nGive each a name of one to four words, in the language of its words,\nthat sets it apart from the others.\nReply with one line for each topic, such as "7: Name", and with nothing else.\n\n${topics.join('\n')}\n`;
}

/** Ignores the lines of `reply` that do not name a visible topic. */
export function parseSuggestedNames({ groupedTopics }: LoadedStudy, reply: string): SuggestedName[] {
  const matches = reply.matchAll(/^[\s*|-]*(?:Topic\s*)?(\d+)\**\s*[:：.)|][\s*"“「]*(.+?)[\s*|"”」]*$/gim);
  const names = new Map(Array.from(matches, ([, number, name]) => [Number(number), name.slice(0, MAX_NAME_LENGTH)]));
  return groupedTopics.getVisibleColumns().flatMap((column) => {
    const topic = groupedTopics.getTopicId(column) + 1;
    const name = names.get(topic);
    return name ? { topic, name } : [];
  });
}

export async function suggestNames(
  study: LoadedStudy,
  complete: (prompt: string) => string | Promise<string>,
  { passages = false }: { passages?: boolean } = {},
): Promise<SuggestedName[]> {
  return parseSuggestedNames(study, await complete(createNamingPrompt(study, passages)));
}
