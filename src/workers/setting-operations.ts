/** Applies the panel's edits of `topic-lens.json` to the latest contents of that file. */
import {
  planCodeOperation,
  planVariableOperation,
  type CodeOperation,
  type VariableOperation,
} from '../analyses/variables/operations';
import { changeSettings } from '../config/config-edit';
import { pickDefinitions, type Defined, type SettingChange } from '../config/options-schema';
import { planSectionOperation, type SectionOperation } from '../report/section-operations';
import { getReadingChoices } from '../study/corpus-summary';
import type { LoadedStudy } from '../study/loaded-study';

export type SettingOperation = VariableOperation | CodeOperation | SectionOperation;

function planOperation(study: LoadedStudy, defined: Defined, operation: SettingOperation): SettingChange[] {
  const definitions = study.definitions.withDefined(defined);
  if ('variable' in operation) return planVariableOperation(definitions, operation);
  if ('name' in operation) return planCodeOperation(definitions, operation);
  return planSectionOperation(defined.report ?? [], getReadingChoices(study.fit.corpus).text, operation);
}

/** Throws a `Refusal`, and leaves the file unchanged, if `operation` is invalid. */
export function applySettingOperation(
  study: LoadedStudy,
  configPath: string,
  operation: SettingOperation,
): Promise<void> {
  return changeSettings(configPath, (config) => planOperation(study, pickDefinitions(config), operation));
}
