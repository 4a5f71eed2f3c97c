import { t } from '@vscode/l10n';
import { DEFAULT_CHART_WORD_COUNT, DEFAULT_RELEVANCE_WEIGHT } from '../../common/topics';
import { getTopicSummary } from '../../rendering/format';
import { requireTopic, requireValue, type AnalysisReport } from '../report-section';
import { createTopicsChart, createTopicWordsChart, createWordTopicsChart } from './figure';
import { rankTopicWords, searchWord } from './query';

export const sections: AnalysisReport['sections'] = {
  topics: (_, { overview }) => [{ chart: createTopicsChart(overview) }],
  word({ search = '' }, { study, overview }) {
    const match = requireValue(searchWord(study, search), t('the word “{0}”', search));
    return [{ chart: createWordTopicsChart(overview, match) }];
  },
  words(section, { study, overview }) {
    const { ranking = 'relevance', relevance = DEFAULT_RELEVANCE_WEIGHT } = section;
    const topic = requireTopic(section);
    const frequencies = rankTopicWords(study, topic, ranking, relevance, DEFAULT_CHART_WORD_COUNT);
    return [{ chart: createTopicWordsChart(getTopicSummary(overview, topic), frequencies) }];
  },
};
