/** The prompts that precede a fit. Each resolves to undefined if the user cancels. */
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { LIMITS } from '../../common/limits';
import type { Options } from '../../config/options-schema';
import type { CovariateSummary } from '../../corpus/covariates/summaries';
import type { CorpusPreview, TextColumnCandidate } from '../../workers/client';
import { escapeMarkup } from '../format';
import { createQuickPick, pickItem, promptText } from '../quick-input';

const MAX_COMPARED_TOPIC_COUNTS = 20;
/** Maximum number of distinct values of a content covariate, for a category and for a number or date. */
const MAX_CONTENT_LEVELS = 12;
const MAX_NUMERIC_CONTENT_LEVELS = 3;
/** Maximum number of unusable covariates whose problems an error message lists. */
const MAX_LISTED_PROBLEMS = 3;

/** The answers to the prompts. The field names are stored in `workspaceState`. */
export interface WizardChoices {
  model?: Options['model'];
  split?: Options['split'];
  prevalence?: string[];
  /** Two of the `prevalence` covariates that interact, or an empty array. */
  interaction?: string[];
  content?: string;
  /** The topic counts to compare. */
  counts?: number[];
}

type ValueItem<T> = vscode.QuickPickItem & { value: T };

/** Shows `items` with the item whose value is `defaultValue` active, so that Enter accepts it. */
async function pickWithDefault<T>(
  title: string,
  items: ValueItem<T>[],
  defaultValue: T | undefined,
): Promise<ValueItem<T> | undefined> {
  const picker = Object.assign(createQuickPick<ValueItem<T>>(title), { items });
  picker.activeItems = [items.find(({ value }) => value === defaultValue) ?? items[0]];
  picker.show();
  const picked = await new Promise<ValueItem<T> | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems.length > 0 && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  });
  picker.dispose();
  return picked;
}

function createCovariateItem({ name, type, distinct, examples, missing }: CovariateSummary): ValueItem<string> {
  const typeLabels = {
    category: t('{0} levels', distinct),
    tags: t('{0} tags', distinct),
    number: t('number'),
    date: t('date'),
  };
  const isRange = (type === 'number' || type === 'date') && distinct > 2;
  const values = isRange ? examples.join(' – ') : examples.join(', ') + (distinct > examples.length ? ', …' : '');
  return {
    value: name,
    label: escapeMarkup(name),
    description: typeLabels[type] + (missing > 0 ? ` · ${t('missing in {0}', missing)}` : ''),
    detail: escapeMarkup(values),
  };
}

export async function pickTextColumns(questions: TextColumnCandidate[]): Promise<string[] | undefined> {
  const createItem = ({ name, answerCount, example }: TextColumnCandidate): ValueItem<string[]> => ({
    value: [name],
    label: escapeMarkup(name),
    description: t('{0} answers', answerCount.toLocaleString()),
    detail: escapeMarkup(example),
  });
  const freeText = questions.filter(({ isFreeText }) => isFreeText);
  const others = questions.filter(({ isFreeText }) => !isFreeText);
  const items = [
    ...freeText.map(createItem),
    ...(freeText.length > 1 ? [{ value: freeText.map(({ name }) => name), label: t('All of them, joined') }] : []),
    { value: [], label: t('Other columns'), kind: vscode.QuickPickItemKind.Separator },
    ...others.map(createItem),
  ];
  return (await pickItem(items, { title: t('Which column holds the text?') }))?.value;
}

export async function pickModelKind(previous: WizardChoices): Promise<Options['model']> {
  const items: ValueItem<Options['model']>[] = [
    {
      value: 'lda',
      label: t('Plain topics (LDA)'),
      detail: t('The quickest. Covariates can still be compared afterwards.'),
    },
    {
      value: 'stm',
      label: t('Topics with covariates (STM)'),
      detail: t('Covariates shift how much each topic is discussed, or how it is worded.'),
    },
    { value: 'ctm', label: t('Correlated topics (CTM)'), detail: t('Learns which topics tend to go together.') },
    {
      value: 'sage',
      label: t('Sparse topics (SAGE)'),
      detail: t('Each topic is a few departures from the corpus’s usual words.'),
    },
  ];
  return (await pickWithDefault(t('What kind of model?'), items, previous.model))?.value;
}

export async function pickSplitMode(previous: WizardChoices): Promise<Options['split']> {
  const items: ValueItem<Options['split']>[] = [
    {
      value: 'auto',
      label: t('Automatic'),
      detail: t('Ordinary files stay whole, and a few long ones are cut into passages.'),
    },
    { value: 'file', label: t('Each file') },
    { value: 'section', label: t('Each section') },
    { value: 'paragraph', label: t('Each paragraph') },
  ];
  return (await pickWithDefault(t('What counts as one document?'), items, previous.split))?.value;
}

/** Prompts for 1 to `maxLength` topic counts, separated by commas or spaces. */
async function promptTopicCountList(
  title: string,
  prompt: string,
  initialCounts: number[],
  maxLength: number,
): Promise<number[] | undefined> {
  const parseCounts = (text: string): number[] =>
    text
      .normalize('NFKC')
      .split(/[\s,、]+/)
      .filter(Boolean)
      .map(Number);
  const validateInput = (text: string): string | undefined => {
    const numbers = parseCounts(text);
    const isValid =
      numbers.length > 0 &&
      numbers.length <= maxLength &&
      numbers.every((number) => Number.isInteger(number) && number >= 2 && number <= LIMITS.topicCount);
    return isValid ? undefined : t('Topic counts are whole numbers from 2 to {0}.', LIMITS.topicCount);
  };
  const input = await promptText({ title, prompt, value: initialCounts.join(', '), validateInput });
  return input === undefined ? undefined : parseCounts(input);
}

