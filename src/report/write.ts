/** Writes a report or its figures. This module is loaded on first use. */
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join, parse } from 'node:path';
import { encodeCsvChunks } from '../common/csv';
import { sanitizeFileName } from '../common/escape';
import { FIGURES_SIGNATURE } from '../common/file-signatures';
import type { JobControl } from '../common/progress';
import { assertReplaceable, saveOutput, saveOutputs } from '../io/output-files';
import type { FileData } from '../io/write-atomically';
import { toSvg } from '../rendering/charts/svg-export';
import { installHeadlessSurface } from '../rendering/writers/headless-surface';
import { toHtml } from '../rendering/writers/html';
import type { LoadedStudy } from '../study/loaded-study';
import { composeReport, type ReportRequest } from './compose';

/** Lists the files that `writeFigures` wrote, so that the next run can replace or delete them. */
const MANIFEST_NAME = 'figures.txt';

/** With `greyscale`, figures also have a journal's column width. */
export type FiguresRequest = Pick<ReportRequest, 'greyscale' | 'cluster' | 'weights'>;

/** @returns an error message for each section that could not be rendered */
export async function writeReport(
  study: LoadedStudy,
  path: string,
  request: ReportRequest,
  control: JobControl,
  force = false,
): Promise<string[]> {
  await assertReplaceable([path], force);
  const { title = parse(path).name, language = 'en', greyscale } = request;
  const { blocks, sections } = await composeReport(study, request, control);
  installHeadlessSurface();
  const serialize =
    extname(path).toLowerCase() === '.docx' ? (await import('../rendering/writers/docx')).toDocx : toHtml;
  const data = await serialize(blocks, { title, language, greyscale });
  control.progress('saving', 0);
  await saveOutput(path, [data], control.signal, force);
  return sections.flatMap(({ problem }) => problem ?? []);
}

/** Returns the names of the manifest and of the files that it lists, or none if there is no valid manifest. */
async function readManifest(outputDirectory: string): Promise<string[]> {
  const text = await readFile(join(outputDirectory, MANIFEST_NAME), 'utf8').catch(() => '');
  const [signature, ...names] = text.split(/\r?\n/);
  if (signature !== FIGURES_SIGNATURE) return [];
  return [MANIFEST_NAME, ...names.filter((name) => /^[^\\/]+\.chart\.\w+$/.test(name))];
}

/** Writes each chart as SVG, PNG and CSV. Without `force`, only unedited outputs are replaced or deleted. */
export async function writeFigures(
  study: LoadedStudy,
  outputDirectory: string,
  request: FiguresRequest,
  control: JobControl,
  force = false,
): Promise<{ files: string[]; problems: string[] }> {
  const { blocks, sections } = await composeReport(study, request, control);
  const { toPng } = await import('../rendering/writers/png');
  installHeadlessSurface();
  const outputs = new Map<string, FileData>();
  const charts = blocks.flatMap((block) => ('chart' in block && block.chart.data[1].length > 0 ? block.chart : []));
  for (const [index, chart] of charts.entries()) {
    const name = `${String(index + 1).padStart(2, '0')} ${sanitizeFileName(chart.title)}.chart`;
    const svg = toSvg(chart, request.greyscale ? 'column' : 'page');
    outputs
      .set(`${name}.svg`, svg)
      .set(`${name}.png`, [(await toPng(svg)).bytes])
      .set(`${name}.csv`, encodeCsvChunks(...chart.data));
  }
  const files = [...outputs.keys()];
  outputs.set(MANIFEST_NAME, [FIGURES_SIGNATURE, ...files].join('\n'));
  const previousNames = await readManifest(outputDirectory);
  control.progress('saving', 0);
  // A name with no entry in `outputs` is deleted.
  const names = [
    ...new Set([...outputs.keys(), ...previousNames.filter((name) => existsSync(join(outputDirectory, name)))]),
  ];
  await saveOutputs(
    outputDirectory,
    names.map((name) => [join(outputDirectory, name), outputs.get(name)]),
    control.signal,
    force,
  );
  return { files, problems: sections.flatMap(({ problem }) => problem ?? []) };
}
