/** How an analysis contributes sections and methods sentences to a report. */
import { t } from '@vscode/l10n';
import type { JobControl } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { TopicId } from '../common/topics';
import type { Section } from '../config/options-schema';
import type { EstimationMethod } from '../effects/types';
import type { Block } from '../rendering/blocks';
import { getCategoryDisplay, getLevelLabel, getVariableLabel } from '../rendering/format';
import { LoadedStudy } from '../study/loaded-study';
import type { Overview } from '../study/overview';
import type { DocumentFilter } from '../study/sample/filter';
import type { CiteWorks } from './bibliography';

/** The estimation method of a result in a report, for the methods paragraph. */
export interface EstimationRecord extends Pick<EstimationMethod, 'weights' | 'calibration'> {
  clusters?: { name: string };
  /** Whether it comes from a regression with CR2 standard errors. */
  isRegression: boolean;
}

export interface SectionContext {
  study: LoadedStudy;
  overview: Overview;
  control: JobControl;
  /** Whether the report may quote documents and name their files. */
  allowsPassages: boolean;
  /** Whether the levels of `variable` with fewer than `MIN_REPORTED_LEVEL_SIZE` documents must be omitted. */
  shouldSuppressSmallLevels(variable: string): boolean;
  recordEstimation(record: EstimationRecord): void;
}

type OptionalBlock = Block | false | undefined | '';

/** In `section`, topics and subtopics are indices from 0. Throws a `Refusal` if the study lacks a requirement. */
export type SectionBuilder = (section: Section, context: SectionContext) => OptionalBlock[] | Promise<OptionalBlock[]>;

export interface AnalysisReport {
  /** The builders, by the value of a section's `show`. */
  sections: Record<string, SectionBuilder>;
  /** Returns its methods sentences. Called only if `renderedKinds`, its rendered section kinds, is not empty. */
  describeMethod?(cite: CiteWorks, renderedKinds: string[]): string | false;
}

export function createFinding(text: string): Block {
  return { text, style: 'finding' };
}

export function createNote(text: string): Block {
  return { text, style: 'note' };
}

/** @param requirement completes the sentence "This section requires …" */
export function requireValue<Value>(value: Value | undefined | null | false, requirement: string): Value {
  if (value === undefined || value === null || value === false)
    throw new Refusal(t('This section requires {0}, which the current model does not have.', requirement));
  return value;
}

export function requireVariable({ show, by, of }: Section): string {
  const name = by ?? of;
  if (name === undefined) throw new Refusal(t('A `{0}` section requires a variable. Set `by` or `of`.', show));
  return name;
}

export function requireTopic({ show, topic }: Section): TopicId {
  if (topic === undefined) throw new Refusal(t('A `{0}` section requires a topic. Set `topic`.', show));
  return topic;
}

export function getSectionFilter({ topic, part, code, search, where }: Section): DocumentFilter {
  return { topic, part, code, text: search, where };
}

/** Returns a note that names the section's filter, or false if the section covers every document. */
export function describeFilter({ topic, part, code, search, where = [] }: Section, overview: Overview): Block | false {
  const conditions = [
    topic !== undefined && (topic < 0 ? t('No topic') : getCategoryDisplay(overview, { topic, part }).label),
    code !== undefined && getCategoryDisplay(overview, { code }).label,
    search && t('“{0}”', search),
    ...where.map(({ name, levels, without, from = '', to = '' }) => {
      const levelList = (levels ?? without)?.map((level) => getLevelLabel(level, overview, name)).join(', ');
      return `${getVariableLabel(overview, name)} ${without ? '≠' : '='} ${levelList ?? `${from}–${to}`}`;
    }),
  ].filter(Boolean);
  return conditions.length > 0 && createNote(t('Among: {0}.', conditions.join('; ')));
}
