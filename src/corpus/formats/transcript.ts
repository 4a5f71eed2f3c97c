/** Transcripts: subtitle files, and texts whose lines start with a speaker label. */
import { maskMatches } from './mask';
import type { Row, Table } from './types';

const TIMESTAMP = String.raw`[[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?`;
const SPEAKER_LABEL = new RegExp(
  String.raw`^(?:${TIMESTAMP} *)?(?:<v(?:\.[\w.]+)? ([^>\n]{1,40})>|([^\s\d:：。、,!?#*>|"-][^:：。、!?\n]{0,39}?)(?:[ \xa0]*${TIMESTAMP})?[ \xa0]?(?::[ \xa0\t]|：))`,
  'gm',
);
const CUE_MARKUP =
  /^(?:WEBVTT.*|(?:NOTE|STYLE|REGION)\b.*(?:\r?\n.+)*)|^(?:.*\r?\n)?[\d:.,]+ +--> +[\d:.,]+.*|<\/?(?:[biu]|c[\w.]*|\d[\d:.]+)>|<\/v>|\{\\an\d\}|\p{Cc}\[[\d;]*m/gmu;
const MIN_TURN_COUNT = 4;
const MAX_SPEAKER_WORD_COUNT = 4;
/** A fast pre-filter that rejects most texts. */
const SPEAKER_LABEL_HINT = /:[ \xa0\t]|：|<v/g;

/** Whether lines start with a few recurring speaker names, as opposed to form field names, which occur once each. */
function hasSpeakers(text: string): boolean {
  const prefix = text.slice(0, 8000);
  if ((prefix.match(SPEAKER_LABEL_HINT)?.length ?? 0) < MIN_TURN_COUNT) return false;
  const names = Array.from(prefix.matchAll(SPEAKER_LABEL), ([, voice, name]) => voice ?? name).filter(
    (name) => name.split(' ').length <= MAX_SPEAKER_WORD_COUNT,
  );
  const speakerCount = new Set(names).size;
  const lineCount = prefix.match(/^.*\S/gm)?.length ?? 0;
  return (
    names.length >= MIN_TURN_COUNT &&
    speakerCount >= 2 &&
    names.length >= 2 * speakerCount &&
    4 * names.length >= lineCount
  );
}

export function maskSpeakers(text: string): string {
  return hasSpeakers(text) ? maskMatches(text, SPEAKER_LABEL) : text;
}

export function maskCues(text: string): string {
  return maskSpeakers(maskMatches(text, CUE_MARKUP));
}

/** Masks cue markup only if `text` has a cue timing line. */
function maskCuesIfPresent(text: string): string {
  return text.includes('-->') ? maskMatches(text, CUE_MARKUP) : text;
}

export function isTranscript(text: string): boolean {
  return hasSpeakers(maskCuesIfPresent(text));
}

/** Returns one row per speaker turn, which may span several lines or cues; `undefined` if `source` is no transcript. */
export function readTranscriptTurns(source: string): Table | undefined {
  if (!isTranscript(source)) return undefined;
  const rows: Row<string>[] = [];
  const lines = maskCuesIfPresent(source).split(/\r\n?|\n/);
  lines.forEach((line, index) => {
    const [label = '', voice, name] = [...line.matchAll(SPEAKER_LABEL)].at(0) ?? [];
    const speaker = (voice ?? name ?? '').trim();
    const hasLabel = speaker !== '' && speaker.split(' ').length <= MAX_SPEAKER_WORD_COUNT;
    const utterance = line.slice(hasLabel ? label.length : 0).trim();
    if (utterance === '' && !hasLabel) return;
    if (rows.length === 0 || (hasLabel && speaker !== rows[rows.length - 1].cells[0]))
      rows.push({ cells: [hasLabel ? speaker : '', utterance], line: index + 1 });
    else rows[rows.length - 1].cells[1] += `\n${utterance}`;
  });
  return { columns: ['speaker', 'text'], rows };
}
