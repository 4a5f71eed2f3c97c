import { t } from '@vscode/l10n';
import type { JSX } from 'preact';
import { createContentContrastChart } from '../../src/analyses/content-contrast/figure';
import { getContentGroupLabels, getTopicSummary } from '../../src/rendering/format';
import { QueryBoundary, SourceLink, TopicSelect } from '../components/common';
import { SavableFigure } from '../components/figure-actions';
import { Quotation } from '../components/quotation';
import { Select } from '../controls';
import { useNavigation, usePanel, useQuery } from '../panel-context';

export function ContentContrastView(): JSX.Element {
  const { overview, route, navigate } = usePanel();
  const { showWord } = useNavigation();
  const topic = getTopicSummary(overview, route.topic);
  const options = getContentGroupLabels(overview).map((name, group): [number, string] => [group, name]);
  const [firstGroup, secondGroup] = route.groups?.every((group) => group < options.length) ? route.groups : [1, 0];
  const groupLabels = [firstGroup, secondGroup].map((group) => options[group][1]);
  return (
    <>
      <div class="controls">
        <TopicSelect topic={topic} />
        <Select
          label={t('Compare')}
          value={firstGroup}
          options={options}
          onChange={(group) => navigate({ groups: [group, group === secondGroup ? firstGroup : secondGroup] })}
        />
        <Select
          label={t('With')}
          value={secondGroup}
          options={options}
          onChange={(group) => navigate({ groups: [group === firstGroup ? secondGroup : firstGroup, group] })}
        />
      </div>
      <QueryBoundary result={useQuery('computeContentContrast', topic.id, firstGroup, secondGroup)}>
        {(contrast) => (
          <div class="columns">
            <SavableFigure
              chart={createContentContrastChart(topic, groupLabels, contrast.words, showWord)}
              section={{
                show: 'wording',
                topic: topic.id,
                pair: [overview.contentGroups[firstGroup], overview.contentGroups[secondGroup]],
              }}
            />
            <section>
              {contrast.passages.map((passage, groupIndex) => (
                <div key={groupIndex}>
                  <h2>{groupLabels[groupIndex]}</h2>
                  {passage ? (
                    <Quotation passage={passage} topic={topic.id}>
                      <SourceLink link={passage} />
                    </Quotation>
                  ) : (
                    <p class="note">{t('This model holds no text to quote.')}</p>
                  )}
                </div>
              ))}
            </section>
          </div>
        )}
      </QueryBoundary>
    </>
  );
}
