import { t } from '@vscode/l10n';
import { formatQuotedList } from '../../common/captions';
import { getContentGroupLabels, getTopicSummary } from '../../rendering/format';
import { requireTopic, requireValue, type AnalysisReport } from '../report-section';
import { createContentContrastChart } from './figure';
import { computeContentContrast } from './query';

export const sections: AnalysisReport['sections'] = {
  wording(section, { study, overview }) {
    const topic = requireTopic(section);
    const [firstGroup, secondGroup] = section.pair?.map((name) => overview.contentGroups.indexOf(name)) ?? [1, 0];
    const requirement = section.pair
      ? t('the content groups {0}', formatQuotedList(section.pair))
      : t('a content covariate');
    const groupLabels = [firstGroup, secondGroup].map((group) =>
      requireValue(getContentGroupLabels(overview)[group], requirement),
    );
    const { words } = computeContentContrast(study, topic, firstGroup, secondGroup);
    return [{ chart: createContentContrastChart(getTopicSummary(overview, topic), groupLabels, words) }];
  },
};
