/** The commands that prompt for settings before they fit. The last answers are stored for each target. */
import { t } from '@vscode/l10n';
import type * as vscode from 'vscode';
import { supportsCovariates } from '../../config/option-values';
import type { Options } from '../../config/options-schema';
import type { Comparison } from '../../storage/annotation-types';
import type { CorpusPreview } from '../../workers/client';
import type { PanelManager } from '../panel/panel-manager';
import type { WorkspaceSession } from '../workspace-session';
import { resolveFitTarget, type FitController, type FitParameters } from './fit-controller';
import {
  pickCovariates,
  pickModelKind,
  pickSplitMode,
  promptTopicCount,
  promptTopicCounts,
  type WizardChoices,
} from './fit-prompts';

export class FitWizard {
  constructor(
    private readonly session: WorkspaceSession,
    private readonly fitController: FitController,
    private readonly panelManager: PanelManager,
    private readonly workspaceState: vscode.Memento,
  ) {}

  async fitStm(uri: unknown): Promise<void> {
    const target = this.resolveTarget(uri);
    const preview = await this.previewCorpus(target, await this.createFitParameters(target, {}));
    await this.promptAndFit(target, preview, { model: 'stm' });
  }

  async fitWithOptions(uri: unknown): Promise<void> {
    const target = this.resolveTarget(uri);
    const previous = this.getPreviousChoices(target);
    const model = await pickModelKind(previous);
    if (!model) return;
    const preview = await this.previewCorpus(target, await this.createFitParameters(target, {}));
    const split = preview.hasProse ? await pickSplitMode(previous) : 'auto';
    if (!split) return;
    const isPreviewValid = split === (preview.config.split ?? 'auto');
    const splitPreview = isPreviewValid
      ? preview
      : await this.previewCorpus(target, await this.createFitParameters(target, { split }));
    await this.promptAndFit(target, splitPreview, { model, split });
  }

  /**
   * Compares topic counts with the current model's settings, or with the workspace's if that model has another target.
   */
  async compareTopicCounts(uri: unknown): Promise<void> {
    const { session } = this;
    const target = this.resolveTarget(uri);
    const parameters = await this.fitController.getRefitParameters(target);
    const counts = await promptTopicCounts(
      await this.previewCorpus(target, parameters),
      this.getPreviousChoices(target),
    );
    if (!counts) return;
    await this.saveChoices(target, { counts });
    const showComparison = (results: Comparison): void => {
      session.comparison = { results, target, parameters };
      if (results.results.length === 0) this.panelManager.showPanel({ view: 'compare' });
      session.notifyChange();
    };
    try {
      const results = await this.fitController.runCorpusJob(target, parameters, (request) =>
        session.jobRunner.runJob(
          t('Comparing topic counts'),
          (call) => call('compareTopicCounts', request, counts, session.jobEnvironment),
          showComparison,
        ),
      );
      showComparison(results);
      await this.fitController.saveComparison();
    } finally {
      // A comparison that was cancelled before its first fit has no results.
      if (session.comparison?.results.results.length === 0) session.comparison = undefined;
      session.notifyChange();
    }
  }

  chooseTextColumn(uri: unknown): Promise<void> {
    return this.fitController.chooseTextColumn(this.resolveTarget(uri));
  }

  /**
   * Returns the target at `uri`. The Command Palette passes no URI, in which case the current model's target is used.
   */
  private resolveTarget(uri: unknown): string {
    const target = resolveFitTarget(uri);
    return uri && typeof uri === 'object' && 'fsPath' in uri ? target : (this.session.target ?? target);
  }

  private getPreviousChoices(target: string): WizardChoices {
    return this.workspaceState.get(`choices ${target}`, {});
  }

  private async saveChoices(target: string, choices: WizardChoices): Promise<void> {
    await this.workspaceState.update(`choices ${target}`, { ...this.getPreviousChoices(target), ...choices });
  }

  /**
   * Returns parameters that drop all of the current model's overrides except its text columns, and apply `overrides`.
   */
  private async createFitParameters(target: string, overrides: Options): Promise<FitParameters> {
    const { previousSettings } = await this.fitController.getRefitParameters(target);
    return {
      overrides,
      previousSettings: previousSettings && {
        ...previousSettings,
        overrides: { text: previousSettings.overrides.text },
      },
    };
  }

  private previewCorpus(target: string, parameters: FitParameters): Promise<CorpusPreview> {
    const { session } = this;
    return this.fitController.runCorpusJob(target, parameters, (request) =>
      session.jobRunner.runJob(t('Topic Lens'), (call) => call('previewCorpus', request, session.jobEnvironment)),
    );
  }

  private async promptAndFit(
    target: string,
    preview: CorpusPreview,
    modelChoices: Pick<WizardChoices, 'model' | 'split'>,
  ): Promise<void> {
    const previous = this.getPreviousChoices(target);
    const covariates = supportsCovariates(modelChoices.model)
      ? await pickCovariates(preview, previous, modelChoices.model === 'stm')
      : {};
    const retainedOverrides =
      this.session.target === target
        ? (await this.session.loadedModel?.request('detectChanges'))?.retainedOverrides
        : undefined;
    const topicCount = covariates && (await promptTopicCount(preview, retainedOverrides?.topics));
    if (!covariates || !topicCount) return;
    await this.saveChoices(target, { ...modelChoices, ...covariates });
    const getFormulaTerms = (names: string[] = []): string[] =>
      preview.covariates.filter(({ name }) => names.includes(name)).map(({ term }) => term);
    const { prevalence = [], interaction = [] } = covariates;
    const terms = [
      getFormulaTerms(interaction).join(' * '),
      ...getFormulaTerms(prevalence.filter((name) => !interaction.includes(name))),
    ].filter(Boolean);
    // Empty `prevalence` and `content` values are passed explicitly, so that they override those in topic-lens.json.
    await this.fitController.fitTarget(
      target,
      await this.createFitParameters(target, {
        ...modelChoices,
        topics: topicCount,
        ...(supportsCovariates(modelChoices.model) && {
          prevalence: terms.join(' + '),
          content: covariates.content ?? [],
        }),
      }),
    );
  }
}
