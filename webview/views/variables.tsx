import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { VariableDetail } from '../../src/analyses/variables/schema';
import type { CovariateSummary } from '../../src/corpus/covariates/summaries';
import { createVariableOptions } from '../../src/rendering/format';
import { CovariatesBoundary, QueryBoundary } from '../components/common';
import { LevelEditor } from '../components/level-editor';
import { SearchSelect } from '../components/search-select';
import { SettingField, useSettingOperation } from '../components/setting-controls';
import { Link } from '../controls';
import { usePanel, useQuery } from '../panel-context';

/** A numeric variable with at most this many distinct values gets the level editor, like a categorical one. */
const MAX_EDITABLE_NUMERIC_LEVELS = 12;

interface VariableEditorProps {
  summary: CovariateSummary;
  detail: VariableDetail;
}

function BinEditor({ detail: { name: variable, definition }, summary }: VariableEditorProps): JSX.Element {
  const { cut = [], levels = [] } = definition;
  return (
    <div class="controls">
      <SettingField
        label={t('Cut into bands at')}
        value={cut.join(', ')}
        placeholder={summary.type === 'date' ? summary.examples.at(-1) : '30, 50, 70'}
        createOperation={(text) => ({ kind: 'setCuts', variable, text })}
      />
      {cut.length > 0 && (
        <SettingField
          label={t('Names of the {0} bands', cut.length + 1)}
          value={levels.join(', ')}
          placeholder={cut.length === 1 ? t('before, after') : undefined}
          createOperation={(text) => ({ kind: 'setBandNames', variable, text })}
        />
      )}
    </div>
  );
}

function RowRangeFilter({ detail: { name: variable, rowFilter }, summary }: VariableEditorProps): JSX.Element {
  const range = Array.isArray(rowFilter) ? {} : (rowFilter ?? {});
  return (
    <div class="controls">
      <SettingField
        label={t('Keep only rows from')}
        value={String(range.from ?? '')}
        placeholder={summary.examples[0]}
        createOperation={(text) => ({ kind: 'setRowBound', variable, bound: 'from', text })}
      />
      <SettingField
        label={t('To')}
        value={String(range.to ?? '')}
        placeholder={summary.examples.at(-1)}
        createOperation={(text) => ({ kind: 'setRowBound', variable, bound: 'to', text })}
      />
    </div>
  );
}

function VariableEditor({ summary, detail }: VariableEditorProps): JSX.Element {
  const { navigate, overview } = usePanel();
  const [applyOperation, error] = useSettingOperation();
  const { name: variable, type, distinct, problem } = summary;
  const { definition, rowFilter } = detail;
  const resetVariable = async (): Promise<void> => {
    if ((await applyOperation({ kind: 'resetVariable', variable })) && definition.from)
      navigate({ variable: definition.from, filter: undefined, counts: undefined, contrast: undefined });
  };
  const isNumeric = type === 'number' || type === 'date';
  return (
    <>
      <p class="list">
        {definition.from && <span class="note">{t('Made from {0}.', definition.from)}</span>}
        {detail.isFitCovariate && (
          <span class="note">{t('The fit used this variable, so a change to it calls for a refit.')}</span>
        )}
        <Link onClick={() => navigate({ view: 'counts', counts: { by: variable } })}>{t('Count by It')}</Link>
        {rowFilter && (
          <Link onClick={() => applyOperation({ kind: 'removeRowFilter', variable })}>{t('Keep All Rows')}</Link>
        )}
        {Object.keys(definition).length > 0 && (
          <Link onClick={resetVariable}>{definition.from ? t('Delete') : t('Reset')}</Link>
        )}
      </p>
      {error}
      {problem && !overview.problems.some((shown) => shown.includes(problem)) && <div class="banner">{problem}</div>}
      <div class="controls">
        <SettingField
          label={t('Label')}
          value={definition.label ?? ''}
          placeholder={summary.label}
          createOperation={(text) => ({ kind: 'setLabel', variable, text })}
        />
        <SettingField
          label={t('Missing codes')}
          value={definition.missing?.join(', ') ?? ''}
          placeholder="-99, 999"
          createOperation={(text) => ({ kind: 'setMissingCodes', variable, text })}
        />
        <SettingField
          label={t('Make a new variable from it, named')}
          value=""
          createOperation={(text) => ({ kind: 'deriveVariable', variable, text })}
          onSaved={(text) => text.trim() && navigate({ variable: text.trim() })}
        />
      </div>
      {(isNumeric || definition.cut) && <BinEditor detail={detail} summary={summary} />}
      {isNumeric && <RowRangeFilter detail={detail} summary={summary} />}
      {(!isNumeric || distinct <= MAX_EDITABLE_NUMERIC_LEVELS) && <LevelEditor detail={detail} />}
    </>
  );
}

function VariableBrowser({ covariates }: { covariates: CovariateSummary[] }): JSX.Element {
  const { route, navigate, state } = usePanel();
  const summary = covariates.find(({ name }) => name === route.variable) ?? covariates[0];
  const detailResult = useQuery('getVariableDetail', summary.name);
  return (
    <>
      <div class="controls">
        <SearchSelect
          label={t('Variable')}
          value={summary.name}
          options={createVariableOptions(covariates)}
          onChange={(variable) => navigate({ variable })}
        />
      </div>
      {!state.isWorkspaceModel && (
        <p class="note">
          {t(
            'A saved model shows the variables that it holds. They are edited in the workspace that it was fitted in.',
          )}
        </p>
      )}
      <QueryBoundary
        result={{ ...detailResult, value: detailResult.value?.name === summary.name ? detailResult.value : undefined }}
      >
        {(detail) => (
          <fieldset disabled={!state.isWorkspaceModel}>
            {/* `covariates` is reordered after each change, so the variable being edited is stored in the route. */}
            <div onFocusIn={() => navigate({ variable: summary.name })}>
              <VariableEditor key={summary.name} summary={summary} detail={detail} />
            </div>
          </fieldset>
        )}
      </QueryBoundary>
    </>
  );
}

export function VariablesView(): JSX.Element {
  return <CovariatesBoundary>{(covariates) => <VariableBrowser covariates={covariates} />}</CovariatesBoundary>;
}
