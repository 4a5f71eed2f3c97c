import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { listSections, type ListedSection } from '../../src/rendering/section-identity';
import type { ReportOutline } from '../../src/report/compose';
import { QueryBoundary } from '../components/common';
import { SettingField, useSettingOperation } from '../components/setting-controls';
import { Button, Link } from '../controls';
import { callHost } from '../host';
import { usePanel, useQuery } from '../panel-context';

/** @param outline the section's title and problem, once it has been rendered */
function SectionItem({
  id,
  section,
  outline,
}: ListedSection & { outline?: ReportOutline['sections'][number] }): JSX.Element {
  const [applyOperation, error] = useSettingOperation();
  const title = outline?.title ?? section.show;
  return (
    <li>
      <div class="heading">
        <span class="strong">{outline?.problem ? `⚠ ${outline.problem}` : title}</span>
        <span class="actions">
          <Link
            label={t('Move “{0}” up', title)}
            onClick={() => applyOperation({ kind: 'moveSection', id, offset: -1 })}
          >
            ↑
          </Link>
          <Link
            label={t('Move “{0}” down', title)}
            onClick={() => applyOperation({ kind: 'moveSection', id, offset: 1 })}
          >
            ↓
          </Link>
          <Link label={t('Remove “{0}”', title)} onClick={() => applyOperation({ kind: 'removeSection', id })}>
            {t('Remove')}
          </Link>
        </span>
      </div>
      {error}
      <SettingField
        isMultiline
        label={t('Note on “{0}”', title)}
        placeholder={t('A note, printed under it')}
        value={section.note ?? ''}
        createOperation={(text) => ({ kind: 'setNote', id, text })}
      />
    </li>
  );
}

export function ReportView(): JSX.Element {
  const { state, overview } = usePanel();
  const result = useQuery('getReportOutline');
  const sections = listSections(overview.report, overview.text);
  return (
    <>
      <div class="controls">
        <Button primary disabled={state.isBusy} onClick={() => callHost('runAction', 'exportReport')}>
          {t('Export Report…')}
        </Button>
        <Button disabled={state.isBusy} onClick={() => callHost('runAction', 'exportFigures')}>
          {t('Export Figures…')}
        </Button>
        <Button disabled={state.isBusy} onClick={() => callHost('runAction', 'exportTables')}>
          {t('Export Tables…')}
        </Button>
      </div>
      {/* The list comes from the settings, so that it is usable even if the report cannot be composed. */}
      {sections.length > 0 && (result.value ?? result.error) !== undefined && (
        <fieldset class="prose" disabled={!state.isWorkspaceModel}>
          <ol class="sections">
            {sections.map((listed) => (
              <SectionItem
                key={listed.id}
                {...listed}
                outline={result.value?.sections.find(({ id }) => id === listed.id)}
              />
            ))}
          </ol>
        </fieldset>
      )}
      <QueryBoundary
        result={result}
        loadingLabel={t('Estimating… The first time, this may refit the model a few times to calibrate the intervals.')}
      >
        {({ selectionNote, methods, references }) => (
          <div class="prose">
            {sections.length === 0 && (
              <>
                <p>
                  {t(
                    'To compose your own report, use Add to Report on any chart or table. Until then it has the topics, the findings that stand out, and the checks.',
                  )}
                </p>
                <p class="note">{selectionNote}</p>
              </>
            )}
            <h2>{t('Methods')}</h2>
            {methods.map((text) => (
              <p key={text}>{text}</p>
            ))}
            <h2>{t('References')}</h2>
            {references.map((text) => (
              <p key={text} class="note">
                {text}
              </p>
            ))}
          </div>
        )}
      </QueryBoundary>
    </>
  );
}
