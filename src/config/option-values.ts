/** The values of enumerated settings. They are separate from the schema so that the panel does not load zod. */

export const SPLIT_UNITS = ['auto', 'file', 'section', 'paragraph'] as const;
export const PARTS_OF_SPEECH = ['noun', 'properNoun', 'adverbialNoun', 'verb', 'adjective', 'adverb'] as const;
/** The languages that separate words with spaces. */
export const SPACED_LANGUAGES = ['en', 'fr', 'de', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'no', 'fi', 'ru', 'id'] as const;
export const LANGUAGES = [...SPACED_LANGUAGES, 'ja', 'zh'] as const;
export const MODEL_KINDS = ['lda', 'ctm', 'sage', 'stm'] as const;
export const INIT_METHODS = ['clusters', 'spectral', 'lda', 'random'] as const;

export type SplitUnit = (typeof SPLIT_UNITS)[number];
export type PartOfSpeech = (typeof PARTS_OF_SPEECH)[number];
export type Language = (typeof LANGUAGES)[number];
export type ModelKind = (typeof MODEL_KINDS)[number];
export type InitMethod = (typeof INIT_METHODS)[number];

export function supportsCovariates(kind: ModelKind | undefined): boolean {
  return kind !== 'lda' && kind !== 'ctm';
}
