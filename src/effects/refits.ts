/**
 * Runs the permutation refits that calibrate a model's effects, and caches the result separately from the model file.
 */
import { argmax, memoize } from '../common/collections';
import type { JobControl } from '../common/progress';
import { tryOrUndefined } from '../common/refusal';
import { computeFingerprint } from '../io/fingerprint';
import { readJson } from '../io/read-json';
import { saveFile } from '../io/save-file';
import { fitModel } from '../models/fit-model';
import type { TopicModel } from '../models/topic-model';
import { estimateUnbiasedProportions } from '../models/unbiased-proportions';
import { KernelRuntime, withKernelRuntime } from '../parallel/kernel-runtime';
import type { Covariate } from '../stats/covariate';
import { createCovariateDesign, getFittedCovariateNames, parsePrevalenceFormula } from '../stats/covariate-design';
import type { FormulaTerm } from '../stats/formula';
import { Regression } from '../stats/regression';
import { buildValidatedDesign } from '../stats/validate-design';
import { calibrateStandardErrors, type Refitter } from './calibration';
import type { Calibration, EstimationContext } from './estimation-context';
import { findClusters } from './survey-design';

/**
 * Returns the prevalence formula, and one formula for each content covariate that is not in it. They are separate
 * because a content covariate may be collinear with the prevalence covariates, as party is with president.
 */
export function getFittedFormulas({
  settings,
  covariateDesign: { plan, content },
}: EstimationContext): FormulaTerm[][] {
  const contentOnlyCovariates = (content?.covariates ?? []).filter(
    ({ name }) => !plan.bases.some((basis) => basis.name === name),
  );
  const formulas = [
    parsePrevalenceFormula(settings),
    ...contentOnlyCovariates.map(({ name }): FormulaTerm[] => [[{ name, transform: 'factor' }]]),
  ];
  return formulas.filter((formula) => formula.length > 0);
}

/** Returns documents × topics, with 1 for each document's most probable topic. */
function createDominantTopicIndicators({ mixtures, topicCount }: TopicModel): Float32Array {
  const indicators = new Float32Array(mixtures.length);
  for (let offset = 0; offset < mixtures.length; offset += topicCount)
    indicators[offset + argmax(mixtures.subarray(offset, offset + topicCount))] = 1;
  return indicators;
}

function createRefitter(context: EstimationContext, cluster: Covariate | undefined, runtime: KernelRuntime): Refitter {
  const {
    counts,
    sideInformation,
    fitCovariates: covariates,
    settings,
    modelledDocuments,
  } = context.fitContext ?? context;
  const clusters = findClusters(context, modelledDocuments, cluster);
  const refit: Refitter['refit'] = async (sourceRows, seed, progress) => {
    const rows = Uint32Array.from(sourceRows, (sourceRow) => modelledDocuments[sourceRow]);
    const permuted = tryOrUndefined(() => ({
      data: { counts, sideInformation, ...createCovariateDesign(covariates, rows, settings) },
      designs: getFittedFormulas(context).map((formula) => buildValidatedDesign(formula, covariates, rows)),
    }));
    if (!permuted) return [];
    const { data, designs } = permuted;
    const model = await fitModel(runtime, data, { ...settings, seed }, progress);
    const proportions = {
      outcomeCount: model.topicCount,
      values: context.response
        ? createDominantTopicIndicators(model)
        : await estimateUnbiasedProportions(runtime, model, { counts, groups: data.content?.documentGroups }),
    };
    return designs.map((validatedDesign) => [
      validatedDesign,
      new Regression(validatedDesign.design, proportions, { clusters }),
    ]);
  };
  return {
    rowCount: modelledDocuments.length,
    clusters,
    covariates: getFittedCovariateNames(context.covariateDesign),
    refit,
  };
}

/** Hashed into the name of a calibration's cache file, so that a result of another method is not reused. */
const CALIBRATION_METHOD_KEY = 'unbiased shares sharpened by exclusivity, CR2';

/**
 * Returns the model's calibration for `cluster` from memory or the disk cache, and otherwise computes and caches it.
 */
export function loadCalibration(
  context: EstimationContext,
  cluster: Covariate | undefined,
  { threads, progress }: JobControl,
): Promise<Calibration> {
  const cacheKey = (cluster?.name ?? '') + (context.response ? `\n${context.response}` : '');
  const readOrComputeCalibration = async (): Promise<Calibration> => {
    const prefix = context.getCachePathPrefix();
    const path = prefix && `${prefix}-${computeFingerprint(`${CALIBRATION_METHOD_KEY} ${cacheKey}`)}.calibration.json`;
    const cachedCalibration = path && (await readJson<Calibration>(path));
    if (Array.isArray(cachedCalibration)) return cachedCalibration;
    const newCalibration = await withKernelRuntime(threads, (runtime) =>
      calibrateStandardErrors(createRefitter(context, cluster, runtime), context.settings.seed, progress),
    );
    // A failed cache write is ignored, because the result can be computed again.
    if (path) await saveFile(path, JSON.stringify(newCalibration)).catch(() => {});
    return newCalibration;
  };
  const calibration = memoize(context.calibrations, cacheKey, readOrComputeCalibration);
  calibration.catch(() => context.calibrations.delete(cacheKey));
  return calibration;
}
