import { t } from '@vscode/l10n';
import { memoize } from '../../common/collections';
import type { Overview } from '../../study/overview';
import type { CiteWorks } from '../bibliography';
import type { AnalysisReport, SectionContext } from '../report-section';
import { createChecksTable, createConvergenceChart, createQualityChart } from './figure';
import { computeDiagnostics } from './query';
import type { Diagnostics } from './schema';

/** The sections of one report share a result, since it takes a pass over the corpus. */
const resultsByReport = new WeakMap<Overview, Diagnostics>();

function computeReportDiagnostics({ study, overview, allowsPassages }: SectionContext): Diagnostics {
  return memoize(resultsByReport, overview, () => {
    const result = computeDiagnostics(study);
    for (const flag of result.topics.flatMap(({ flags }) => flags))
      if (!allowsPassages && flag.kind === 'oneDocument') flag.path = '…';
    return result;
  });
}

export const sections: AnalysisReport['sections'] = {
  checks: (_, context) => [{ table: createChecksTable(context.overview, computeReportDiagnostics(context)) }],
  quality: (_, context) => [{ chart: createQualityChart(context.overview, computeReportDiagnostics(context)) }],
  convergence: (_, context) => [{ chart: createConvergenceChart(context.overview, computeReportDiagnostics(context)) }],
};

export function describeMethod(cite: CiteWorks, renderedKinds: string[]): string | false {
  const showsCoherence = renderedKinds.includes('checks') || renderedKinds.includes('quality');
  return showsCoherence && cite(t('Coherence is that of Mimno et al. (2011).'), 'coherence');
}
