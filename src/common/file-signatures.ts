/**
 * Signatures that identify Topic Lens's output files, so that it never reads them as documents or overwrites others.
 */

/** The first columns of the table that the `answers` command exports. */
export const ANSWERS_HEADER = ['id', 'text', 'topic', 'second_topic', 'corrected', 'codes'];
export const ANSWERS_SIGNATURE = `\ufeff${ANSWERS_HEADER.join()}`;
export const INDEX_SIGNATURE = '<!-- Topic Lens index -->';
export const TABLE_SIGNATURE = '<!-- Topic Lens table -->';
export const LATEX_SIGNATURE = '% Topic Lens table.';
export const FIGURES_SIGNATURE = 'Topic Lens wrote these figures, and replaces them when it writes here again.';
export const DOCX_CREATOR = 'Topic Lens';
/** The prefixes of output files that would otherwise be read as prose documents. */
export const PROSE_SIGNATURES = [INDEX_SIGNATURE, TABLE_SIGNATURE, FIGURES_SIGNATURE, LATEX_SIGNATURE];
export const CONFIG_FILE_NAME = 'topic-lens.json';
export const REPORT_SIGNATURE = '<!doctype html><!-- Topic Lens report -->';
