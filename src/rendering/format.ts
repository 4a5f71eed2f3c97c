/** Display labels, colours and number formats, shared by the panel and by reports. */
import { t } from '@vscode/l10n';
import { formatSubtopicLabel, formatTopicName } from '../common/captions';
import { formatCovariateNumber } from '../common/formatting';
import { MISSING_LEVEL, type Category, type Passage, type TopicId, type TopicSummary } from '../common/topics';
import type { Condition } from '../config/options-schema';
import type { Overview } from '../study/overview';
import type { WordGroup } from '../study/sample/word-groups';
import { getTopicColourName, PALETTE } from './palette';

/** A result is significant if its q value, adjusted for testing every topic, is below this false discovery rate. */
export const FDR_THRESHOLD = 0.05;
const MS_PER_DAY = 86_400_000;
const MAX_OPTION_LABEL_LENGTH = 50;

/** VS Code theme colours, each with a fallback for exported charts and reports. */
export const THEME_COLOURS = {
  text: 'var(--vscode-foreground, #222222)',
  muted: 'var(--vscode-descriptionForeground, #5c5c5c)',
  background: 'var(--vscode-editor-background, #ffffff)',
};

export function getTopicColour(topic: TopicId): string {
  return `var(--vscode-topicLens-${getTopicColourName(topic)}, ${PALETTE[topic % PALETTE.length][0]})`;
}

export function getVisibleTopics({ topics }: Overview): TopicSummary[] {
  return topics.filter(({ hidden }) => !hidden);
}

/** Returns the topic or group that contains `id`. A stale `id`, as while a new model loads, gives the first topic. */
export function getTopicSummary(overview: Overview, id: number | undefined): TopicSummary {
  return (
    overview.topics.find(({ members }) => id !== undefined && members.includes(id)) ??
    getVisibleTopics(overview).at(0) ??
    overview.topics[0]
  );
}

/** Returns the name, labels and colour of a topic, subtopic or code. `shortLabel` fits inside a chart's mark. */
export function getCategoryDisplay(
  overview: Overview,
  category: Category,
): { name: string; label: string; shortLabel: string; colour: string } {
  if (category.code !== undefined)
    return {
      name: category.code,
      label: `# ${category.code}`,
      shortLabel: `#${[...category.code].slice(0, 2).join('')}`,
      colour: THEME_COLOURS.muted,
    };
  const topic = getTopicSummary(overview, category.topic);
  return {
    name: formatTopicName(topic, category.part),
    label: formatSubtopicLabel(topic, category.part),
    shortLabel: topic.number + (category.part === undefined ? '' : `.${category.part + 1}`),
    colour: getTopicColour(topic.id),
  };
}

/** Explains why errors are clustered by `clusterName`, if that is because `nestedCovariate` is constant within it. */
export function describeNesting(
  overview: Overview,
  clusterName?: string,
  nestedCovariate?: string,
): string | undefined {
  if (clusterName === undefined || nestedCovariate === undefined) return undefined;
  return t(
    'That is because {0} never varies within one {1}, and documents with the same {1} resemble each other.',
    getVariableLabel(overview, nestedCovariate),
    getVariableLabel(overview, clusterName),
  );
}

export function isCategoryVisible(overview: Overview, { topic }: Category): boolean {
  return topic === undefined || !getTopicSummary(overview, topic).hidden;
}

/** Returns a copy of `overview` whose `topics` are its codes, so that the contrast charts can compare codes. */
export function replaceTopicsWithCodes(overview: Overview): Overview {
  const topics = overview.codes.map(({ name }, id) => ({
    id,
    number: '#',
    name,
    hasCustomName: true,
    proportion: 0,
    words: [],
    members: [id],
    hidden: false,
  }));
  return { ...overview, topics };
}

export function getVariableLabel({ variableLabels }: Overview, name: string): string {
  return variableLabels.find(([variable]) => variable === name)?.[1] ?? name;
}

/** Returns the user-defined label of `level`, if `overview` and `variable` are passed and it has one. */
export function getLevelLabel(level: string, overview?: Overview, variable?: string): string {
  const customLabel = overview?.levelLabels.find(
    ([name, labelledLevel]) => name === variable && labelledLevel === level,
  )?.[2];
  return customLabel ?? (level === MISSING_LEVEL ? t('(no value)') : level);
}

