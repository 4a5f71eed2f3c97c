/**
 * The Laplace approximation to one document's posterior in a logistic-normal topic model (Wang and Blei 2013;
 * Roberts, Stewart and Airoldi 2016), by Newton's method with conjugate gradients (Nocedal and Wright 2006, 7.1).
 * With θ = softmax(η, 0) and p_vk ∝ θ_k φ_kv:
 *
 *     f(η) = ½ (η − μ)ᵀ Σ⁻¹ (η − μ) − Σ_v c_v log Σ_k θ_k φ_kv
 *     ∇f   = Σ⁻¹ (η − μ) − e + Nθ,  where e = Σ_v c_v p_v
 *     H    = Σ⁻¹ + Σ_v c_v p_v p_vᵀ − diag e + N (diag θ − θθᵀ)
 */
import { addWeightedRows } from './indexed-rows';
import { multiplyTermRows, PosteriorArguments, PosteriorWorkspace, sumWeightedTermRows } from './posteriors';
import { dot, exp, log, sumLanes } from './simd-math';
import { Span } from './span';

const MAX_NEWTON_STEPS = 50;
const MAX_STEP_HALVINGS = 12;
const MAX_STEP_LENGTH: f32 = 4;
const MAX_CG_ITERATIONS = 30;

/** The approximate fraction of N θ (1 − θ) that remains on H's diagonal, as terms only partly identify their topics. */
const DIAGONAL_CURVATURE_FRACTION: f32 = 0.6;
/** Keeps every product out of the subnormal range, where arithmetic is slow. */
const MIN_PROPORTION: f32 = 1e-12;

function computeDotProduct(a: Span<f32>, b: Span<f32>, stride: i32): f32 {
  return f32x4.extract_lane(dot(a, b, stride), 0);
}

/** Adds Σ⁻¹ · `vector` to `output`. */
function addPrecisionProduct(args: PosteriorArguments, vector: Span<f32>, output: Span<f32>): void {
  addWeightedRows(args.precision, args.stride, args.rowIndices, args.topicCount - 1, vector, output);
}

function computeSoftmax(eta: Span<f32>, output: Span<f32>, topicCount: i32, stride: i32): void {
  let maxEta: f32 = 0;
  for (let k = 0; k < topicCount; k++) maxEta = select(eta[k], maxEta, eta[k] > maxEta);
  let total = f32x4.splat(0);
  for (let k = 0; k < stride; k += 4) {
    const isTopic = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(topicCount - k));
    const weight = v128.and(
      f32x4.add(exp(f32x4.sub(eta.getVector(k), f32x4.splat(maxEta))), f32x4.splat(MIN_PROPORTION)),
      isTopic,
    );
    output.setVector(k, weight);
    total = f32x4.add(total, weight);
  }
  total = sumLanes(total);
  for (let k = 0; k < stride; k += 4) output.setVector(k, f32x4.div(output.getVector(k), total));
}

/** Returns f(η). Stores θ in `args.mixtures`, and `residual`, `priorGradient` and `likelihoods` in `workspace`. */
function evaluateObjective(
  args: PosteriorArguments,
  workspace: PosteriorWorkspace,
  document: i32,
  eta: Span<f32>,
): f64 {
  const stride = args.stride;
  const priorMean = args.priorMeans.subarray(document * stride);
  const mixture = args.mixtures.subarray(document * stride);
  computeSoftmax(eta, mixture, args.topicCount, stride);
  for (let k = 0; k < stride; k += 4) {
    workspace.residual.setVector(k, f32x4.sub(eta.getVector(k), priorMean.getVector(k)));
    workspace.priorGradient.setVector(k, f32x4.splat(0));
  }
  addPrecisionProduct(args, workspace.residual, workspace.priorGradient);

  const start = args.documents.offsets[document];
  const entryCount = args.documents.offsets[document + 1] - start;
  const counts = args.documents.counts.subarray(start);
  const likelihoods = workspace.likelihoods;
  multiplyTermRows(args, document, mixture, likelihoods);
  // The last vector extends past the document's entries. Padding with 1 makes those lanes contribute log 1 = 0.
  likelihoods.setVector(entryCount, f32x4.splat(1));
  let sums = f64x2.splat(0);
  for (let i = 0; i < entryCount; i += 4) {
    const logs = f32x4.mul(log(likelihoods.getVector(i)), f32x4.convert_i32x4_s(counts.getVector(i)));
    sums = f64x2.add(sums, f64x2.promote_low_f32x4(f32x4.add(logs, f32x4.shuffle(logs, logs, 2, 3, 0, 1))));
  }
  return (
    0.5 * computeDotProduct(workspace.residual, workspace.priorGradient, stride) -
    f64x2.extract_lane(sums, 0) -
    f64x2.extract_lane(sums, 1)
  );
}

