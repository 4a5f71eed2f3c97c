import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createCorrespondenceChart } from '../../src/analyses/correspondence/figure';
import type { WordGroup } from '../../src/study/sample/word-groups';
import { QueryBoundary } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { createWordsSection, useWordsQuery, WordGroupControls } from '../components/word-groups';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function CorrespondenceView(): JSX.Element {
  const { overview, navigate } = usePanel();
  const { showWord } = useNavigation();
  const query = useWordsQuery();
  const showGroupDocuments = ({ topic, where }: WordGroup): void => {
    const otherConditions = query.filter?.where?.filter(({ name }) => name !== where?.name) ?? [];
    navigate({
      view: 'documents',
      filter: { ...query.filter, ...(where ? { where: [...otherConditions, where] } : { topic }) },
    });
  };
  return (
    <>
      <WordGroupControls defaultLabel={t('Topics')} />
      <QueryBoundary result={useQuery('computeWordCorrespondence', query)}>
        {(correspondence) => (
          <SavableFigure
            chart={createCorrespondenceChart(overview, correspondence, showWord, showGroupDocuments)}
            section={createWordsSection('correspondence', query)}
          />
        )}
      </QueryBoundary>
    </>
  );
}
