/** Parses the arguments and runs a command. Exit codes: 0 for success, 1 for unusable input, 2 for a usage error. */
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { getErrorMessage, Refusal } from '../common/refusal';
import { removeEncoders } from '../io/cache-directory';
import { addAnalysisCommands } from './analysis-commands';
import { addAnswersCommand } from './answers';
import { addCompareCommand } from './compare';
import { addExportCommand } from './export';
import { addFitCommand } from './fit';
import { addInferCommand } from './infer';
import { addInspectCommand } from './inspect';
import { addLabelCommand } from './label';
import { addFiguresCommand, addReportCommand } from './report';
import { printMessage } from './terminal';
import { addIndexCommand } from './topic-index';

// A consumer such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

const program = new Command('topic-lens')
  .description('Topic models for a directory of documents or a table.')
  .version(version)
  .exitOverride();
for (const addCommands of [
  addFitCommand,
  addInspectCommand,
  addCompareCommand,
  addAnalysisCommands,
  addInferCommand,
  addLabelCommand,
  addAnswersCommand,
  addIndexCommand,
  addExportCommand,
  addReportCommand,
  addFiguresCommand,
])
  addCommands(program);
program
  .command('remove-encoders')
  .description('remove the downloaded encoders and the cached vectors')
  .action(removeEncoders);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    const includeStack = process.env.TOPIC_LENS_DEBUG && error instanceof Error && !(error instanceof Refusal);
    printMessage(`topic-lens: ${includeStack ? error.stack : getErrorMessage(error)}`);
    process.exitCode = 1;
  }
}
