import type { Command } from 'commander';
import { compare, open } from '../index';
import { addFitFlags, createSettingParser, extractSettings, type FitFlags } from './arguments';
import { printJson, printLine, printTable, runWithProgress } from './terminal';

export function addCompareCommand(program: Command): void {
  const parseTopicCounts = (text: string): number[] => text.split(',').map(createSettingParser('topics'));
  const command = program
    .command('compare')
    .description('fit several topic counts and suggest one')
    .option('--topics <k,k,…>', 'the topic counts to compare (default: five around the default)', parseTopicCounts)
    .option('--save <model>', 'store the result in a model of the same documents and settings, for its reports');
  addFitFlags(command).action(
    async (path: string, { save, ...flags }: Omit<FitFlags, 'topics'> & { topics?: number[]; save?: string }) => {
      const study = save === undefined ? undefined : await open(save);
      const comparison = await runWithProgress(flags, (run) => compare(path, extractSettings(flags), run));
      await study?.keep(comparison);
      if (save && study) await runWithProgress(flags, (run) => study.save(save, run));
      const { suggested, reason, results } = comparison;
      if (flags.json) return printJson({ suggested, reason, results });
      const rows = results.map((row) => [
        String(row.topics),
        row.heldOut.toFixed(4),
        row.heldOutError.toFixed(4),
        row.coherence.toFixed(1),
        row.exclusivity.toFixed(2),
        row.dispersion?.toFixed(2) ?? '',
      ]);
      await printTable([
        [
          'Topics',
          'Held-out',
          'Error',
          'Coherence',
          'Exclusivity',
          results.some(({ dispersion }) => dispersion) ? 'Dispersion' : '',
        ],
        ...rows,
      ]);
      printLine(`\nSuggested: ${suggested}. ${reason}`);
    },
  );
}
