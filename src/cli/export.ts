import type { Command } from 'commander';
import { describePrivateColumns } from '../common/captions';
import type { ExportRequest } from '../export/export-tables';
import { addSettingFlags, addSurveyDesignFlags, openStudy, type CommonFlags } from './arguments';
import { printJson, printMessage, runWithProgress } from './terminal';

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a model’s tables as CSV, with its counts and settings')
    .argument('<model>')
    .requiredOption('--to <directory>', 'the output directory')
    .option('--formula <formula>', 'the covariates for effects.csv')
    .option('--force', 'overwrite files that this command did not write');
  addSurveyDesignFlags(addSettingFlags(command, ['keepColumns'])).action(
    async (path: string, flags: CommonFlags & ExportRequest & { to: string }) => {
      const study = await openStudy(path, flags);
      const { files, keptOut } = await runWithProgress(flags, (run) => study.export(flags.to, flags, run));
      printMessage(describePrivateColumns({ keptOut }));
      if (flags.json) printJson({ folder: flags.to, files, keptOut });
      else printMessage(`Wrote ${files.join(', ')} to ${flags.to}.`);
    },
  );
}
