import type { Command } from 'commander';
import { memoize } from '../common/collections';
import { joinIntoChunks } from '../common/csv';
import { inspect, type Inspection } from '../index';
import { addFitFlags, extractSettings, type FitFlags } from './arguments';
import { printLine, printTable, runWithProgress } from './terminal';

const MAX_LISTED_LINES = 40;
const MAX_LISTED_PHRASES = 20;

/** Serializes one document at a time, because the whole output can exceed the maximum length of a string. */
function* generateJsonFragments({ documents, ...summary }: Inspection): Generator<string> {
  yield `${JSON.stringify(summary).slice(0, -1)},"documents":[`;
  let separator = '';
  for (const document of documents) {
    yield separator + JSON.stringify(document);
    separator = ',';
  }
  yield ']}\n';
}

function printSection(title: string, lines: string[]): void {
  if (lines.length === 0) return;
  printLine(`\n${title}`);
  for (const line of lines.slice(0, MAX_LISTED_LINES)) printLine(`  ${line}`);
  if (lines.length > MAX_LISTED_LINES)
    printLine(`  … and ${lines.length - MAX_LISTED_LINES} more; --json lists them all.`);
}

async function printInspection(inspection: Inspection): Promise<void> {
  const { covariates, notices, tokens, vocabulary, repeatedLines, suggestedPhrases } = inspection;
  const exclusions = [] as string[];
  const pathsByEncoding = new Map<string, Set<string>>();
  let documentCount = 0;
  for (const { id, path, line, reason, encoding } of inspection.documents) {
    documentCount++;
    if (reason) exclusions.push(`${id === path ? path : `${path}:${line}`}: ${reason}`);
    if (encoding) memoize(pathsByEncoding, encoding, () => new Set()).add(path);
  }
  printLine(
    `${documentCount} documents found: ${documentCount - exclusions.length} modelled, ${exclusions.length} left out. ${tokens} tokens of ${vocabulary} terms.`,
  );
  printSection(
    'Encodings',
    Array.from(
      pathsByEncoding,
      ([name, paths]) => `${name}: ${paths.size > 1 ? `${paths.size} files, such as ` : ''}${[...paths][0]}`,
    ),
  );
  if (covariates.length > 0) {
    printLine('');
    const rows = covariates.map(({ name, type, distinct, missing, examples, problem }) => [
      name,
      type,
      String(distinct),
      String(missing),
      problem ?? examples.join(distinct > 2 && (type === 'number' || type === 'date') ? ' to ' : ', '),
    ]);
    await printTable([['Covariate', 'Type', 'Values', 'Missing', ''], ...rows]);
  }
  printSection('Left out', exclusions);
  printSection('Notices', notices);
  printSection(
    'Repeated lines, removed',
    repeatedLines.map(({ text, documents: count }) => `${count} × ${text}`),
  );
  printSection(
    'Suggested phrases',
    suggestedPhrases.slice(0, MAX_LISTED_PHRASES).map(({ phrase, count }) => `${count} × ${phrase}`),
  );
}

export function addInspectCommand(program: Command): void {
  addFitFlags(program.command('inspect').description('show how the text is read, before any fit')).action(
    async (path: string, flags: FitFlags) => {
      const inspection = await runWithProgress(flags, (run) => inspect(path, extractSettings(flags), run));
      if (!flags.json) return printInspection(inspection);
      for (const chunk of joinIntoChunks(generateJsonFragments(inspection))) process.stdout.write(chunk);
    },
  );
}
