/** Times whole processes, and prints each measurement with its target. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

/** Generated inputs are cached here between runs. */
const SCRATCH_DIRECTORY = join(tmpdir(), 'topic-lens-bench');
mkdirSync(SCRATCH_DIRECTORY, { recursive: true });
export const getScratchPath = (...segments) => join(SCRATCH_DIRECTORY, ...segments);

export function findExecutable(name) {
  return process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);
}

/** Returns the Python command for the peers if it can import `moduleName`, and otherwise reports the module as missing. */
export function findPythonWithModule(moduleName) {
  const python = process.env.TOPIC_LENS_PYTHON ?? 'python3';
  if (spawnSync(python, ['-c', `import ${moduleName}`]).status === 0) return python;
  reportResult(`${moduleName} is not installed`, 'set TOPIC_LENS_PYTHON to a Python that has it');
}

export function timeProcess(command, args, env = {}) {
  const startTime = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args.map(String), {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    env: { ...process.env, ...env },
  });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed: ${error ?? stderr.slice(-500)}`);
  return { seconds: (performance.now() - startTime) / 1000, stdout, stderr };
}

/** Runs the CLI on two threads, unless `args` sets `--threads`. Returns its duration, peak RSS and JSON output. */
export function timeCli(...args) {
  const peakMemoryPath = getScratchPath('peak');
  const hook = `data:text/javascript,import{writeFileSync}from'fs';process.on('exit',()=>writeFileSync(${JSON.stringify(peakMemoryPath)},String(process.resourceUsage().maxRSS)))`;
  const { seconds, stdout } = timeProcess(
    process.execPath,
    ['--import', hook, resolve('dist/cli.js'), args[0], '--threads', 2, '--json', ...args.slice(1)],
    // Extra certificates, which nothing here uses, would add 50 ms to Node's start.
    { XDG_CACHE_HOME: getScratchPath('cache'), NODE_EXTRA_CA_CERTS: undefined },
  );
  return { seconds, megabytes: Number(readFileSync(peakMemoryPath, 'utf8')) / 1024, result: JSON.parse(stdout) };
}

/** Returns the run with the median duration of three, which reduces the noise of short workloads. */
export function runMedianOfThree(runOnce) {
  return [runOnce(), runOnce(), runOnce()].sort((a, b) => a.seconds - b.seconds)[1];
}

/** @param isMet whether the target is met, if there is one */
export function reportResult(label, measurement, target = '', isMet = undefined) {
  console.log(`| ${label} | ${measurement} | ${target}${isMet === undefined ? '' : isMet ? ': met' : ': MISSED'} |`);
}

export const formatSeconds = (value) => `${value.toFixed(value < 10 ? 2 : 1)} s`;
export const formatTimeAndMemory = (run) => `${formatSeconds(run.seconds)}, ${run.megabytes.toFixed(0)} MB`;
