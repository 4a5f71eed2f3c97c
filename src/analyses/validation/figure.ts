import { t } from '@vscode/l10n';
import { formatTopicLabel } from '../../common/captions';
import { joinSentences } from '../../common/formatting';
import type { Table } from '../../rendering/blocks';
import { formatDecimal, formatPercent, getTopicSummary } from '../../rendering/format';
import type { Estimate } from '../../stats/intervals';
import type { Overview } from '../../study/overview';
import type { ProportionEstimate, ValidationMeasures, ValidationResults } from './schema';

export function createValidationTable(overview: Overview, { topics, overall, coders }: ValidationResults): Table {
  const measures: [keyof ValidationMeasures, string][] = [
    ['word', t('Word intrusion')],
    ['topic', t('Topic intrusion')],
    ['coding', t('Coding: precision')],
    ['recall', t('Coding: recall')],
    ['agreement', t('Coders’ agreement (α)')],
  ];
  const columns = measures.filter(([key]) => topics.some((topic) => topic[key]));
  const formatCell = (measure?: Estimate | ProportionEstimate): string => {
    if (!measure) return '–';
    const { estimate, lower, upper } = measure;
    return 'hits' in measure
      ? `${measure.hits}/${measure.size} (${Math.round(100 * lower)}–${formatPercent(upper, 0)})`
      : `${formatDecimal(estimate, 2)} (${formatDecimal(lower, 2)}, ${formatDecimal(upper, 2)})`;
  };
  const rows = [
    ...topics.map((topic) => ({
      ...topic,
      name: topic.id === undefined ? topic.name : formatTopicLabel(getTopicSummary(overview, topic.id)),
    })),
    { ...overall, name: t('All topics') },
  ];
  return {
    title: t('Validation by people'),
    header: [t('Topic'), ...columns.map(([, title]) => title)],
    rows: rows.map((row) => [row.name, ...columns.map(([key]) => formatCell(row[key]))]),
    note: joinSentences(
      t('Judgements that agree with the model, with 95% intervals. Coders: {0}.', coders.length),
      overall.word && t('Guessing finds one intruding word in six.'),
      overall.topic && t('Guessing finds one intruding topic in four.'),
      overall.coding &&
        t('Precision is among the documents that the model gave a topic, and recall among those that a coder gave it.'),
      overall.agreement && t('α is Krippendorff’s, with a bootstrap interval.'),
    ),
    data: [
      ['name', 'measure', 'estimate', 'lower', 'upper'],
      rows.flatMap((row) =>
        columns.flatMap(([key]) =>
          row[key] ? [[row.name, key, row[key].estimate, row[key].lower, row[key].upper]] : [],
        ),
      ),
    ],
  };
}
