import { t } from '@vscode/l10n';
import { Refusal } from '../../common/refusal';
import type { Comparison } from '../../storage/annotation-types';
import { annotateStudy } from '../../study/annotations/apply-change';
import { LoadedStudy } from '../../study/loaded-study';

export function storeComparison(study: LoadedStudy, comparison: Comparison): void {
  annotateStudy(study, { kind: 'comparison', comparison });
  if (study.annotations.comparison !== comparison)
    throw new Refusal(
      t(
        '`comparison` was computed from other documents, or for another kind of model. Compare topic counts again with this model’s documents and settings.',
      ),
    );
}
