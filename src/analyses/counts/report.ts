import { t } from '@vscode/l10n';
import { joinSentences } from '../../common/formatting';
import { MIN_REPORTED_LEVEL_SIZE } from '../../config/defaults';
import type { Section } from '../../config/options-schema';
import type { CiteWorks } from '../bibliography';
import { createFinding, requireValue, type AnalysisReport, type SectionContext } from '../report-section';
import {
  createCountsByLevelChart,
  createCountsChart,
  createCountsTable,
  describeCount,
  findMostSignificantRow,
} from './figure';
import { countByCategory } from './query';
import type { CategoryCounts } from './schema';

function suppressSmallLevels(counts: CategoryCounts): CategoryCounts {
  const isLargeLevel = (_: unknown, level: number): boolean =>
    counts.levels[level].answeredCount >= MIN_REPORTED_LEVEL_SIZE;
  const levels = counts.levels.filter(isLargeLevel);
  requireValue(levels.length >= 2, t('two levels of {0} documents or more', MIN_REPORTED_LEVEL_SIZE));
  const suppressedLevelCount = counts.levels.filter(({ answeredCount }) => answeredCount > 0).length - levels.length;
  return {
    ...counts,
    levels,
    suppressedLevelCount,
    rows: counts.rows.map((row) => ({ ...row, cells: row.cells.filter(isLargeLevel) })),
  };
}

function computeReportCounts({ by, outOf, cluster, weights }: Section, context: SectionContext): CategoryCounts {
  const counts = countByCategory(context.study, { by, outOf, cluster, weights });
  const reportedCounts =
    counts.by !== undefined && context.shouldSuppressSmallLevels(counts.by) ? suppressSmallLevels(counts) : counts;
  context.recordEstimation({
    clusters: counts.cluster ? { name: counts.cluster } : undefined,
    weights: counts.weights,
    isRegression: false,
  });
  return reportedCounts;
}

export const sections: AnalysisReport['sections'] = {
  counts(section, context) {
    const { by, topic, part, code } = section;
    const { overview } = context;
    const counts = computeReportCounts(section, context);
    const selectedRow =
      (topic ?? code) === undefined
        ? findMostSignificantRow(overview, counts)
        : counts.rows.find((row) => row.topic === topic && row.part === part && row.code === code);
    const row = requireValue(selectedRow, code === undefined ? t('a visible topic') : t('the code “{0}”', code));
    return [
      createFinding(describeCount(overview, counts, row)),
      {
        chart: by === undefined ? createCountsChart(overview, counts) : createCountsByLevelChart(overview, counts, row),
      },
    ];
  },
  countsTable: (section, context) => [
    { table: createCountsTable(context.overview, computeReportCounts(section, context)) },
  ],
};

export function describeMethod(cite: CiteWorks): string {
  return joinSentences(
    cite(
      t(
        'A document is counted under its leading topic, under a second if that has a clear part of it, and under none if it says too little. Intervals of counts are by Wilson (1927), and levels are compared by chi-squared tests.',
      ),
      'wilson',
    ),
    cite(
      t(
        'With weights or clusters, intervals use the effective sample size from a jackknife, and the tests have the correction of Rao and Scott (1984).',
      ),
      'raoScott',
    ),
  );
}
