import type { NormalizedLine } from './normalized-line';

function doubleCapacity(values: Uint32Array): Uint32Array<ArrayBuffer> {
  const larger = new Uint32Array(2 * values.length);
  larger.set(values);
  return larger;
}

/** A growable token sequence: per token, its form id and its UTF-16 range in the original text. */
export class TokenBuffer {
  length = 0;
  formIds = new Uint32Array(1024);
  starts = new Uint32Array(1024);
  ends = new Uint32Array(1024);

  /** Appends the token at `line.units[from..to)`. */
  add(formId: number, line: NormalizedLine, from: number, to: number): void {
    if (this.length === this.formIds.length) {
      this.formIds = doubleCapacity(this.formIds);
      this.starts = doubleCapacity(this.starts);
      this.ends = doubleCapacity(this.ends);
    }
    this.set(this.length++, formId, line.starts[from], line.ends[to - 1]);
  }

  set(index: number, formId: number, start: number, end: number): void {
    this.formIds[index] = formId;
    this.starts[index] = start;
    this.ends[index] = end;
  }
}
