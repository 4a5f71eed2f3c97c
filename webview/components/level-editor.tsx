/**
 * Lists a variable's levels, which can be selected and then merged, labelled, declared missing or used as a row filter.
 */
import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { VariableEdit } from '../../src/analyses/variables/operations';
import type { VariableDetail } from '../../src/analyses/variables/schema';
import { formatInteger } from '../../src/common/formatting';
import { normalizeName } from '../../src/common/name-matching';
import { MISSING_LEVEL } from '../../src/common/topics';
import { MIN_REPORTED_LEVEL_SIZE } from '../../src/config/defaults';
import { getLevelLabel } from '../../src/rendering/format';
import { Button, Link, TextField } from '../controls';
import { useDraftState } from '../drafts';
import { useSettingOperation } from './setting-controls';

type Level = VariableDetail['levels'][number];

/** A level with less than this proportion of the answers is rare. */
const RARE_LEVEL_PROPORTION = 0.02;
const MAX_LISTED_LEVELS = 200;
/** The search field is shown from this many levels. */
const MIN_LEVELS_FOR_SEARCH = 13;

export function LevelEditor({ detail }: { detail: VariableDetail }): JSX.Element {
  const { definition, reference, rowFilter } = detail;
  const levels = detail.levels.filter(({ name }) => name !== MISSING_LEVEL);
  const labels = new Map(Object.entries(definition.labels ?? {}));
  const [selection, setSelection] = useDraftState<{ checkedNames: string[]; newName: string }>(`levels:${detail.name}`);
  const { checkedNames = [], newName = '' } = selection ?? {};
  const setCheckedNames = (names: string[]): void =>
    setSelection(names.length > 0 || newName ? { checkedNames: names, newName } : undefined);
  const [applyOperation, error] = useSettingOperation();
  const [search, setSearch] = useState('');
  const checkedLevels = levels.filter((level) => checkedNames.includes(level.name));
  const matchingLevels = detail.levels.filter(
    (level) => normalizeName(level.name).includes(normalizeName(search)) || checkedNames.includes(level.name),
  );
  const totalAnswerCount = levels.reduce((total, { answeredCount }) => total + answeredCount, 0);
  const rareLevels = levels.filter(
    ({ answeredCount }) => answeredCount < Math.max(RARE_LEVEL_PROPORTION * totalAnswerCount, MIN_REPORTED_LEVEL_SIZE),
  );
  const selectedNames = checkedLevels.map(({ name }) => name);
  const applyEdit = (edit: VariableEdit): Promise<boolean> => applyOperation({ ...edit, variable: detail.name });
  /** The selection and the typed name are kept if `edit` is refused. */
  const applyToSelection = async (edit: VariableEdit): Promise<void> => {
    if (await applyEdit(edit)) setSelection(undefined);
  };
  const moveLevel = ({ name }: Level, offset: -1 | 1): unknown => applyEdit({ kind: 'moveLevel', level: name, offset });
  const unmergeLevel = ({ name }: Level): unknown => applyEdit({ kind: 'unmergeLevel', level: name });
  const passesRowFilter = (level: Level): boolean =>
    !Array.isArray(rowFilter) || rowFilter.map(String).includes(level.name);
  return (
    <>
      <div class="controls">
        {levels.length >= MIN_LEVELS_FOR_SEARCH && (
          <TextField label={t('Search levels')} value={search} onInput={setSearch} />
        )}
        {rareLevels.length > 1 && rareLevels.length < levels.length && (
          <Button
            onClick={() =>
              applyEdit({ kind: 'mergeLevels', levels: rareLevels.map(({ name }) => name), text: t('Other') })
            }
          >
            {t('Pool {0} Rare Levels', rareLevels.length)}
          </Button>
        )}
      </div>
      {checkedLevels.length === 0 && error}
      <table class="levels">
        <thead>
          <tr>
            <th>{t('Level')}</th>
            <th class="number">{t('Answered')}</th>
            <th class="number">{t('Everyone')}</th>
            <th class="number">{t('Order')}</th>
          </tr>
        </thead>
        <tbody>
          {matchingLevels.slice(0, MAX_LISTED_LEVELS).map((level) => (
            <tr key={level.name} class={passesRowFilter(level) ? '' : 'muted'}>
              <td>
                <label>
                  <input
                    type="checkbox"
                    disabled={level.name === MISSING_LEVEL}
                    checked={checkedNames.includes(level.name)}
                    onChange={({ currentTarget }) =>
                      setCheckedNames(
                        currentTarget.checked
                          ? [...checkedNames, level.name]
                          : checkedNames.filter((levelName) => levelName !== level.name),
                      )
                    }
                  />
                  {getLevelLabel(level.name)}
                </label>{' '}
                <span class="note">
                  {[
                    labels.get(level.name),
                    level.name === reference && t('(reference)'),
                    !passesRowFilter(level) && t('(not kept)'),
                  ]
                    .filter(Boolean)
                    .join(' ')}
                </span>
                {Object.hasOwn(definition.merge ?? {}, level.name) && (
                  <div class="note">
                    {level.members.join(', ')}{' '}
                    <Link label={t('Undo the merge of “{0}”', level.name)} onClick={() => unmergeLevel(level)}>
                      {t('Undo')}
                    </Link>
                  </div>
                )}
              </td>
              <td class="number">{formatInteger(level.answeredCount)}</td>
              <td class="number">{formatInteger(level.totalCount)}</td>
              <td class="number">
                {level.name !== MISSING_LEVEL && (
                  <>
                    <Link label={t('Move “{0}” up', level.name)} onClick={() => moveLevel(level, -1)}>
                      ↑
                    </Link>{' '}
                    <Link label={t('Move “{0}” down', level.name)} onClick={() => moveLevel(level, 1)}>
                      ↓
                    </Link>
                  </>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {matchingLevels.length > MAX_LISTED_LEVELS && (
        <p class="note">
          {t('{0} more. Type to narrow them.', formatInteger(matchingLevels.length - MAX_LISTED_LEVELS))}
        </p>
      )}
      {checkedLevels.length === 0 ? (
        <p class="note">{t('Tick levels to merge or label them, declare them missing, or keep only their rows.')}</p>
      ) : (
        <div class="controls pinned">
          <TextField
            label={t('New name')}
            value={newName}
            onInput={(text) => setSelection({ checkedNames, newName: text })}
          />
          <Button
            primary
            disabled={!newName.trim()}
            onClick={() =>
              applyToSelection(
                checkedLevels.length > 1
                  ? { kind: 'mergeLevels', levels: selectedNames, text: newName }
                  : { kind: 'labelLevel', level: selectedNames[0], text: newName },
              )
            }
          >
            {checkedLevels.length > 1 ? t('Merge {0} Levels', checkedLevels.length) : t('Label')}
          </Button>
          {checkedLevels.length === 1 && (
            <Button onClick={() => applyToSelection({ kind: 'setReference', level: selectedNames[0] })}>
              {t('Make Reference')}
            </Button>
          )}
          {!definition.cut && (
            <Button onClick={() => applyToSelection({ kind: 'declareMissing', levels: selectedNames })}>
              {t('Declare Missing')}
            </Button>
          )}
          <Button onClick={() => applyToSelection({ kind: 'keepLevels', levels: selectedNames })}>
            {t('Keep Only These Rows')}
          </Button>
          {error}
        </div>
      )}
    </>
  );
}
