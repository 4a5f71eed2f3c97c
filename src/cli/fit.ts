import type { Command } from 'commander';
import { formatTopicsTable } from '../analyses/topics/command';
import { formatInteger } from '../common/formatting';
import { fit } from '../index';
import { addFitFlags, extractSettings, type FitFlags } from './arguments';
import { printJson, printMessage, printTable, runWithProgress } from './terminal';

async function runFit(path: string, flags: FitFlags): Promise<void> {
  const study = await runWithProgress(flags, (run) => fit(path, extractSettings(flags), run));
  const { summary } = study;
  const { out } = flags;
  for (const line of [...summary.notices, ...summary.warnings]) printMessage(line);
  if (flags.json) return printJson(summary);

  await printTable(formatTopicsTable(await study.topicWords()));
  const { model, topics, documents, tokens, vocabulary, iterations, converged, seconds } = summary;
  printMessage(
    `${model.toUpperCase()}, ${topics} topics: ${formatInteger(documents)} documents, ${formatInteger(tokens)} tokens, ${formatInteger(vocabulary)} terms. ` +
      `${converged ? 'Converged' : 'Stopped'} after ${iterations} iterations, ${seconds.total.toFixed(1)} s.${out ? ` Saved ${out}.` : ''}`,
  );
}

export function addFitCommand(program: Command): void {
  addFitFlags(
    program
      .command('fit')
      .description('fit a topic model and print its topics')
      .option('--out <model.topics>', 'save the model')
      .option('--force', 'overwrite the file at --out even if it is not a readable model, or holds coders’ answers'),
  ).action(runFit);
}
