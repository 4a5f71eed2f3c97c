import type { Reporter, TestModule } from 'vitest/node';

/** Lists, after the summary of a run, each test that called `context.skip(reason)`. */
export class SkipReporter implements Reporter {
  onTestRunEnd(testModules: readonly TestModule[]) {
    const lines = testModules.flatMap((testModule) =>
      [...testModule.children.allTests('skipped')].flatMap((testCase) => {
        const { note } = testCase.result();
        return note ? [`  ${testModule.relativeModuleId} > ${testCase.fullName}: ${note}`] : [];
      }),
    );
    if (lines.length > 0) console.log(`Skipped tests:\n${lines.join('\n')}\n`);
  }
}
