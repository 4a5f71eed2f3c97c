/** The exported kernels. Each takes an argument struct, a task index and a thread index. */
export { computeSquaredRowNorm, recoverTermTopics } from './anchors';
export { sampleBlock } from './gibbs';
export { sampleSparseBlock } from './sparse-gibbs';
export { removeZeroEntries, convertRowsToLists, convertListsToRows } from './count-lists';
export { accumulateCounts, replacePriors, buildCountHistograms } from './count-rows';
export { computeExpectedTermCounts, inferDocuments, sumResidualProducts } from './e-step';
export { measureResiduals } from './residuals';
export { foldInDocuments } from './fold-in';
export { multiplyDense, multiplySparse, computePartialGram } from './matrix-products';
export { accumulateProfiles, assignDocuments, reassignDocuments } from './information-bottleneck';
export { searchLattice } from './lattice';
export { encodeTexts } from './transformer';
