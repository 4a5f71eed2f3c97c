/** Times each library method in this process, on a directory of articles and on a survey. */
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { getSharedPath } from '../helpers/shared-data';
import { formatSeconds, getScratchPath, reportResult } from './measure';

const WORKLOADS = [
  ['bbc', getSharedPath('corpora/bbc'), {}, 'folder', 'The minister promised to cut taxes before the election.'],
  ['fukui-survey', getSharedPath('corpora/fukui-survey'), { text: '満足度の理由' }, '性別', '恐竜博物館が楽しかった'],
];

export async function benchmarkLibrary() {
  const { compare, fit, inspect, open } = await import(pathToFileURL(resolve('dist/index.js')).href);
  const [runOptions, getOutputPath] = [{ threads: 2 }, (name) => getScratchPath('library', name)];
  for (const [name, source, options, covariate, text] of WORKLOADS) {
    rmSync(getScratchPath('library'), { recursive: true, force: true });
    const timings = [];
    const timeCall = async (methodName, callMethod) => {
      const startTime = performance.now();
      const result = await callMethod();
      timings.push(`${methodName} ${formatSeconds((performance.now() - startTime) / 1000)}`);
      return result;
    };
    await timeCall('fit', () => fit(source, options, { ...runOptions, out: getOutputPath('m.topics') }));
    const study = await timeCall('open', () => open(getOutputPath('m.topics'), { source }));
    const calls = {
      topics: () => study.topics(),
      documents: () => study.documents(),
      effects: () => study.effects({ formula: covariate }, runOptions),
      counts: () => study.counts({ by: covariate }),
      words: () => study.words({ by: covariate }),
      'infer 1,000': () => study.infer(Array(1000).fill(text), {}, runOptions),
      find: () => study.find(text, {}, runOptions),
      export: () => study.export(getOutputPath('tables'), {}, runOptions),
      report: () => study.report(getOutputPath('report.html'), {}, runOptions),
      figures: () => study.figures(getOutputPath('figures'), {}, runOptions),
      stability: () => study.stability({}, runOptions),
      inspect: () => inspect(source, options, runOptions),
      compare: () => compare(source, options, runOptions),
    };
    for (const [methodName, callMethod] of Object.entries(calls)) await timeCall(methodName, callMethod);
    reportResult(`The library on ${name}`, timings.join('; '));
  }
}
