/** `ID.labels.json`: the annotations of a model in the editor's storage. */
import { areAllBelow } from '../common/collections';
import { readJson } from '../io/read-json';
import { saveFile } from '../io/save-file';
import type { Annotations } from './annotation-types';
import { annotationsCodec } from './mapping/annotations';
import { readRecordFile, type InvalidFileListener } from './record-file';
import { annotationsRecordSchema, type AnnotationsRecord } from './records/annotations';

/** @param topicCount the number of topics that the annotations must describe, if the model is known */
export function readAnnotationsFile(
  path: string,
  onInvalidFile: InvalidFileListener,
  topicCount?: number,
): Promise<Annotations | undefined> {
  const decodeAnnotations = (json: unknown): Annotations | undefined => {
    if (!annotationsRecordSchema.safeParse(json).success) return undefined;
    const annotations = annotationsCodec.decode(json as AnnotationsRecord);
    return areAnnotationsConsistent(annotations, topicCount ?? annotations.topics.length) ? annotations : undefined;
  };
  return readRecordFile(path, decodeAnnotations, onInvalidFile);
}

/** Identifies the opened `.topics` file that unsaved annotations belong to. */
export interface AnnotationsOrigin {
  /** The file's id when it was last read or saved. */
  file: string;
  /** The fingerprint of its fit. */
  fit: string;
}

export async function readAnnotationsOrigin(path: string): Promise<AnnotationsOrigin | undefined> {
  return (await readJson<{ origin?: AnnotationsOrigin } | null>(path))?.origin;
}

export function writeAnnotationsFile(
  path: string,
  annotations: Annotations,
  { origin, signal }: { origin?: AnnotationsOrigin; signal?: AbortSignal } = {},
): Promise<void> {
  return saveFile(path, JSON.stringify({ ...annotationsCodec.encode(annotations), origin }), signal);
}

/** Whether all topic indices are below `topicCount`, and no topic is in two groups. */
export function areAnnotationsConsistent(
  { topics, groups, corrections = [] }: Annotations,
  topicCount: number,
): boolean {
  const members = groups.flatMap((group) => group.members);
  return (
    topics.length === topicCount &&
    corrections.every(({ topic = 0 }) => topic < topicCount) &&
    areAllBelow(members, topicCount) &&
    new Set(members).size === members.length
  );
}
