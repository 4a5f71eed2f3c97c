/** Compiles the AssemblyScript kernels into a TypeScript module that also describes their argument structs. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';

const KERNEL_DIRECTORY = 'src/kernels';

/**
 * Extracts the fields of each exported class, and the argument class of each kernel. Every field is four bytes wide, so
 * the field order gives the layout. A kernel's signature must be `(args: Class, task: i32, thread: i32)` on one line,
 * with the third parameter named `thread` or `_thread`.
 */
function parseKernelDeclarations(source: string): { layouts: object; signatures: object } {
  const parseFields = (body: string): object =>
    Object.fromEntries([...body.matchAll(/^ {2}(\w+)!: (.+);$/gm)].map(([, name, type]) => [name, type]));
  const classes = [...source.matchAll(/^export class (\w+) \{$(.*?)^\}/gms)];
  const functions = [...source.matchAll(/^export function (\w+)\(\w+: (\w+), \w+: i32, _?thread: i32\)/gm)];
  return {
    layouts: Object.fromEntries(classes.map(([, name, body]) => [name, parseFields(body)])),
    signatures: Object.fromEntries(functions.map(([, name, argumentClass]) => [name, argumentClass])),
  };
}

export async function buildKernels(): Promise<void> {
  let binary = '';
  const flags = '-O3 --runtime stub --noAssert --use abort= --enable simd,threads --importMemory --noExportMemory';
  // Warning 112 concerns v128 values that cross into JavaScript, and no exported kernel has one.
  const memoryFlags = '--disableWarning 112 --sharedMemory --initialMemory 1 --maximumMemory 65536';
  const { error } = await asc.main(
    [`${KERNEL_DIRECTORY}/index.ts`, '-o', 'kernels.wasm', ...`${flags} ${memoryFlags}`.split(' ')],
    {
      stderr: process.stderr,
      writeFile: (_name, contents) => {
        binary = Buffer.from(contents).toString('base64');
      },
    },
  );
  if (error) throw error;

  const files = readdirSync(KERNEL_DIRECTORY).filter((name) => name.endsWith('.ts'));
  const source = files.map((name) => readFileSync(`${KERNEL_DIRECTORY}/${name}`, 'utf8')).join('\n');
  const { layouts, signatures } = parseKernelDeclarations(source);
  writeFileSync(
    'src/parallel/compiled-kernels.ts',
    [
      `// Generated from ${KERNEL_DIRECTORY} by \`npm run build\`.`,
      `export const LAYOUTS = ${JSON.stringify(layouts)} as const;`,
      `export type Signatures = ${JSON.stringify(signatures)};`,
      `export const BINARY: string = '${binary}';\n`,
    ].join('\n'),
  );
}
