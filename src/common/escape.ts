/** Escapes user text so that each output format treats it literally. */

export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_{}[\]<>()#!|~&$:@]/g, '\\$&');
}

/**
 * Returns a `.gitignore` pattern that matches `path`. The settings treat a backslash as a path separator and not as an
 * escape, so each metacharacter is replaced by `?`.
 */
export function toGitignorePattern(path: string): string {
  return `/${path.replace(/[[\]*\\]/g, '?')}`;
}

/** Replaces each character that XML does not allow by a space. */
export function replaceControlCharacters(text: string): string {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ');
}

const LATEX_REPLACEMENTS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '|': '\\textbar{}',
  '"': '\\textquotedbl{}',
  '<': '$<$',
  '>': '$>$',
  '−': '$-$',
  '×': '$\\times$',
  '·': '$\\cdot$',
  '≥': '$\\geq$',
  '≠': '$\\neq$',
  α: '$\\alpha$',
  '›': '$>$',
};

export function escapeLatex(text: string): string {
  return replaceControlCharacters(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\~^|"<>−×·≥≠α›#$%&_{}]/g, (character) => LATEX_REPLACEMENTS[character] ?? `\\${character}`);
}

const MAX_FILE_NAME_LENGTH = 70;

/** Converts `title` to a file name that is valid on every platform. */
export function sanitizeFileName(title: string): string {
  return [...title.replaceAll(': ', ' ').replace(/[\\/:*?"<>|\p{Cc}]/gu, '-')].slice(0, MAX_FILE_NAME_LENGTH).join('');
}
