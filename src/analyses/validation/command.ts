import * as z from 'zod';
import { defineCommand } from '../analysis';
import type { Validated, ValidationMeasures } from './schema';
import { importCoderAnswers } from './task-file';

function formatMeasures({ word, topic, coding, recall, agreement }: ValidationMeasures): string[] {
  return [word, topic, coding, recall, agreement].map((measure) =>
    measure ? `${measure.estimate.toFixed(2)} (${measure.lower.toFixed(2)}, ${measure.upper.toFixed(2)})` : '',
  );
}

function formatValidationTable({ topics, overall }: Validated): string[][] {
  return [
    ['Word intrusion', 'Topic intrusion', 'Precision', 'Recall', 'Agreement', 'Topic'],
    ...topics.map((topic) => [...formatMeasures(topic), topic.name]),
    [...formatMeasures(overall), 'All'],
  ];
}

export const validationCommand = defineCommand({
  name: 'validation',
  description: 'print how people judged the topics',
  operands: [['[files...]', 'coders’ .topic-tasks files, whose answers are saved in the model']],
  flags: z.object({}),
  async execute({ study, operands, saveStudy }) {
    const results = await importCoderAnswers(study, ...operands);
    if (operands.length > 0) await saveStudy();
    const note = 'No validation has been started for this model. Start one in the editor.';
    return { result: results, formatText: () => (results ? { table: formatValidationTable(results) } : { note }) };
  },
});
