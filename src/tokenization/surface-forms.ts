export const TokenRole = {
  /** A function word, number or fragment. */
  stop: 0,
  /** Not a term itself, but allowed inside a phrase: the 可能 of 再生可能エネルギー. */
  phrasePart: 1,
  term: 2,
  /** A term in `keepWords`, which is exempt from pruning. */
  protectedTerm: 3,
} as const;

/** One written form of a word. Forms with the same `key` are one term, displayed with one of their labels. */
export interface SurfaceForm {
  key: string;
  label: string;
  role: number;
}

/** Assigns consecutive ids to distinct surface forms. The per-form arrays are indexed by that id. */
export class SurfaceFormTable {
  readonly list: SurfaceForm[] = [];
  /** A copy of each form's role, for fast access in per-token loops. */
  readonly roles: number[] = [];
  /** Per form, the string that word rules are matched against. */
  readonly spellings: string[] = [];
  /** Per form, whether its script is space-delimited. */
  readonly isSpaced: boolean[] = [];
  /** Per form, whether it is a Japanese verb or adjective. These are labelled by lemma and excluded from compounds. */
  readonly isPredicate: boolean[] = [];
  /** The distinct labels and keys. */
  readonly strings: string[] = [];
  /** Per form, the indices of its label and key in `strings`, so that later stages need no string lookups. */
  readonly labelIds: number[] = [];
  readonly keyIds: number[] = [];
  private readonly stringIds = new Map<string, number>();
  /** Linked lists of the forms that share a label: the head per string id, and the link per form. −1 ends a list. */
  private readonly lastFormByLabel: number[] = [];
  private readonly previousFormWithLabel: number[] = [];

  internString(string: string): number {
    const existingId = this.stringIds.get(string);
    if (existingId !== undefined) return existingId;
    this.stringIds.set(string, this.strings.length);
    this.lastFormByLabel.push(-1);
    return this.strings.push(string) - 1;
  }

  /** Returns the id of the form with this label, key, role and `spelling`, adding it if it is new. */
  add(form: SurfaceForm, spelling = '', isSpaced = false, isPredicate = false): number {
    const labelId = this.internString(form.label);
    const lastFormId = this.lastFormByLabel[labelId];
    for (let id = lastFormId; id >= 0; id = this.previousFormWithLabel[id]) {
      const { key, role } = this.list[id];
      if (key === form.key && role === form.role && this.spellings[id] === spelling) return id;
    }
    this.lastFormByLabel[labelId] = this.list.length;
    this.labelIds.push(labelId);
    this.keyIds.push(form.key === form.label ? labelId : this.internString(form.key));
    this.previousFormWithLabel.push(lastFormId);
    this.roles.push(form.role);
    this.spellings.push(spelling);
    this.isSpaced.push(isSpaced);
    this.isPredicate.push(isPredicate);
    return this.list.push(form) - 1;
  }
}
