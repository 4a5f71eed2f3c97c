#!/usr/bin/env node
/** The entry point of `topic-lens`. Compiling the bundle is a third of start-up, so its bytecode is cached first. */
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { getCacheDirectory } from '../io/cache-directory';

enableCompileCache(join(getCacheDirectory(), 'bytecode'));
await import('./program');
