/** Adds the commands that the analyses declare. */
import type { Command } from 'commander';
import type { AnalysisCommand } from '../analyses/analysis';
import { ANALYSES } from '../analyses/registry';
import { createStudy } from '../library/study';
import { addModelFlags, applyLanguage, loadCommandStudy, type CommonFlags } from './arguments';
import { addSchemaFlags } from './schema-flags';
import { printJson, printMessage, printTable, runWithProgress } from './terminal';

async function executeCommand(definition: AnalysisCommand, command: Command): Promise<void> {
  const [path, ...operands] = command.args;
  const flags = command.opts<CommonFlags & { language?: string }>();
  applyLanguage(flags);
  const study = await loadCommandStudy(path, flags);
  const output = await runWithProgress(flags, async (run) =>
    definition.execute({
      study,
      flags: flags as never,
      operands,
      run,
      saveStudy: () => createStudy(study).save(path, run),
    }),
  );
  printMessage(output.warning ?? false);
  if (flags.json) return printJson(output.result);
  const { table, note } = output.formatText();
  if (table) await printTable(table);
  printMessage(note ?? false);
}

export function addAnalysisCommands(program: Command): void {
  for (const definition of ANALYSES.flatMap(({ commands = [] }) => commands)) {
    const command = program.command(definition.name).description(definition.description).argument('<model>');
    for (const [syntax, description] of definition.operands ?? []) command.argument(syntax, description);
    addModelFlags(addSchemaFlags(command, definition.flags.shape)).action(() => executeCommand(definition, command));
  }
}
