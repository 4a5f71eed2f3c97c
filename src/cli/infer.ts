import type { Command } from 'commander';
import { encoderFlag } from '../analyses/flags';
import { formatPercentCell } from '../analyses/terminal-format';
import type { TopicWords } from '../analyses/topics/schema';
import { findTopIndices } from '../common/collections';
import type { Options } from '../config/options-schema';
import type { Inference } from '../study/inference/infer';
import { addModelFlags, addSettingFlags, openStudy, type CommonFlags } from './arguments';
import { addSchemaFlags } from './schema-flags';
import { printJson, printMessage, printTable, runWithProgress } from './terminal';

const MAX_LISTED_TOPICS = 3;
/** Minimum proportion of a listed topic. The dominant topic is listed whatever its proportion. */
const MIN_LISTED_PROPORTION = 0.1;

/** Formats the largest visible topics of a document as one table cell. */
function formatInference({ mixture, evidence, averagePrior, reason }: Inference, topics: TopicWords[]): string {
  if (!mixture) return `no known words${reason ? ` (${reason})` : ''}`;
  const getProportion = (column: number): number => (topics[column].hidden ? -Infinity : mixture[column]);
  const entries = findTopIndices(topics.length, MAX_LISTED_TOPICS, getProportion)
    .filter((column, rank) => rank === 0 || mixture[column] >= MIN_LISTED_PROPORTION)
    .map(
      (column) => `${formatPercentCell(mixture[column])} ${topics[column].members.join('+')} ${topics[column].name}`,
    );
  return (
    entries.join('; ') + (evidence === 'thin' ? ' (thin evidence)' : '') + (averagePrior ? ' (average prior)' : '')
  );
}

export function addInferCommand(program: Command): void {
  const command = program
    .command('infer')
    .description('infer the topics of documents that were not fitted')
    .argument('<model>')
    .argument('<path...>');
  addModelFlags(addSettingFlags(addSchemaFlags(command, { meaning: encoderFlag }), ['text'])).action(
    async (modelPath: string, paths: string[], flags: CommonFlags & Pick<Options, 'text' | 'meaning'>) => {
      const study = await openStudy(modelPath, flags);
      let results: Inference[] = [];
      for (const path of paths)
        results = results.concat(await runWithProgress(flags, (run) => study.infer(path, flags, run)));
      printMessage(
        results.at(0)?.placedBy === 'words' &&
          'These were placed by their words alone, and not by the model’s encoder.',
      );
      if (flags.json) return printJson(results);

      const topics = await study.topicWords();
      await printTable([
        ['Document', 'Tokens', 'Topics'],
        ...results.map((result) => [result.id, String(result.tokens), formatInference(result, topics)]),
      ]);
    },
  );
}