/** Stores H · `workspace.direction` in `workspace.product`, without forming H. */
function multiplyByHessian(
  args: PosteriorArguments,
  workspace: PosteriorWorkspace,
  document: i32,
  tokenCount: f32,
): void {
  const stride = args.stride;
  const counts = args.documents.counts.subarray(args.documents.offsets[document]);
  const entryCount = args.documents.offsets[document + 1] - args.documents.offsets[document];
  const mixture = args.mixtures.subarray(document * stride);
  const direction = workspace.direction;
  const product = workspace.product;
  for (let k = 0; k < stride; k += 4) product.setVector(k, f32x4.mul(mixture.getVector(k), direction.getVector(k)));
  multiplyTermRows(args, document, product, workspace.termWeights);
  for (let i = 0; i < entryCount; i += 4) {
    const likelihoods = workspace.likelihoods.getVector(i);
    const scales = f32x4.div(f32x4.convert_i32x4_s(counts.getVector(i)), likelihoods);
    workspace.termWeights.setVector(i, f32x4.mul(f32x4.div(workspace.termWeights.getVector(i), likelihoods), scales));
  }
  sumWeightedTermRows(args, workspace, document, product);
  const mean = dot(mixture, direction, stride);
  for (let k = 0; k < stride; k += 4) {
    const softmaxCurvature = f32x4.mul(
      f32x4.mul(mixture.getVector(k), f32x4.splat(tokenCount)),
      f32x4.sub(direction.getVector(k), mean),
    );
    product.setVector(
      k,
      f32x4.add(
        product.getVector(k),
        f32x4.sub(softmaxCurvature, f32x4.mul(workspace.expectedCounts.getVector(k), direction.getVector(k))),
      ),
    );
  }
  addPrecisionProduct(args, direction, product);
}

/** Computes e, −∇f (in `cgResidual`) and the diagonal preconditioner at the last evaluated η. */
function computeGradient(
  args: PosteriorArguments,
  workspace: PosteriorWorkspace,
  document: i32,
  tokenCount: f32,
): void {
  const counts = args.documents.counts.subarray(args.documents.offsets[document]);
  const entryCount = args.documents.offsets[document + 1] - args.documents.offsets[document];
  const theta = args.mixtures.subarray(document * args.stride);
  for (let i = 0; i < entryCount; i += 4)
    workspace.termWeights.setVector(
      i,
      f32x4.div(f32x4.convert_i32x4_s(counts.getVector(i)), workspace.likelihoods.getVector(i)),
    );
  sumWeightedTermRows(args, workspace, document, workspace.expectedCounts);
  for (let k = 0; k < args.topicCount - 1; k++) {
    workspace.cgResidual[k] = workspace.expectedCounts[k] - tokenCount * theta[k] - workspace.priorGradient[k];
    workspace.preconditioner[k] =
      1 / (args.precision[k * args.stride + k] + DIAGONAL_CURVATURE_FRACTION * tokenCount * theta[k] * (1 - theta[k]));
  }
}

/**
 * Stores an approximation of H⁻¹ · `cgResidual` in `product`, and returns its inner product with `cgResidual`. Shifting
 * every η equally changes only the last topic's relative weight, and H has little curvature in that direction, so it
 * is scaled separately, by `commonShiftScale`.
 */
function applyPreconditioner(workspace: PosteriorWorkspace, stride: i32, commonShiftScale: f32): f32 {
  const shift = f32x4.mul(dot(workspace.cgResidual, workspace.etaMask, stride), f32x4.splat(commonShiftScale));
  for (let k = 0; k < stride; k += 4)
    workspace.product.setVector(
      k,
      f32x4.add(
        f32x4.mul(workspace.cgResidual.getVector(k), workspace.preconditioner.getVector(k)),
        f32x4.mul(shift, workspace.etaMask.getVector(k)),
      ),
    );
  return computeDotProduct(workspace.cgResidual, workspace.product, stride);
}

