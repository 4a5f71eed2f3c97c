/** The two expensive steps of spectral initialization by anchor words (Arora et al. 2013). */
import { CsrMatrix, Span } from './span';

@unmanaged
export class CooccurrenceArguments {
  termCount!: i32;
  documents!: CsrMatrix;
  postings!: CsrMatrix;
  /** Per document, w_d = 1 / (N (N − 1)), where N is its token count. */
  weights!: Span<f64>;
  /** The term of each task. */
  candidates!: Span<i32>;
  /** Per thread, scratch space for one row of Q. It is zero between tasks. */
  rows!: Span<f64>;
  /** Output, per candidate: the squared norm of its row of Q. */
  squaredNorms!: Span<f64>;
}

/** Builds one row of Q = Σ_d w_d (c_d c_dᵀ − diag c_d) from its term's postings, and stores only its squared norm. */
export function computeSquaredRowNorm(args: CooccurrenceArguments, task: i32, thread: i32): void {
  const term = args.candidates[task];
  const row = args.rows.subarray(thread * args.termCount);
  const offsets = args.documents.offsets;
  const terms = args.documents.columns;
  const counts = args.documents.counts;
  for (let posting = args.postings.offsets[term]; posting < args.postings.offsets[term + 1]; posting++) {
    const document = args.postings.columns[posting];
    const weight = args.weights[document] * args.postings.counts[posting];
    for (let i = offsets[document], end = offsets[document + 1]; i < end; i++) row[terms[i]] += weight * counts[i];
    row[term] -= weight;
  }
  let squaredNorm: f64 = 0;
  for (let v = 0, end = args.termCount; v < end; v++) {
    squaredNorm += row[v] * row[v];
    row[v] = 0;
  }
  args.squaredNorms[task] = squaredNorm;
}

@unmanaged
export class RecoveryArguments {
  topicCount!: i32;
  /** topics × topics: the inner products of the anchors' rows. */
  gram!: Span<f64>;
  /** terms × topics. Input: each term's inner products with the anchors. Overwritten with the gradient. */
  targets!: Span<f64>;
  /** Output, terms × topics: p(topic | term). */
  weights!: Span<f32>;
}

const MAX_STEPS_PER_TOPIC = 20;
const MIN_STEP_SIZE: f64 = 1e-4;

/** Least squares on the simplex. Each step moves weight between the two topics whose gradients differ most. */
export function recoverTermTopics(args: RecoveryArguments, term: i32, _thread: i32): void {
  const topicCount = args.topicCount;
  const gram = args.gram;
  const gradient = args.targets.subarray(term * topicCount);
  const weights = args.weights.subarray(term * topicCount);
  let nearestAnchor = 0;
  for (let k = 1; k < topicCount; k++) {
    if (
      gram[k * topicCount + k] - 2 * gradient[k] <
      gram[nearestAnchor * topicCount + nearestAnchor] - 2 * gradient[nearestAnchor]
    )
      nearestAnchor = k;
  }
  weights[nearestAnchor] = 1;
  for (let k = 0; k < topicCount; k++) gradient[k] = gram[nearestAnchor * topicCount + k] - gradient[k];

  for (let step = 0; step < MAX_STEPS_PER_TOPIC * topicCount; step++) {
    let targetTopic = 0;
    let sourceTopic = -1;
    for (let k = 0; k < topicCount; k++) {
      if (gradient[k] < gradient[targetTopic]) targetTopic = k;
      if (weights[k] > 0 && (sourceTopic < 0 || gradient[k] > gradient[sourceTopic])) sourceTopic = k;
    }
    const targetRow = gram.subarray(targetTopic * topicCount);
    const sourceRow = gram.subarray(sourceTopic * topicCount);
    const optimalStep =
      (gradient[sourceTopic] - gradient[targetTopic]) /
      (targetRow[targetTopic] + sourceRow[sourceTopic] - 2 * targetRow[sourceTopic]);
    if (!(optimalStep > MIN_STEP_SIZE)) return;
    const stepSize = min(<f32>optimalStep, weights[sourceTopic]);
    weights[targetTopic] += stepSize;
    weights[sourceTopic] -= stepSize;
    for (let k = 0; k < topicCount; k++) gradient[k] += stepSize * (targetRow[k] - sourceRow[k]);
  }
}
