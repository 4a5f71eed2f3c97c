/** `npm start [-- PATH]`: fits the sample, or PATH, and prints how to open it in the editor. */
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const [firstArgument, ...flags] = process.argv.slice(2);
const hasPath = firstArgument !== undefined && !firstArgument.startsWith('-');
// npm runs scripts in the project directory. Relative paths refer to the directory in which npm was invoked.
const cwd = process.env.INIT_CWD ?? '.';
const path = hasPath ? resolve(cwd, firstArgument) : resolve('dist/samples/state-of-the-union');
const { status } = spawnSync(
  process.execPath,
  [resolve('dist/cli.js'), 'fit', path, ...(hasPath ? flags : process.argv.slice(2))],
  { cwd, stdio: 'inherit' },
);
if (status !== 0) process.exit(status ?? 1);

console.error(`
To read these topics in VS Code:
  npm run package
  code --install-extension topic-lens.vsix
  code "${statSync(path).isDirectory() ? path : dirname(path)}"
Then run "Topic Lens: Fit Topics" from the Command Palette.`);
