import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createValidationTable } from '../../src/analyses/validation/figure';
import type { ValidationResults } from '../../src/analyses/validation/schema';
import { QueryBoundary } from '../components/common';
import { TableFigure } from '../components/table-figure';
import { ValidationTasks } from '../components/validation-tasks';
import { Button, Link } from '../controls';
import { callHost } from '../host';
import { usePanel, useQuery } from '../panel-context';

function ActiveValidation({ results }: { results: ValidationResults }): JSX.Element {
  const { overview, route } = usePanel();
  return (
    <QueryBoundary result={{ ...useQuery('createCoderTaskFile'), isLoading: false }}>
      {(taskFile) => (
        <ValidationTasks key={taskFile.id} taskFile={taskFile} defaultCoder={route.coder}>
          <p class="list">
            <Link onClick={() => callHost('runAction', 'saveTaskFile')}>{t('Save a File for Another Coder…')}</Link>
            <Link onClick={() => callHost('runAction', 'importTaskFiles')}>{t('Add Coders’ Files…')}</Link>
            <Link onClick={() => callHost('runAction', 'discardValidation')}>{t('Discard')}</Link>
          </p>
          {results.coders.length > 0 && (
            <>
              <p class="note">
                {t(
                  'Answers so far: {0}.',
                  results.coders.map(({ name, answered }) => `${name} (${answered})`).join(', '),
                )}
              </p>
              <TableFigure table={createValidationTable(overview, results)} section={{ show: 'validation' }} />
            </>
          )}
        </ValidationTasks>
      )}
    </QueryBoundary>
  );
}

export function ValidationView(): JSX.Element {
  return (
    <QueryBoundary result={{ ...useQuery('computeValidationResults'), isLoading: false }}>
      {(results) =>
        results ? (
          <ActiveValidation results={results} />
        ) : (
          <>
            <p>
              {t(
                'Can people recognise these topics? Coders look for a word, or a topic, that does not belong, and sort a random sample without seeing what the model chose.',
              )}
            </p>
            <p class="note">
              {t('Name, group and hide topics first. The tasks are drawn once, and belong to this fit.')}
            </p>
            <div class="controls">
              <Button primary onClick={() => callHost('updateAnnotations', { kind: 'validation', isStarted: true })}>
                {t('Draw the Tasks')}
              </Button>
            </div>
          </>
        )
      }
    </QueryBoundary>
  );
}
