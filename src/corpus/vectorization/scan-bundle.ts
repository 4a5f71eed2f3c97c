/** The storage layout of scans: a few concatenated arrays, and only the surface forms that the scans use. */
import { compareCodeUnits, range, sum } from '../../common/collections';
import { deserializeBinary, serializeBinary } from '../../common/serialization';
import type { SurfaceForm, SurfaceFormTable } from '../../tokenization/surface-forms';
import type { CorpusScans, FileScan } from './scanner';
import { remapFormIds } from './token-stream';

export interface ScanBundle {
  /** The concatenated tokens and segments of all streams. */
  tokens: Uint32Array;
  segments: Float64Array;
  /** Serialized `BundleDetails`. Deserializing is slow enough to be worth deferring. */
  details: Uint8Array;
}

interface BundleDetails {
  /** The forms in columnar layout. A key that equals its label is stored as `''`. */
  labels: string[];
  keys: string[];
  roles: Uint8Array;
  /** Each stream is stored as its lengths in `tokens` and in `segments`. */
  scans: (Omit<FileScan, 'streams'> & { streams: [number, number][] })[];
}

/** Returns the used forms and the new id of each old form. They are sorted by key, so a later sort takes one pass. */
function compactForms({ forms: { list }, scans }: CorpusScans): [SurfaceForm[], Int32Array] {
  const isUsed = new Uint8Array(list.length);
  for (const { tokens } of scans.flatMap(({ streams }) => streams))
    for (let i = 0; i < tokens.length; i++) isUsed[tokens[i] >>> 1] = 1;
  const order = range(list.length).filter((form) => isUsed[form] === 1);
  const newFormIds = new Int32Array(list.length);
  order.sort((a, b) => compareCodeUnits(list[a].key, list[b].key)).forEach((form, newId) => (newFormIds[form] = newId));
  return [order.map((form) => list[form]), newFormIds];
}

export function bundleScans(corpusScans: CorpusScans): ScanBundle {
  const [forms, newFormIds] = compactForms(corpusScans);
  const streams = corpusScans.scans.flatMap((scan) => scan.streams);
  const tokens = new Uint32Array(sum(streams.map((stream) => stream.tokens.length)));
  const segments = new Float64Array(sum(streams.map((stream) => stream.segments.length)));
  let tokenOffset = 0;
  let segmentOffset = 0;
  for (const stream of streams) {
    tokens.set(stream.tokens, tokenOffset);
    segments.set(stream.segments, segmentOffset);
    tokenOffset += stream.tokens.length;
    segmentOffset += stream.segments.length;
  }
  remapFormIds(tokens, newFormIds);
  const details: BundleDetails = {
    labels: forms.map(({ label }) => label),
    keys: forms.map(({ key, label }) => (key === label ? '' : key)),
    roles: Uint8Array.from(forms, ({ role }) => role),
    scans: corpusScans.scans.map((scan) => ({
      ...scan,
      streams: scan.streams.map((stream) => [stream.tokens.length, stream.segments.length]),
    })),
  };
  return { tokens, segments, details: new Uint8Array(Buffer.concat(serializeBinary(details))) };
}

/** Adds the bundle's forms to `forms`, and returns its scans. Remaps `tokens` in place, so call it once per bundle. */
export function unbundleScans({ tokens, segments, details }: ScanBundle, forms: SurfaceFormTable): FileScan[] {
  const { labels, keys, roles, scans } = deserializeBinary(
    Buffer.from(details.buffer, details.byteOffset, details.length),
  ) as BundleDetails;
  remapFormIds(
    tokens,
    labels.map((label, i) => forms.add({ key: keys[i] || label, label, role: roles[i] })),
  );
  let tokenOffset = 0;
  let segmentOffset = 0;
  return scans.map((scan) => ({
    ...scan,
    streams: scan.streams.map(([tokenLength, segmentLength]) => {
      const stream = {
        tokens: tokens.subarray(tokenOffset, tokenOffset + tokenLength),
        segments: segments.subarray(segmentOffset, segmentOffset + segmentLength),
      };
      tokenOffset += tokenLength;
      segmentOffset += segmentLength;
      return stream;
    }),
  }));
}
