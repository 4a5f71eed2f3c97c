import { join } from 'node:path';

/** Returns the path of a regression fixture for the corpus readers. */
export const getInputPath = (...path) => join('test/fixtures/inputs', ...path);
