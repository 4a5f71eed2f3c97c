import { readFileSync, writeFileSync } from 'node:fs';

/**
 * Copies a Markdown page for the editor's Extensions view, without relative links and local images, which that view
 * cannot resolve. The Open Manual command gives access to the linked pages.
 */
export function writeExtensionListing(sourcePath: string, outputPath: string): void {
  const page = readFileSync(sourcePath, 'utf8');
  writeFileSync(
    outputPath,
    page.replace(/!\[[^\]]*\]\((?!https:)[^)]*\)\n*/g, '').replace(/\[([^\]]*)\]\((?!https:)[^)]*\)/g, '$1'),
  );
}
