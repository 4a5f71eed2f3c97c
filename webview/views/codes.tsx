import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { formatInteger } from '../../src/common/formatting';
import type { CodeRule } from '../../src/config/options-schema';
import type { Route } from '../../src/protocol/panel';
import { parseCommaList } from '../../src/rendering/format';
import { AnswerList } from '../components/answer-list';
import { useSettingOperation } from '../components/setting-controls';
import { Button, Link, TextField } from '../controls';
import { useDrafts, useDraftState } from '../drafts';
import { usePanel, useQuery } from '../panel-context';

type CodeDraft = NonNullable<Route['code']>;

const RULE_CLAUSES = ['any', 'all', 'none'] as const;

/** The key of a code's draft is this prefix, followed by the editor's initial values as JSON. */
const DRAFT_KEY_PREFIX = 'code:';

function CodeEditor({ initialValues }: { initialValues: CodeDraft }): JSX.Element {
  const { overview, state, navigate } = usePanel();
  const [editedValues, setEditedValues] = useDraftState<CodeDraft>(DRAFT_KEY_PREFIX + JSON.stringify(initialValues));
  const [applyOperation, error] = useSettingOperation();
  const draft = editedValues ?? initialValues;
  const closeEditor = (): void => {
    setEditedValues(undefined);
    navigate({ code: undefined });
  };
  const rule: CodeRule = Object.fromEntries(
    RULE_CLAUSES.map((clause) => [clause, parseCommaList(draft[clause])] as const).filter(
      ([, words]) => words.length > 0,
    ),
  );
  const name = draft.name.trim();
  const match = useQuery('matchCode', rule, name).value;
  const isDuplicateName =
    name !== draft.saved && [...overview.codes, ...overview.skippedCodes].some((code) => code.name === name);
  /** Saves `newRule` under `name`, or deletes the code if `newRule` is undefined. */
  const commitCode = async (newRule?: CodeRule): Promise<void> => {
    const isSaved = await applyOperation(
      newRule
        ? { kind: 'saveCode', name, savedName: draft.saved, rule: newRule }
        : { kind: 'deleteCode', name: draft.saved ?? name },
    );
    if (!isSaved) return;
    closeEditor();
    navigate({ filter: undefined });
  };
  const labels = { any: t('Any of these words'), all: t('All of these'), none: t('None of these') };
  return (
    <>
      <div class="controls stretch">
        <TextField label={t('Name')} value={draft.name} onInput={(text) => setEditedValues({ ...draft, name: text })} />
        {RULE_CLAUSES.map((clause) => (
          <TextField
            key={clause}
            label={labels[clause]}
            value={draft[clause]}
            onInput={(text) => setEditedValues({ ...draft, [clause]: text })}
          />
        ))}
      </div>
      <p class="note">
        {t(
          'Part words by commas. A word matches in any inflection and inside compounds, and park* matches all that begins so.',
        )}
      </p>
      {(isDuplicateName || (match?.problem && !overview.problems.includes(match.problem))) && (
        <div class="banner">{isDuplicateName ? t('There is already a code of that name.') : match?.problem}</div>
      )}
      <ul class="note">
        {match?.words.map(({ word, documentCount, terms }, i) => (
          <li key={i}>
            <b>{word}</b> ({formatInteger(documentCount)}): {terms.join(', ')}
          </li>
        ))}
      </ul>
      <div class="controls">
        <Button
          primary
          disabled={!state.isWorkspaceModel || !name || isDuplicateName || !(rule.any ?? rule.all) || !!match?.problem}
          onClick={() => commitCode(rule)}
        >
          {t('Save')}
        </Button>
        <Button onClick={closeEditor}>{t('Cancel')}</Button>
        {draft.saved !== undefined && state.isWorkspaceModel && (
          <Button onClick={() => commitCode()}>{t('Delete')}</Button>
        )}
      </div>
      {error}
      {(rule.any ?? rule.all) && <AnswerList filter={{ rule }} />}
    </>
  );
}

export function CodesView(): JSX.Element {
  const { overview, route, navigate, state } = usePanel();
  const draftKey = [...useDrafts().keys()].find((key) => key.startsWith(DRAFT_KEY_PREFIX));
  const initialValues = route.code ?? (draftKey && (JSON.parse(draftKey.slice(DRAFT_KEY_PREFIX.length)) as CodeDraft));
  if (initialValues) return <CodeEditor key={JSON.stringify(initialValues)} initialValues={initialValues} />;
  const editCode = (name: string, { any = [], all = [], none = [] }: CodeRule, savedName?: string): void =>
    navigate({ code: { name, saved: savedName, any: any.join(', '), all: all.join(', '), none: none.join(', ') } });
  return (
    <>
      <p>
        {t(
          'A code is a rule over words, so its count can be audited. It is counted, filtered and compared beside the topics.',
        )}
      </p>
      <ul>
        {[...overview.codes, ...overview.skippedCodes].map(({ name, ...rule }) => (
          <li key={name}>
            <Link onClick={() => editCode(name, rule, name)}>{name}</Link>{' '}
            <span class="note">
              {[rule.any?.join(' | '), ...(rule.all ?? []), ...(rule.none ?? []).map((word) => `−${word}`)]
                .filter(Boolean)
                .join(' & ')}
            </span>
          </li>
        ))}
      </ul>
      <div class="controls">
        <Button primary disabled={!state.isWorkspaceModel} onClick={() => editCode('', {})}>
          {t('New Code')}
        </Button>
      </div>
    </>
  );
}