/** @param retainedTopicCount the current model's `topics` override, if a refit would retain it */
export async function promptTopicCount(
  { documentCount, defaultTopicCount, config }: CorpusPreview,
  retainedTopicCount?: number,
): Promise<number | undefined> {
  const prompt = t('{0} is a good start for {1} documents.', defaultTopicCount, documentCount.toLocaleString());
  return (
    await promptTopicCountList(
      t('How many topics?'),
      prompt,
      [retainedTopicCount ?? config.topics ?? defaultTopicCount],
      1,
    )
  )?.[0];
}

export function promptTopicCounts(
  { candidateTopicCounts }: CorpusPreview,
  previous: WizardChoices,
): Promise<number[] | undefined> {
  return promptTopicCountList(
    t('Which numbers of topics should be compared?'),
    t('Separate them with commas.'),
    previous.counts ?? candidateTopicCounts,
    MAX_COMPARED_TOPIC_COUNTS,
  );
}

/**
 * Prompts for the prevalence covariates. Preselected items are listed first, so that they are visible without
 * scrolling.
 */
async function pickPrevalence(
  usable: CovariateSummary[],
  unusableNames: string[],
  previous: WizardChoices,
  isRequired: boolean,
): Promise<string[] | undefined> {
  const previouslySelected = usable.filter(({ name }) => previous.prevalence?.includes(name));
  const preselected = previouslySelected.length > 0 || !isRequired ? previouslySelected : usable.slice(0, 1);
  const items = [...new Set([...preselected, ...usable])].map(createCovariateItem);
  const title = t('What might change how much each topic is discussed?');
  const picker = Object.assign(createQuickPick<ValueItem<string>>(title), { items, canSelectMany: true });
  const hint = isRequired ? t('Tick one or more') : t('Tick any, or none');
  picker.placeholder = unusableNames.length > 0 ? `${hint} · ${t('Not usable: {0}', unusableNames.join(', '))}` : hint;
  picker.selectedItems = items.slice(0, preselected.length);
  picker.show();
  const picked = await new Promise<readonly ValueItem<string>[] | undefined>((resolve) => {
    picker.onDidAccept(() => {
      if (isRequired && picker.selectedItems.length === 0) picker.title = `${title} ${hint}`;
      else resolve(picker.selectedItems);
    });
    picker.onDidHide(() => resolve(undefined));
  });
  picker.dispose();
  return picked?.map(({ value }) => value);
}

async function pickInteraction(names: string[], previous: WizardChoices): Promise<string[] | undefined> {
  const pairs = names.flatMap((name, i) => names.slice(i + 1).map((other) => [name, other]));
  if (pairs.length === 0) return [];
  const items = [
    {
      value: [],
      label: t('No'),
      detail: t('Each has the same effect whatever the others are. This is the usual choice.'),
    },
    ...pairs.map((value) => ({ value, label: escapeMarkup(value.join(' × ')) })),
  ];
  const previousPair = pairs.find((pair) => pair.every((name) => previous.interaction?.includes(name)));
  return (await pickWithDefault(t('Might the effect of one depend on another?'), items, previousPair))?.value;
}

/**
 * Prompts for the prevalence covariates, their interaction, and the content covariate. `isRequired` demands at least
 * one.
 */
export async function pickCovariates(
  preview: CorpusPreview,
  previous: WizardChoices,
  isRequired: boolean,
): Promise<Pick<WizardChoices, 'prevalence' | 'interaction' | 'content'> | undefined> {
  const usable = preview.covariates.filter(({ problem }) => !problem);
  if (usable.length === 0) {
    if (!isRequired) return {};
    const problems = preview.covariates.slice(0, MAX_LISTED_PROBLEMS).map(({ problem }) => problem);
    throw new Error(
      [
        t(
          'These documents have no covariate to estimate effects of. Covariates come from table columns, front matter, folders and a metadata table.',
        ),
        ...problems,
      ].join(' '),
    );
  }
  const unusableNames = preview.covariates.filter(({ problem }) => problem).map(({ name }) => name);
  const prevalence = await pickPrevalence(usable, unusableNames, previous, isRequired);
  const interaction = prevalence && (await pickInteraction(prevalence, previous));
  if (!interaction) return undefined;
  const contentCandidates = usable.filter(
    ({ type, distinct }) =>
      type !== 'tags' && distinct <= (type === 'category' ? MAX_CONTENT_LEVELS : MAX_NUMERIC_CONTENT_LEVELS),
  );
  if (contentCandidates.length === 0) return { prevalence, interaction, content: undefined };
  const noneItem = {
    value: '',
    label: t('Nothing'),
    detail: t('Every group words a topic in the same way. This is the usual choice.'),
  };
  const content = await pickWithDefault(
    t('What might change how each topic is worded?'),
    [noneItem, ...contentCandidates.map(createCovariateItem)],
    previous.content ?? '',
  );
  return content && { prevalence, interaction, content: content.value || undefined };
}
