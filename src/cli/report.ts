import { parse } from 'node:path';
import type { Command } from 'commander';
import { languageFlag } from '../analyses/flags';
import type { ReportRequest } from '../report/compose';
import { addSurveyDesignFlags, applyLanguage, openStudy, type CommonFlags } from './arguments';
import { addSchemaFlags } from './schema-flags';
import { printJson, printMessage, runWithProgress } from './terminal';

type ReportFlags = CommonFlags & ReportRequest & { to: string };

function addLanguageFlag(command: Command): Command {
  return addSchemaFlags(command, { language: languageFlag }).hook('preAction', () => applyLanguage(command.opts()));
}

export function addReportCommand(program: Command): void {
  const command = program
    .command('report')
    .description('write a model’s findings as one HTML or Word file')
    .argument('<model>')
    .requiredOption('--to <file.html|.docx>', 'the output file')
    .option('--title <title>', 'the report’s title (default: the model’s name)')
    .option('--no-passages', 'omit quotations and file names')
    .option('--greyscale', 'draw the figures without colour')
    .option('--force', 'overwrite a file that is not an HTML report');
  addSurveyDesignFlags(addLanguageFlag(command)).action(async (path: string, flags: ReportFlags) => {
    const study = await openStudy(path, flags);
    const { problems } = await runWithProgress(flags, (run) =>
      study.report(flags.to, { title: parse(path).name, ...flags }, run),
    );
    for (const problem of problems) printMessage(problem);
    if (flags.json) printJson({ file: flags.to, problems });
    else printMessage(`Wrote ${flags.to}.`);
  });
}

export function addFiguresCommand(program: Command): void {
  const command = program
    .command('figures')
    .description('write the report’s figures, each as SVG, PNG and CSV')
    .argument('<model>')
    .requiredOption('--to <directory>', 'the output directory')
    .option('--greyscale', 'draw without colour, at a journal’s column width')
    .option('--force', 'overwrite files that this command did not write');
  addSurveyDesignFlags(addLanguageFlag(command)).action(async (path: string, flags: ReportFlags) => {
    const study = await openStudy(path, flags);
    const { files, problems } = await runWithProgress(flags, (run) => study.figures(flags.to, flags, run));
    for (const problem of problems) printMessage(problem);
    if (flags.json) printJson({ folder: flags.to, files, problems });
    else printMessage(`Wrote ${files.length} files to ${flags.to}.`);
  });
}
