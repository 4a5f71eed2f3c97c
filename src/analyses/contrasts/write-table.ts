import type { Saving } from '../../common/progress';
import type { EffectsRequest } from '../../effects/types';
import { createJobControl } from '../../parallel/job-control';
import { LoadedStudy } from '../../study/loaded-study';
import { createOverview } from '../../study/overview';
import { estimateRegression } from './query';

export async function writeRegressionTable(
  study: LoadedStudy,
  path: string,
  { formula, cluster, weights, response = 'proportion' }: EffectsRequest = {},
  run: Saving = {},
): Promise<void> {
  const control = createJobControl(run);
  const { saveTable } = await import('../../rendering/writers/save-table');
  const { createRegressionTable } = await import('./figures/regression-table');
  const table = createRegressionTable(
    createOverview(study),
    await estimateRegression(study, control, { formula, cluster, weights, response }),
  );
  control.progress('saving', 0);
  await saveTable(table, path, control.signal, run.force);
}
