/** fast-check parameters. The environment variables `FUZZ_SEED` and `FUZZ_RUNS` override the seed and run count. */
export const FUZZ_PARAMETERS = {
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? 300),
};
