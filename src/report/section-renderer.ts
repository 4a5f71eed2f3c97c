/** Builds a report's sections through the analysis registry, and records what the methods paragraph must mention. */
import { t } from '@vscode/l10n';
import type { CiteWorks } from '../analyses/bibliography';
import type { AnalysisReport, EstimationRecord, SectionBuilder } from '../analyses/report-section';
import { describeIntervalScope } from '../common/captions';
import { joinSentences } from '../common/formatting';
import type { JobControl } from '../common/progress';
import { Refusal } from '../common/refusal';
import type { Section } from '../config/options-schema';
import type { Block } from '../rendering/blocks';
import { getVariableLabel } from '../rendering/format';
import { getFittedCovariateNames } from '../stats/covariate-design';
import { LoadedStudy } from '../study/loaded-study';
import { createOverview, type Overview } from '../study/overview';
import type { ReportRequest } from './compose';

export class SectionRenderer {
  readonly overview: Overview;
  private readonly renderedKinds = new Set<string>();
  private readonly estimations: EstimationRecord[] = [];

  constructor(
    private readonly study: LoadedStudy,
    private readonly reports: AnalysisReport[],
    private readonly request: ReportRequest,
    private readonly control: JobControl,
  ) {
    this.overview = createOverview(study);
  }

  /** @param isDefault whether it is a default section, which omits small levels of variables not in the fit */
  async renderSection(section: Section, isDefault = false): Promise<Block[]> {
    const { study, control } = this;
    const { passages = true, cluster = section.cluster, weights = section.weights } = this.request;
    const blocks = await this.findBuilder(section.show)(
      { ...section, cluster, weights },
      {
        study,
        overview: this.overview,
        control,
        allowsPassages: passages,
        shouldSuppressSmallLevels: (variable) => isDefault && !getFittedCovariateNames(study.fit).includes(variable),
        recordEstimation: (record) => this.estimations.push(record),
      },
    );
    this.renderedKinds.add(section.show);
    return blocks.flatMap((block) => block || []);
  }

  /** Returns the methods paragraph of the sections rendered so far. */
  describeAnalyses(cite: CiteWorks): string {
    const descriptions = this.reports.map((report) => {
      const renderedKinds = Object.keys(report.sections).filter((kind) => this.renderedKinds.has(kind));
      return renderedKinds.length > 0 && report.describeMethod?.(cite, renderedKinds);
    });
    return joinSentences(...descriptions, this.describeInference(cite));
  }

  private findBuilder(kind: string): SectionBuilder {
    const report = this.reports.find(({ sections }) => Object.hasOwn(sections, kind));
    if (report) return report.sections[kind];
    const kinds = this.reports.flatMap(({ sections }) => Object.keys(sections));
    throw new Refusal(t('`show` is “{0}”, and must be one of: {1}.', kind, kinds.join(', ')));
  }

  private describeInference(cite: CiteWorks): string {
    const { estimations } = this;
    const listVariables = (names: (string | undefined)[]): string =>
      [...new Set(names)].flatMap((name) => (name ? getVariableLabel(this.overview, name) : [])).join(', ');
    const clusters = listVariables(estimations.map((record) => record.clusters?.name));
    const weights = listVariables(estimations.map((record) => record.weights));
    const inflationFactors = estimations.flatMap(({ calibration }) => calibration ?? []);
    return joinSentences(
      estimations.some(({ isRegression }) => isRegression) &&
        cite(t('The errors of regressions are CR2, with degrees of freedom by Bell and McCaffrey (2002).'), 'cr2'),
      clusters && t('Errors were clustered by {0}.', clusters),
      weights && t('Estimates are weighted by {0}.', weights),
      inflationFactors.length > 0 &&
        t(
          'For covariates that the fit had seen, errors were checked against refits with those covariates shuffled, and multiplied by at most {0}.',
          Math.max(...inflationFactors).toFixed(2),
        ),
      estimations.length > 0 && cite(t('q values allow for testing every topic (Benjamini and Hochberg 1995).'), 'fdr'),
      estimations.length > 0 && describeIntervalScope(),
    );
  }
}
