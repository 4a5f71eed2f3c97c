/** Entry point of the worker threads that scan files. */
import { serveJobs } from '../../parallel/job-pool';
import { createScanner } from './scanner';

serveJobs(createScanner);
