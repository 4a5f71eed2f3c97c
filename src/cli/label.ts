import { InvalidArgumentError, type Command } from 'commander';
import type { Unplaced } from '../analyses/review/schema';
import { formatTopicsTable } from '../analyses/topics/command';
import { formatDocumentDescription } from '../common/captions';
import { LIMITS } from '../common/limits';
import { MAX_SUBTOPIC_COUNT } from '../common/topics';
import type { Correcting, Placing } from '../library/study';
import type { Relabelling } from '../study/annotations/changes';
import { openStudy } from './arguments';
import { createCountParser } from './schema-flags';
import { printLine, printTable, runWithProgress } from './terminal';

const parseTopicNumber = (text: string): number => createCountParser(LIMITS.topicCount)(text.trim());

function parseRename(text: string): Relabelling {
  const [, topic, subtopic, name] = /^(\d+)(?:\.(\d+))?=(.*)$/s.exec(text) ?? [];
  if (topic === undefined)
    throw new InvalidArgumentError('Expected a topic number, "=" and a name, such as 3=Parking.');
  return {
    kind: 'rename',
    topic: parseTopicNumber(topic),
    part: subtopic ? parseTopicNumber(subtopic) : undefined,
    name,
  };
}

function parseCorrection(text: string): Correcting {
  const [, id, topic] = /^(.+)=([^=]*)$/s.exec(text) ?? [];
  if (id === undefined) throw new InvalidArgumentError('Expected a document id, "=" and a topic number or "none".');
  if (topic === '') return { kind: 'correct', id, topic: undefined };
  return { kind: 'correct', id, topic: topic === 'none' ? topic : parseTopicNumber(topic) };
}

function parsePlacement(text: string): Placing {
  const [, key, id] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Expected the key of a correction, "=" and a document id.');
  return { kind: 'place', key, id };
}

async function printUnplaced(corrections: Unplaced[]): Promise<void> {
  if (corrections.length === 0) return;
  printLine('');
  await printTable([
    ['Unplaced', 'Topic', 'Document'],
    ...corrections.flatMap((correction) => [
      [
        correction.key,
        String(correction.topic ?? `${correction.topicName} (not in this fit)`),
        formatDocumentDescription(correction),
      ],
      ...correction.candidates.map((candidate) => ['', '', `  similar: ${formatDocumentDescription(candidate)}`]),
    ]),
  ]);
}

function parseSubtopicRequest(text: string): [topic: number, count?: number] {
  const [topicText, countText, extraText] = text.split('=');
  if (extraText !== undefined)
    throw new InvalidArgumentError('Expected a topic number, optionally with "=" and a count, such as 3 or 3=4.');
  const topic = parseTopicNumber(topicText);
  if (countText === undefined) return [topic];
  return [topic, countText === '0' ? 0 : createCountParser(MAX_SUBTOPIC_COUNT)(countText)];
}

export function addLabelCommand(program: Command): void {
  const changes: (Relabelling | Correcting | Placing)[] = [];
  const subtopicRequests: ReturnType<typeof parseSubtopicRequest>[] = [];
  const collectChange =
    (parse: (text: string) => Relabelling | Correcting | Placing) =>
    (text: string): void =>
      void changes.push(parse(text));
  program
    .command('label')
    .description('rename, group or hide a saved model’s topics, in the order given')
    .argument('<model>')
    .option(
      '--rename <n=name>',
      'name a topic, or a subtopic as 3.1; an empty name restores the automatic one',
      collectChange(parseRename),
    )
    .option(
      '--group <n,n,…>',
      'treat these topics as one',
      collectChange((text) => ({ kind: 'group', topics: text.split(',').map(parseTopicNumber) })),
    )
    .option(
      '--ungroup <n>',
      'dissolve the group that contains this topic',
      collectChange((text) => ({ kind: 'ungroup', topic: parseTopicNumber(text) })),
    )
    .option(
      '--hide <n>',
      'hide a topic',
      collectChange((text) => ({ kind: 'hide', topic: parseTopicNumber(text), hidden: true })),
    )
    .option(
      '--show <n>',
      'show a hidden topic again',
      collectChange((text) => ({ kind: 'hide', topic: parseTopicNumber(text), hidden: false })),
    )
    .option(
      '--correct <id=n>',
      'assign a document to a topic, or to "none"; an empty value removes the correction',
      collectChange(parseCorrection),
    )
    .option('--place <key=id>', 'apply an unplaced correction to this document', collectChange(parsePlacement))
    .option(
      '--discard <key>',
      'delete an unplaced correction',
      collectChange((key) => ({ kind: 'discard', key })),
    )
    .option(
      '--open <n[=count]>',
      'fit subtopics of a topic, before any other change; a count of 0 removes them',
      (text) => void subtopicRequests.push(parseSubtopicRequest(text)),
    )
    .option('--config <file>', 'a settings file whose variables, rows and codes are saved in the model')
    .action(async (path: string, flags: { config?: string }) => {
      const study = await openStudy(path, flags);
      for (const [topic, count] of subtopicRequests)
        await runWithProgress({}, (run) => study.subtopics(topic, { count }, run));
      await study.label(...changes);
      if (changes.length + subtopicRequests.length > 0 || flags.config)
        await runWithProgress({}, (run) => study.save(path, run));
      await printTable(formatTopicsTable(await study.topicWords()));
      await printUnplaced(await study.unplaced());
    });
}
