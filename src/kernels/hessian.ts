/** Forms and factorizes the Hessian H defined in `laplace.ts`, for a document's posterior covariance ν = H⁻¹. */
import { factorizeCholesky } from './cholesky';
import { PosteriorArguments, PosteriorWorkspace } from './posteriors';
import { addGramMatrix } from './simd-math';

/** Lower bound on √c_v p_v that keeps every product out of the subnormal range, where arithmetic is slow. */
const MIN_FACTOR: f32 = 1e-15;

/** Computes e and Σ_v c_v p_v p_vᵀ at the last evaluated η, and returns the token count N. */
function accumulateCurvature(args: PosteriorArguments, workspace: PosteriorWorkspace, document: i32): f64 {
  const stride = args.stride;
  const start = args.documents.offsets[document];
  const entryCount = args.documents.offsets[document + 1] - start;
  const mixture = args.mixtures.subarray(document * stride);
  const expectedCounts = workspace.expectedCounts;
  const floor = f32x4.splat(MIN_FACTOR);
  for (let k = 0; k < stride; k += 4) expectedCounts.setVector(k, f32x4.splat(0));
  for (let k = 0, gram = workspace.gram; k < stride * stride; k += 4) gram.setVector(k, f32x4.splat(0));
  let tokenCount = 0;
  for (let chunkStart = 0; chunkStart < entryCount; chunkStart += workspace.chunkSize) {
    const chunkLength = min(workspace.chunkSize, entryCount - chunkStart);
    for (let i = 0; i < chunkLength; i++) {
      const count = args.documents.counts[start + chunkStart + i];
      const sqrtCount = f32x4.splat(Mathf.sqrt(<f32>count));
      const scale = f32x4.div(sqrtCount, f32x4.splat(workspace.likelihoods[chunkStart + i]));
      const termRow = args.topicTerms.subarray(args.documents.columns[start + chunkStart + i] * stride);
      const row = workspace.rows.subarray(i * stride);
      for (let k = 0; k < stride; k += 4) {
        const scaledResponsibility = f32x4.pmax(
          f32x4.mul(f32x4.mul(mixture.getVector(k), termRow.getVector(k)), scale),
          floor,
        );
        row.setVector(k, scaledResponsibility);
        expectedCounts.setVector(k, f32x4.add(expectedCounts.getVector(k), f32x4.mul(scaledResponsibility, sqrtCount)));
      }
      tokenCount += count;
    }
    addGramMatrix(workspace.gram, workspace.rows, chunkLength, stride);
  }
  return tokenCount;
}

/**
 * Factorizes H. Far from the mode H can be indefinite. In that case e/N replaces θ in the outer product and |Nθ − e|
 * is used on the diagonal. That matrix is positive definite, and equals H where e = Nθ.
 */
function factorizeHessian(
  args: PosteriorArguments,
  workspace: PosteriorWorkspace,
  document: i32,
  tokenCount: f64,
): void {
  const size = args.topicCount - 1;
  const stride = args.stride;
  const outer = workspace.product;
  const theta = args.mixtures.subarray(document * stride);
  for (let attempt = 0, ridge: f64 = 0; attempt < 20; attempt++) {
    for (let k = 0; k < size; k++)
      outer[k] = attempt == 0 ? theta[k] : workspace.expectedCounts[k] / <f32>max(tokenCount, 1);
    for (let i = 0; i < size; i++) {
      const row = workspace.hessian.subarray(i * stride);
      const precision = args.precision.subarray(i * stride);
      const gram = workspace.gram.subarray(i * stride);
      const scale = tokenCount * outer[i];
      for (let j = 0; j <= i; j++) row[j] = <f64>precision[j] + gram[j] - scale * outer[j];
      const countDifference = tokenCount * theta[i] - workspace.expectedCounts[i];
      row[i] += attempt == 0 ? countDifference : abs(countDifference) + ridge;
    }
    if (factorizeCholesky(workspace.hessian, size, stride)) return;
    if (attempt > 0) ridge = 10 * ridge + 1e-3;
  }
}

/** Stores in `workspace.hessian` the Cholesky factor of H at the last evaluated η. */
export function computeHessianFactor(args: PosteriorArguments, workspace: PosteriorWorkspace, document: i32): void {
  factorizeHessian(args, workspace, document, accumulateCurvature(args, workspace, document));
}
