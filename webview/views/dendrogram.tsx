import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { createDendrogramChart } from '../../src/analyses/dendrogram/figure';
import type { TopicId } from '../../src/common/topics';
import { QueryBoundary } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { Button } from '../controls';
import { callHost } from '../host';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function DendrogramView(): JSX.Element {
  const { overview } = usePanel();
  const { showTopic } = useNavigation();
  const [selectedTopics, setSelectedTopics] = useState<TopicId[]>([]);
  const selectNode = (topics: TopicId[]): void =>
    topics.length > 1 ? setSelectedTopics(topics) : showTopic(topics[0]);
  return (
    <>
      <QueryBoundary result={useQuery('computeTopicDendrogram')}>
        {(root) =>
          root ? (
            <SavableFigure
              chart={createDendrogramChart(overview, root, selectedTopics, selectNode)}
              section={{ show: 'tree' }}
            />
          ) : (
            <p>{t('Every topic is hidden. Show one from the overview.')}</p>
          )
        }
      </QueryBoundary>
      {selectedTopics.length > 1 && (
        <div class="controls pinned">
          <Button
            primary
            onClick={() =>
              callHost('updateAnnotations', { kind: 'group', topics: selectedTopics }).then(() => setSelectedTopics([]))
            }
          >
            {t('Group These {0} Topics', selectedTopics.length)}
          </Button>
          <Button onClick={() => setSelectedTopics([])}>{t('Cancel')}</Button>
        </div>
      )}
    </>
  );
}
