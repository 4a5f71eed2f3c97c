import type { Command } from 'commander';
import { addModelFlags, openStudy, type CommonFlags } from './arguments';
import { printJson, printMessage, runWithProgress } from './terminal';

export function addIndexCommand(program: Command): void {
  const command = program
    .command('index')
    .description('write a Markdown page of links to the files, by topic')
    .argument('<model>')
    .argument('<path>', 'the directory that was fitted')
    .requiredOption('--to <file.md>', 'the output file')
    .option('--force', 'overwrite a file that this command did not write');
  addModelFlags(command).action(async (modelPath: string, source: string, flags: CommonFlags & { to: string }) => {
    const study = await openStudy(modelPath, { ...flags, source });
    await runWithProgress(flags, (run) => study.index(flags.to, run));
    if (flags.json) printJson({ file: flags.to });
    else printMessage(`Wrote ${flags.to}.`);
  });
}
