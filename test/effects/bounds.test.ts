/** The range of reported differences, and the sentence that states what an interval covers. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeContrastMethod } from '../../src/analyses/contrasts/figures/descriptions';
import { bindQueries } from '../../src/analyses/registry';
import { mean, range } from '../../src/common/collections';
import { getUnbiasedProportions } from '../../src/effects/topic-proportions';
import { createStudy } from '../../src/library/study';
import { buildMatrixFromBags } from '../../src/stats/document-term-matrix';
import { createEstimationContext } from '../../src/study/sample/estimation-context';
import { createLdacFiles } from '../helpers/synthetic-corpus';
import { computeTestContrast, computeTestEffects, createWorkspace, fitTestStudy } from '../helpers/workspace';

const isNarrow = (d) => d < 10;

/** Two topics have ten exclusive terms each and share ten. The narrow documents use only the first's exclusive terms. */
function fitNarrowGroup() {
  const bags = range(200).map((d) =>
    isNarrow(d)
      ? range(10).map((term) => [term, 6 + ((d + term) % 3)])
      : [...range(10).map((i) => 10 * (d % 10 > 2) + i), ...range(10).map((i) => 20 + i)].map((term) => [
          term,
          3 + ((d + term) % 3),
        ]),
  );
  const columns = {
    group: (d) => (isNarrow(d) ? 'narrow' : 'broad'),
    flag: (d) => Number(isNarrow(d)),
    dose: (d) => (isNarrow(d) ? 0.02 : (d % 7) / 1000),
  };
  return fitTestStudy(createLdacFiles({ bags, counts: buildMatrixFromBags(bags, 30) }, columns), { topics: 2 });
}

test('a difference between levels is limited to ±1 when the linear estimate exceeds it, and a slope is not', async () => {
  const study = await fitNarrowGroup();
  const { values } = await getUnbiasedProportions(createEstimationContext(study));
  const [narrowMean, broadMean] = [true, false].map((narrow) =>
    mean(range(200).flatMap((d) => (isNarrow(d) === narrow ? values[2 * d] : []))),
  );
  expect(Math.abs(narrowMean - broadMean)).toBeGreaterThan(1.05);
  const estimateTerms = async (formula) =>
    (await computeTestEffects(study, { formula })).filter(({ term }) => term !== '(intercept)');
  for (const formula of ['group', 'flag']) {
    const effects = await estimateTerms(formula);
    expect(effects.map(({ estimate }) => estimate).sort()).toEqual([-1, 1]);
    for (const { lower, upper } of effects) expect([lower >= -1, lower < upper, upper <= 1]).not.toContain(false);
  }
  expect(Math.abs((await estimateTerms('dose'))[0].estimate)).toBeGreaterThan(10);
});

test('a contrast’s caption and the report’s methods say that intervals are for the model’s assignment', async () => {
  const study = await fitNarrowGroup();
  const sentence = 'Intervals are for the model’s assignment';
  const contrast = await computeTestContrast(study, { covariate: 'group' });
  expect(describeContrastMethod(await bindQueries(study).getOverview(), contrast)).toContain(sentence);
  const [libraryStudy, path] = [createStudy(study), join(createWorkspace(), 'r.html')];
  await libraryStudy.define({ report: [{ show: 'differences', by: 'group' }, { show: 'methods' }] });
  await libraryStudy.report(path);
  expect(readFileSync(path, 'utf8')).toContain(`Hochberg 1995). ${sentence}`);
});
