/** The controls that edit `route.filter`, which every view of a subset of the corpus shares. */
import { t } from '@vscode/l10n';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatInteger } from '../../src/common/formatting';
import { getErrorMessage } from '../../src/common/refusal';
import { NO_TOPIC } from '../../src/common/topics';
import type { Condition } from '../../src/config/options-schema';
import type { CovariateSummary } from '../../src/corpus/covariates/summaries';
import { createVariableOptions, getLevelLabel } from '../../src/rendering/format';
import type { DocumentFilter } from '../../src/study/sample/filter';
import { CommitTextField, EntryError, Link, Select, TextField } from '../controls';
import { queryModel } from '../host';
import { usePanel, useQuery } from '../panel-context';
import { useTopicOptions } from './common';
import { SearchSelect } from './search-select';

interface ConditionProps {
  summary: CovariateSummary;
  condition: Condition;
  onChange(condition?: Condition): void;
}

function LevelSelect({ summary: { name }, condition: { levels = [] }, onChange }: ConditionProps): JSX.Element {
  const allLevels = useQuery('getVariableDetail', name).value?.levels ?? [];
  const unselectedLevels = allLevels.filter((level) => !levels.includes(level.name));
  return (
    <SearchSelect
      key={levels.join()}
      label={t('Value')}
      value={undefined}
      options={[
        [undefined, levels.length > 0 ? t('Add…') : t('Any')],
        ...unselectedLevels.map((level): [string, string] => [
          level.name,
          `${getLevelLabel(level.name)} (${formatInteger(level.answeredCount)})`,
        ]),
      ]}
      onChange={(level?: string) => level !== undefined && onChange({ name, levels: [...levels, level] })}
    />
  );
}

function ConditionRow(props: ConditionProps): JSX.Element {
  const { summary, condition, onChange } = props;
  const { name, levels = [], without, from = '', to = '' } = condition;
  const [error, setError] = useState<string>();
  const setBounds = async (bounds: Pick<Condition, 'from' | 'to'>): Promise<void> => {
    const edited = { ...condition, ...bounds };
    const message = await queryModel('validateCondition', edited).then(() => undefined, getErrorMessage);
    setError(message);
    if (message === undefined) onChange(edited);
  };
  const isRange = (summary.type === 'number' || summary.type === 'date') && summary.distinct > 2 && levels.length === 0;
  return (
    <div class="controls" role="group" aria-label={name}>
      <strong class="caption">{summary.label || name}</strong>
      {isRange ? (
        <>
          <CommitTextField
            label={t('From')}
            value={String(from)}
            placeholder={summary.examples[0]}
            onChange={(bound) => setBounds({ from: bound })}
          />
          <CommitTextField
            label={t('To')}
            value={String(to)}
            placeholder={summary.examples.at(-1)}
            onChange={(bound) => setBounds({ to: bound })}
          />
        </>
      ) : (
        !without && <LevelSelect {...props} />
      )}
      <span class="list caption">
        {without && t('(none of these)')}
        {levels.map((level) => (
          <Link
            key={level}
            label={t('Remove “{0}”', getLevelLabel(level))}
            onClick={() => onChange({ name, levels: levels.filter((other) => other !== level) })}
          >
            {getLevelLabel(level)} ×
          </Link>
        ))}
        <Link label={t('Clear the filter on {0}', name)} onClick={() => onChange(undefined)}>
          {t('Clear')}
        </Link>
      </span>
      <EntryError message={error} />
    </div>
  );
}

/** @param children further controls, appended to the first row */
export function DocumentFilters({ children }: { children?: ComponentChildren }): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const { filter = {} } = route;
  const covariates = useQuery('listCovariatesByPriority').value ?? [];
  const { where = [] } = filter;
  const updateFilter = (changes: DocumentFilter): void => navigate({ filter: { ...filter, ...changes } });
  const topicOptions = useTopicOptions(filter.topic);
  const subtopics = overview.topics.find(({ id }) => id === filter.topic)?.subtopics;
  // A filter on a code or variable that has since been removed stays visible, so that it can be cleared.
  const isCodeUnknown = filter.code !== undefined && !overview.codes.some(({ name }) => name === filter.code);
  const unfilteredCovariates = covariates.filter(({ name }) => !where.some((condition) => condition.name === name));
  return (
    <>
      <div class="controls">
        <TextField label={t('Name or words')} value={filter.text ?? ''} onInput={(text) => updateFilter({ text })} />
        <Select
          label={t('Counted under')}
          value={filter.topic}
          options={[[undefined, t('Any')], ...topicOptions, [NO_TOPIC, t('No topic')]]}
          onChange={(topic) => updateFilter({ topic, part: undefined })}
        />
        {subtopics && (
          <Select
            label={t('Subtopic')}
            value={filter.part}
            options={[
              [undefined, t('Any')],
              ...subtopics.map(({ name }, subtopic): [number, string] => [subtopic, name]),
            ]}
            onChange={(subtopic) => updateFilter({ part: subtopic })}
          />
        )}
        {(overview.codes.length > 0 || isCodeUnknown) && (
          <Select
            label={t('Code')}
            value={filter.code}
            options={[
              [undefined, t('Any')],
              ...createVariableOptions([...overview.codes, ...(isCodeUnknown ? [{ name: filter.code ?? '' }] : [])]),
            ]}
            onChange={(code) => updateFilter({ code })}
          />
        )}
        {unfilteredCovariates.length > 0 && (
          <SearchSelect
            key={where.length}
            label={t('Filter by')}
            value={undefined}
            options={[[undefined, t('Add…')], ...createVariableOptions(unfilteredCovariates)]}
            onChange={(name?: string) => name && updateFilter({ where: [...where, { name }] })}
          />
        )}
        {children}
      </div>
      {where.map((condition) => {
        const summary = covariates.find(({ name }) => name === condition.name);
        const replaceCondition = (replacement?: Condition): void =>
          updateFilter({ where: where.flatMap((other) => (other === condition ? (replacement ?? []) : other)) });
        return summary ? (
          <ConditionRow key={condition.name} summary={summary} condition={condition} onChange={replaceCondition} />
        ) : (
          <p key={condition.name}>
            <Link onClick={() => replaceCondition()}>{t('Clear the filter on {0}', condition.name)}</Link>
          </p>
        );
      })}
      {(filter.among || filter.corrected) && (
        <p class="list">
          <Link onClick={() => updateFilter({ among: undefined, corrected: undefined })}>
            {filter.among
              ? t('{0} chosen on the map', formatInteger(filter.among.length))
              : t('Only those that you moved')}{' '}
            ×
          </Link>
        </p>
      )}
    </>
  );
}
