import type { JobControl, Run } from '../../common/progress';
import { chooseEffectDesign, computeEffectRows, estimateCoefficients } from '../../effects/coefficients';
import { computeContrast, createContrastDesign } from '../../effects/contrast';
import type { EstimationContext } from '../../effects/estimation-context';
import type { Coefficients, Contrast, ContrastRequest, Effect, EffectsRequest } from '../../effects/types';
import { createJobControl } from '../../parallel/job-control';
import { LoadedStudy } from '../../study/loaded-study';
import { createCodeEstimationContext } from '../../study/sample/categories';
import { createResponseContext, getDefaultResponse } from '../../study/sample/estimation-context';

function selectContext(study: LoadedStudy, request: ContrastRequest | EffectsRequest): EstimationContext {
  if ('codes' in request && request.codes) return createCodeEstimationContext(study);
  return createResponseContext(study, request.response ?? getDefaultResponse(study));
}

export async function estimateContrast(
  study: LoadedStudy,
  control: JobControl,
  request: ContrastRequest,
): Promise<Contrast> {
  return computeContrast(selectContext(study, request), request, control);
}

/** Estimates the coefficients of a contrast's regression, or of a formula's. */
export async function estimateRegression(
  study: LoadedStudy,
  control: JobControl,
  request: ContrastRequest | EffectsRequest,
): Promise<Coefficients> {
  const context = selectContext(study, request);
  const design = 'covariate' in request ? createContrastDesign(context, request) : chooseEffectDesign(context, request);
  return estimateCoefficients(context, design, control);
}

export function estimateEffects(study: LoadedStudy, request: EffectsRequest = {}, run?: Run): Promise<Effect[]> {
  return computeEffectRows(createResponseContext(study, request.response), request, createJobControl(run));
}