/**
 * Solves H · step = −∇f approximately, by preconditioned conjugate gradients, and returns the Newton decrement. On
 * negative curvature it stops with the current iterate.
 */
function solveNewtonStep(args: PosteriorArguments, workspace: PosteriorWorkspace, document: i32, tokenCount: f32): f32 {
  const stride = args.stride;
  const direction = workspace.direction;
  const lastProportion = args.mixtures[document * stride + args.topicCount - 1];
  const commonShiftScale: f32 =
    1 / (args.precisionSum + DIAGONAL_CURVATURE_FRACTION * tokenCount * lastProportion * (1 - lastProportion));
  computeGradient(args, workspace, document, tokenCount);
  const initialResidualNorm = applyPreconditioner(workspace, stride, commonShiftScale);
  for (let k = 0; k < stride; k += 4) {
    workspace.step.setVector(k, f32x4.splat(0));
    direction.setVector(k, workspace.product.getVector(k));
  }
  let decrement: f32 = 0;
  for (
    let iteration = 0, residualNorm = initialResidualNorm;
    iteration < MAX_CG_ITERATIONS && residualNorm > args.tolerance * initialResidualNorm;
    iteration++
  ) {
    multiplyByHessian(args, workspace, document, tokenCount);
    const curvature = computeDotProduct(direction, workspace.product, stride);
    if (!(curvature > 0) && iteration > 0) break;
    const stepLength: f32 = curvature > 0 ? residualNorm / curvature : 1;
    decrement += stepLength * residualNorm;
    for (let k = 0, stepLengths = f32x4.splat(stepLength); k < stride; k += 4) {
      workspace.step.setVector(
        k,
        f32x4.add(workspace.step.getVector(k), f32x4.mul(direction.getVector(k), stepLengths)),
      );
      workspace.cgResidual.setVector(
        k,
        f32x4.mul(
          f32x4.sub(workspace.cgResidual.getVector(k), f32x4.mul(workspace.product.getVector(k), stepLengths)),
          workspace.etaMask.getVector(k),
        ),
      );
    }
    if (!(curvature > 0)) break;
    const nextResidualNorm = applyPreconditioner(workspace, stride, commonShiftScale);
    for (let k = 0, directionWeight = f32x4.splat(nextResidualNorm / residualNorm); k < stride; k += 4)
      direction.setVector(
        k,
        f32x4.add(workspace.product.getVector(k), f32x4.mul(direction.getVector(k), directionWeight)),
      );
    residualNorm = nextResidualNorm;
  }
  return decrement;
}

/** Moves a document's η to the mode and returns f there. `workspace` holds the results of `evaluateObjective` there. */
export function findMode(args: PosteriorArguments, workspace: PosteriorWorkspace, document: i32): f64 {
  const stride = args.stride;
  const mode = args.modes.subarray(document * stride);
  let tokenCount = 0;
  for (let i = args.documents.offsets[document], end = args.documents.offsets[document + 1]; i < end; i++)
    tokenCount += args.documents.counts[i];
  let value = evaluateObjective(args, workspace, document, mode);

  for (let stepCount = 0; stepCount < MAX_NEWTON_STEPS; stepCount++) {
    const decrement = solveNewtonStep(args, workspace, document, <f32>tokenCount);
    let maxComponent = MAX_STEP_LENGTH;
    for (let k = 0; k < stride; k++)
      maxComponent = select(abs(workspace.step[k]), maxComponent, abs(workspace.step[k]) > maxComponent);
    const roundingTolerance = 2e-7 * abs(value);
    let isImproved = false;
    for (
      let halvingCount = 0, scale = MAX_STEP_LENGTH / maxComponent;
      halvingCount < MAX_STEP_HALVINGS && !isImproved;
      halvingCount++, scale /= 2
    ) {
      for (let k = 0; k < stride; k += 4)
        workspace.trialMode.setVector(
          k,
          f32x4.add(mode.getVector(k), f32x4.mul(workspace.step.getVector(k), f32x4.splat(scale))),
        );
      const trialValue = evaluateObjective(args, workspace, document, workspace.trialMode);
      isImproved = trialValue <= value - 0.1 * scale * decrement + roundingTolerance;
      if (isImproved) value = trialValue;
    }
    if (!isImproved) return evaluateObjective(args, workspace, document, mode);
    for (let k = 0; k < stride; k += 4) mode.setVector(k, workspace.trialMode.getVector(k));
    if (decrement < args.tolerance) break;
  }
  return value;
}
