/** vitest's `globalSetup`: one editor for each worker, which the test files on that worker use in turn. */
import { startEditorProcesses } from './editor-processes';

export default async function setUpEditors(project) {
  const { endpoints, stop } = await startEditorProcesses(project.config.maxWorkers, { isTuned: true });
  project.provide('editorEndpoints', endpoints);
  return stop;
}
