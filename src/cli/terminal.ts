/** Output of the command line: results on stdout, messages and progress on stderr. */
import { SingleBar } from 'cli-progress';
import type { Phase, Run } from '../common/progress';
import { Refusal } from '../common/refusal';

const PHASE_LABELS: Record<Phase, string> = {
  finding: 'Finding files',
  reading: 'Reading',
  downloading: 'Downloading',
  encoding: 'Encoding',
  starting: 'Starting',
  fitting: 'Fitting',
  calibrating: 'Calibrating',
  saving: 'Saving',
};

const INTERRUPT_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Matches a character whose display width may differ from its `length`: anything but Latin text and common punctuation.
 * Importing `string-width` takes about 40 ms, so only a table with such a character loads it.
 */
const VARIABLE_WIDTH_CHARACTER = /[\u0300-\u200f\u2028-\uffff]/;
const NUMERIC_CELL = /^[-+<\d.%e… ]*$/;

/** Replaces control characters with spaces, so that document text cannot inject terminal escape sequences. */
function replaceControlCharacters(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, ' ');
}

export function printLine(text: string): void {
  process.stdout.write(`${replaceControlCharacters(text)}\n`);
}

/** Prints `text` to stderr, unless it is empty or false. */
export function printMessage(text: string | false): void {
  if (text) process.stderr.write(`${replaceControlCharacters(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Prints `rows`, the first of which is the header, in aligned columns. Numeric columns are right-aligned. */
export async function printTable(rows: string[][]): Promise<void> {
  const hasVariableWidth = rows.some((row) => row.some((cell) => VARIABLE_WIDTH_CHARACTER.test(cell)));
  const measureWidth = hasVariableWidth ? (await import('string-width')).default : (cell: string) => cell.length;
  const cellWidths = rows.map((row) => row.map((cell) => measureWidth(replaceControlCharacters(cell))));
  const columnWidths = rows[0].map((_, column) => cellWidths.reduce((max, widths) => Math.max(max, widths[column]), 0));
  const isNumeric = rows[0].map((_, column) => rows.slice(1).every((row) => NUMERIC_CELL.test(row[column])));
  for (const [rowIndex, row] of rows.entries()) {
    const paddedCells = row.map((cell, column) => {
      const padding = ' '.repeat(columnWidths[column] - cellWidths[rowIndex][column]);
      return isNumeric[column] ? padding + cell : cell + padding;
    });
    printLine(paddedCells.join('  ').trimEnd());
  }
}

/** Calls `job` with `flags`, an abort signal and a progress callback, which draws a bar if stderr is a terminal. */
export async function runWithProgress<Flags extends Run, T>(flags: Flags, job: (run: Flags) => Promise<T>): Promise<T> {
  const bar = process.stderr.isTTY
    ? new SingleBar({
        format: '{phase} {bar} {percentage}%',
        barsize: 30,
        barCompleteChar: '█',
        barIncompleteChar: '░',
        clearOnComplete: true,
        linewrap: true,
      })
    : undefined;
  // An interrupt ends the process immediately, except in the saving phase, when temporary files must be deleted first.
  const abortController = new AbortController();
  const abortJob = (): void => abortController.abort(new Refusal('Interrupted. Nothing was changed.'));
  try {
    return await job({
      ...flags,
      signal: abortController.signal,
      progress(phase: Phase, fraction: number) {
        if (phase === 'saving')
          for (const signal of INTERRUPT_SIGNALS) process.off(signal, abortJob).on(signal, abortJob);
        const payload = { phase: PHASE_LABELS[phase].padEnd(13) };
        if (bar?.isActive) bar.update(fraction, payload);
        else bar?.start(1, fraction, payload);
      },
    });
  } finally {
    for (const signal of INTERRUPT_SIGNALS) process.off(signal, abortJob);
    bar?.stop();
  }
}
