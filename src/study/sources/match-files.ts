/** Recognizes fitted files that were both renamed and edited, by the similarity of their content. */
import { readFile } from 'node:fs/promises';
import type { SourceFile } from '../../corpus/corpus';
import type { DiscoveredFile } from '../../corpus/discovery/discovered-file';
import { readProse, readTable } from '../../corpus/formats/format-registry';
import { hashText } from '../../corpus/identity/hash';
import { hashRows } from '../../corpus/identity/row-hashes';
import { createSketch, findCertainMatch, sketchHashes, type Sketch } from '../../corpus/identity/sketch';
import { createTitle } from '../../corpus/vectorization/scanner';
import type { FittedModel } from '../fitted-model';
import { listRowTexts } from './align-rows';

export class FileMatcher {
  private readonly sketches = new Map<string, { cacheKey: string; sketch: Sketch }>();

  constructor(private readonly fit: FittedModel) {}

  /** Maps each of `missingFiles` that is certainly one of `candidates` to that candidate's path. */
  async matchFiles(missingFiles: number[], candidates: DiscoveredFile[]): Promise<Map<number, string>> {
    const { corpus, identities } = this.fit;
    const matches: [file: number, path: string][] = [];
    for (const [, files] of Map.groupBy(missingFiles, (file) => corpus.files[file].kind)) {
      const fittedFile = corpus.files[files[0]];
      if (candidates.length === 0 || (fittedFile.kind !== 'prose' && fittedFile.kind !== 'table')) continue;
      const sketches: Sketch[] = [];
      for (const candidate of candidates) sketches.push(await this.getSketch(candidate, fittedFile));
      const fittedSketches = identities.index.getFileSketches();
      for (const file of files) {
        // The neighbor similarity takes a pass over all files, so it is computed only for a likely match.
        if (findCertainMatch(fittedSketches[file], sketches, 0) < 0) continue;
        const match = findCertainMatch(fittedSketches[file], sketches, identities.index.getNeighborSimilarity(file));
        if (match >= 0) matches.push([file, candidates[match].path]);
      }
    }
    // A file into which several were merged is none of them.
    return new Map(
      [...Map.groupBy(matches, ([, path]) => path).values()].flatMap((group) => (group.length === 1 ? group : [])),
    );
  }

  private async getSketch(candidate: DiscoveredFile, fittedFile: SourceFile): Promise<Sketch> {
    const cacheKey = `${candidate.size} ${candidate.modifiedMs} ${fittedFile.kind}`;
    const cached = this.sketches.get(candidate.absolutePath);
    if (cached?.cacheKey === cacheKey) return cached.sketch;
    const sketch = await this.sketchFile(candidate, fittedFile).catch(() => createSketch());
    this.sketches.set(candidate.absolutePath, { cacheKey, sketch });
    return sketch;
  }

  /** Computes what `IdentityIndex.getFileSketches` would, had the file been fitted like `fittedFile`. */
  private async sketchFile({ path, absolutePath, isTable }: DiscoveredFile, fittedFile: SourceFile): Promise<Sketch> {
    const { corpus, lexicon, options } = this.fit;
    if (!!isTable !== (fittedFile.kind === 'table')) return createSketch();
    const bytes = await readFile(absolutePath);
    if (isTable) {
      const table = await readTable(path, bytes, options);
      return sketchHashes(
        corpus.hashes
          ? hashRows(table, fittedFile.columns)
          : listRowTexts(fittedFile, table).map((text) => hashText(createTitle(text))),
      );
    }
    const prose = await readProse(path, bytes, options);
    return corpus.hashes
      ? lexicon.sketchText(prose)
      : sketchHashes(lexicon.analyzer.extractTerms(prose.text, lexicon.languages).map(({ key }) => hashText(key)));
  }
}
