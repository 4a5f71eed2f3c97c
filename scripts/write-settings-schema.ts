import { writeFileSync } from 'node:fs';
import { toJSONSchema } from 'zod';
import { loadReports } from '../src/analyses/registry';
import { optionsSchema, sectionSchema } from '../src/config/options-schema';

/** Writes the JSON Schema with which the editor validates and completes `topic-lens.json`. */
export async function writeSettingsSchema(outputPath: string): Promise<void> {
  const sectionKinds = (await loadReports()).flatMap(({ sections }) => Object.keys(sections));
  const schema = toJSONSchema(optionsSchema, {
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema === sectionSchema.shape.show) jsonSchema.enum = sectionKinds;
    },
  });
  writeFileSync(outputPath, JSON.stringify({ ...schema, allowComments: true, allowTrailingCommas: true }));
}