/** Replaces the variable names in `formula` with their labels, and `:` with `×`. */
export function getFormulaLabel(overview: Overview, formula: string): string {
  return formula.replace(/`([^`]*)`|[\p{L}\p{N}\p{M}_.・]+|:/gu, (name, quoted?: string) =>
    name === ':' ? ' × ' : getVariableLabel(overview, quoted ?? name),
  );
}

/** Splits a passage's text into segments. Those at odd indices are highlighted. */
export function splitAtHighlights({ text, highlights }: Passage): string[] {
  const boundaries = [0, ...highlights.flat(), text.length];
  return boundaries.slice(1).map((end, i) => text.slice(boundaries[i], end));
}

/** Returns the `[value, label]` options of a dropdown of variables. */
export function createVariableOptions(variables: { name: string; label?: string }[]): [string, string][] {
  return variables.map(({ name, label }) => [
    name,
    label && label !== name ? `${name} · ${label.slice(0, MAX_OPTION_LABEL_LENGTH)}` : getLevelLabel(name),
  ]);
}

/** Splits `text` at ASCII and Japanese commas, and drops empty entries. */
export function parseCommaList(text: string): string[] {
  return text
    .split(/[,、，]/)
    .map((entry) => entry.trim())
    .filter(Boolean);
}

/** Returns the content groups' labels. A numeric level is prefixed with its covariate's label. */
export function getContentGroupLabels(overview: Overview): string[] {
  const [variable] = overview.content;
  return overview.contentGroups.map((name) =>
    getLevelLabel(name, overview, variable).replace(
      /^[\d.]+$/,
      (level) => `${getVariableLabel(overview, variable)} ${level}`,
    ),
  );
}

/** @param includesOperator whether to prefix "= " or "< ", for use after "p" or "q" in a sentence */
export function formatPValue(p: number, includesOperator = false): string {
  if (p < 0.001) return includesOperator ? '< 0.001' : '<0.001';
  return `${includesOperator ? '= ' : ''}${p.toFixed(3)}`;
}

/** Like `toFixed`, with a typographic minus sign. */
export function formatDecimal(value: number, digits: number): string {
  return value.toFixed(digits).replace('-', '−');
}

export function formatSigned(value: number): string {
  return (value < 0 ? '−' : '+') + Math.abs(value).toFixed(2);
}

export function formatPercent(proportion: number, digits = 1): string {
  return `${formatDecimal(100 * proportion, digits)}%`;
}

/** Formats an axis tick as a percentage, with at most three significant digits. */
export function formatPercentTick(proportion: number): string {
  return `${Number((100 * proportion).toPrecision(3))}%`;
}

/** Formats a difference of proportions with one decimal, or with two if a non-zero value would round to 0.0. */
export function formatPercentagePoints(difference: number, includesPlusSign = false): string {
  const digits = Math.abs(difference) < 0.0005 && difference !== 0 ? 2 : 1;
  const prefix = includesPlusSign && difference > 0 ? '+' : '';
  return prefix + formatDecimal(100 * difference, digits);
}

/** @param days since the Unix epoch */
export function convertDaysToDate(days: number): Date {
  return new Date(Math.round(days) * MS_PER_DAY);
}

/** Returns a condition on a range of a trend's axis, with the displayed bounds: "1993 – 1996" includes 1996. */
export function createRangeCondition(name: string, from: number, to: number, isDate: boolean): Condition {
  return { name, from: formatAxisValue(from, isDate), to: formatAxisValue(to, isDate) };
}

/** Formats a value on a trend's x axis, as an ISO date if `isDate`. */
export function formatAxisValue(value: number, isDate: boolean): string {
  return isDate ? convertDaysToDate(value).toISOString().slice(0, 10) : formatCovariateNumber(value);
}

export function getWordGroupDisplay(
  overview: Overview,
  { level, topic, where }: WordGroup,
): { label: string; colour: string } {
  return topic !== undefined
    ? getCategoryDisplay(overview, { topic })
    : {
        label: level === undefined ? t('These documents') : getLevelLabel(level, overview, where?.name),
        colour: getTopicColour(0),
      };
}
