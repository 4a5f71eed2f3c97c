import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import type { CovariateSummary } from '../../src/corpus/covariates/summaries';
import { createVariableOptions } from '../../src/rendering/format';
import { Link } from '../controls';
import { SearchSelect } from './search-select';

interface ControlVariableProps {
  controls: string[];
  onChange(controls: string[]): void;
}

/** A select that appends one of `candidates` to the control variables of a regression. */
export function ControlVariableSelect({
  controls,
  onChange,
  candidates,
}: ControlVariableProps & { candidates: CovariateSummary[] }): JSX.Element | null {
  const available = candidates.filter(
    ({ name, problem, identifying }) => !problem && !identifying && !controls.includes(name),
  );
  if (available.length === 0) return null;
  return (
    <SearchSelect
      key={controls.join()}
      label={t('Hold fixed')}
      value={undefined}
      options={[[undefined, controls.length > 0 ? t('Add…') : t('None')], ...createVariableOptions(available)]}
      onChange={(name?: string) => name && onChange([...controls, name])}
    />
  );
}

/** Lists the control variables, each as a link that removes it. */
export function ControlVariableList({ controls, onChange }: ControlVariableProps): JSX.Element | null {
  if (controls.length === 0) return null;
  return (
    <p class="list">
      <span class="note">{t('Held fixed:')}</span>
      {controls.map((name) => (
        <Link
          key={name}
          label={t('Stop holding “{0}” fixed', name)}
          onClick={() => onChange(controls.filter((other) => other !== name))}
        >
          {name} ×
        </Link>
      ))}
    </p>
  );
}
