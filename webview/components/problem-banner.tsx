import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { SettingProblem } from '../../src/study/sample/definitions';
import { Button } from '../controls';
import { callHost } from '../host';
import { usePanel } from '../panel-context';
import { useSettingOperation } from './setting-controls';

/** Shows a problem of the study. If a setting causes it, a button removes the setting or leads to its editor. */
export function ProblemBanner({ message }: { message: string }): JSX.Element {
  const { overview, state, navigate } = usePanel();
  const [applyOperation, error] = useSettingOperation();
  const problem = overview.settingProblems.find((other) => other.message === message);
  const createAction = ({ kind, name }: SettingProblem): [label: string, run: () => unknown] => {
    switch (kind) {
      case 'file':
        return [t('Open Settings'), () => callHost('runAction', 'openConfig')];
      case 'rowFilter':
        return [t('Remove the Filter'), () => applyOperation({ kind: 'removeRowFilter', variable: name })];
      case 'unresolvedVariable':
        return [t('Remove the Variable'), () => applyOperation({ kind: 'resetVariable', variable: name })];
      case 'variable':
        return [t('Show the Variable'), () => navigate({ view: 'variables', variable: name })];
      case 'code':
        return [t('Show the Codes'), () => navigate({ view: 'codes', code: undefined })];
    }
  };
  const action = problem && state.isWorkspaceModel ? createAction(problem) : undefined;
  return (
    <>
      <div class="banner">
        <span>{message}</span>
        {action && <Button onClick={action[1]}>{action[0]}</Button>}
      </div>
      {error}
    </>
  );
}
