/** Migrates a study record to the current format. `MIGRATIONS[i]` converts format `i + 1` to format `i + 2`. */

type UnvalidatedRecord = Record<string, object>;

const MIGRATIONS: ((record: UnvalidatedRecord) => UnvalidatedRecord)[] = [
  // Format 1 had no private columns or compounds, and its options omitted the defaults of that version.
  (record) => ({
    ...record,
    corpus: { ...record.corpus, keptOut: [], commonTerms: [], compounds: [] },
    options: {
      partsOfSpeech: ['noun', 'properNoun'],
      negation: false,
      mergeSpellings: false,
      keepLists: true,
      compounds: false,
      init: (record.options as { model?: string } | undefined)?.model === 'lda' ? 'random' : 'spectral',
      ...record.options,
    },
  }),
  // Format 3 adds only optional keys. Its version makes a format 2 reader refuse the file instead of dropping them.
  (record) => {
    // The checksum does not cover the version, so this detects a corrupt one.
    if ('hashes' in record.corpus) throw new Error('A record of format 2 cannot have `corpus.hashes`.');
    return record;
  },
];

export const FORMAT_VERSION = MIGRATIONS.length + 1;

/** The caller must validate the result against the current record schema. */
export function migrateStudyRecord(record: unknown, version: number): unknown {
  return MIGRATIONS.slice(version - 1).reduce(
    (migrated, migration) => migration(migrated),
    record as UnvalidatedRecord,
  );
}
