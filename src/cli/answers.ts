import type { Command } from 'commander';
import { filterRequestSchema, type AnswersRequest } from '../analyses/flags';
import { addModelFlags, openStudy, type CommonFlags } from './arguments';
import { addSchemaFlags } from './schema-flags';
import { printJson, printMessage, runWithProgress } from './terminal';

export function addAnswersCommand(program: Command): void {
  const command = program
    .command('answers')
    .description('write the documents’ full texts, with their topic names')
    .argument('<model>')
    .argument('<path>', 'the directory or table that was fitted')
    .requiredOption('--to <file>', 'the output file, .csv or .xlsx')
    .option('--force', 'overwrite a file that this command did not write');
  addModelFlags(addSchemaFlags(command, filterRequestSchema.shape)).action(
    async (modelPath: string, source: string, flags: CommonFlags & AnswersRequest & { to: string }) => {
      const study = await openStudy(modelPath, { ...flags, source });
      const documentCount = await runWithProgress(flags, (run) => study.answers(flags.to, flags, run));
      if (flags.json) printJson({ file: flags.to, answers: documentCount });
      else printMessage(`Wrote ${documentCount} whole texts to ${flags.to}.`);
    },
  );
}
