import { runProcess } from './timeouts';

/** Calls `runProcess` and returns the stdout. Throws, with the command line and its output, unless the exit code is 0. */
export function runCommand(command, args, options = {}) {
  const { status, stdout, stderr } = runProcess(command, args, options);
  if (status === 0) return stdout;
  const outcome = status === null ? 'could not be started or was killed' : `exited with code ${status}`;
  throw new Error([`\`${[command, ...args].join(' ')}\` ${outcome}.`, stdout, stderr].filter(Boolean).join('\n'));
}
