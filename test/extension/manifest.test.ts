import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { COMMAND_IDS } from '../../src/extension/commands/ids';
import { getTopicColourName, PALETTE } from '../../src/rendering/palette';
import { extractSourceMessages } from '../helpers/source-messages';
import { readJson } from '../helpers/workspace';

const manifest = readJson('package.json');
const manifestJson = JSON.stringify(manifest);

test('the manifest lists every registered command, except those that only the sidebar calls', () => {
  const manifestCommands = manifest.contributes.commands.map(({ command }) => command);
  expect(manifestCommands).toEqual(
    COMMAND_IDS.filter((id) => !['openDocument', 'showMore', 'adopt', 'actOnFile'].includes(id)).map(
      (id) => `topicLens.${id}`,
    ),
  );
  for (const { command } of Object.values(manifest.contributes.menus).flat())
    expect(manifestCommands).toContain(command);
});

test('the manifest’s colours match the palette, and its image files exist', () => {
  expect(manifest.contributes.colors.map(({ id, defaults }) => [id, defaults.light, defaults.dark])).toEqual(
    PALETTE.map((pair, topic) => [`topicLens.${getTopicColourName(topic)}`, ...pair]),
  );
  expect(manifestJson.match(/media\/[\w/.]+/g).filter((path) => !existsSync(path))).toEqual([]);
});

test('every string of the manifest is in English and Japanese', () => {
  const keys = [...new Set(Array.from(manifestJson.matchAll(/"%([\w.]+)%"/g), ([, key]) => key))].sort();
  for (const name of ['package.nls.json', 'package.nls.ja.json'])
    expect(Object.keys(readJson(name)).sort()).toEqual(keys);
});

test('every message has a Japanese translation with the same placeholders, and no translation is unused', () => {
  const translations = readJson('l10n/bundle.l10n.ja.json');
  const listPlaceholders = (message) => [...new Set(message.match(/\{\d\}/g))].sort();
  expect(Object.keys(translations).sort()).toEqual(extractSourceMessages().sort());
  for (const [message, translation] of Object.entries(translations))
    expect(listPlaceholders(translation), message).toEqual(listPlaceholders(message));
});
