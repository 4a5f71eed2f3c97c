import type { WordRules } from '../config/options-schema';
import { modernizeKanji, normalizeLoanword } from './japanese/spellings';
import type { SpacedLanguage } from './language';
import { createSurfaceForm, isHyphenPrefix } from './spaced-tokenizer';
import { TokenRole, type SurfaceForm, type SurfaceFormTable } from './surface-forms';
import type { TokenBuffer } from './token-buffer';

const UNSPACED_CHARACTERS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー〆`;
const WORD_OR_UNSPACED_RUN = new RegExp(
  String.raw`([${UNSPACED_CHARACTERS}]+)|(?:(?![${UNSPACED_CHARACTERS}])[\p{L}\p{M}\p{Nd}]|'(?=\p{L}))+`,
  'gu',
);
/** The text that may separate the words of a phrase: spaces, a hyphen or middle dot, and one line break. */
const PHRASE_GAP = /^[^\S\r\n]*[-‐・･&/]?[^\S\r\n]*(?:\r\n?|\n)?[^\S\r\n]*$/;

/** Concatenates the spellings of the words of `entry`, so that matching is independent of dictionary segmentation. */
function computeRuleSignature(entry: string, language: SpacedLanguage, settings: WordRules): string {
  let signature = '';
  let isPreviousSpaced = false;
  const normalized = (settings.mergeSpellings === false ? entry : modernizeKanji(entry))
    .normalize('NFKC')
    .replaceAll('’', "'")
    .replace(/([\p{sc=Latin}\p{sc=Cyrillic}\d']+)-(?=\p{L})/gu, (match, word: string) =>
      isHyphenPrefix(word, language) ? word : match,
    );
  for (const [word, unspacedRun] of normalized.matchAll(WORD_OR_UNSPACED_RUN)) {
    signature += unspacedRun ?? (isPreviousSpaced ? ' ' : '') + createSurfaceForm(word, language, settings).key;
    isPreviousSpaced = !unspacedRun;
  }
  return signature;
}

/** Whether any text could match `entry`: it has at least one word, and only `PHRASE_GAP` between its words. */
export function isMatchableRule(entry: string): boolean {
  const text = entry.normalize('NFKC').replaceAll('’', "'");
  const words = [...text.matchAll(WORD_OR_UNSPACED_RUN)];
  const gaps = words.slice(1).map(({ index }, i) => text.slice(words[i].index + words[i][0].length, index));
  return words.length > 0 && gaps.every((gap) => PHRASE_GAP.test(gap));
}

export function findUnmatchableRules({
  phrases = [],
  synonyms = {},
  keepWords = [],
  stopWords = [],
}: WordRules): string[] {
  return [phrases, Object.values(synonyms).flat(), keepWords, stopWords]
    .flat()
    .filter((entry) => !isMatchableRule(entry));
}

/** Applies `phrases`, `synonyms`, `stopWords` and `keepWords` to a token sequence, preferring the longest match. */
export class RuleMatcher {
  /** Per signature, the id of the form that replaces the matched tokens. */
  private readonly replacements = new Map<string, number>();
  /** Every prefix of every signature. */
  private readonly prefixes = new Set<string>();
  /** Per form, whether any rule can start with it. */
  private readonly canStartRule: boolean[] = [];

  constructor(
    private readonly forms: SurfaceFormTable,
    settings: WordRules,
    language: SpacedLanguage,
  ) {
    const { phrases = [], synonyms = {}, keepWords = [], stopWords = [], mergeSpellings = true } = settings;
    const rules = new Map<string, SurfaceForm>();
    const getOrCreateRule = (entry: string): SurfaceForm => {
      const key = computeRuleSignature(entry, language, settings);
      const rule = rules.get(key) ?? {
        key,
        label: entry.normalize('NFKC').trim().replace(/\s+/g, ' '),
        role: TokenRole.term,
      };
      rules.set(key, rule);
      return rule;
    };
    phrases.forEach(getOrCreateRule);
    Object.keys(synonyms).forEach(getOrCreateRule);
    // Variants share one rule object with their term, so a `keepWords` or `stopWords` entry applies to all of them.
    for (const [term, variants] of Object.entries(synonyms)) {
      const rule = getOrCreateRule(term);
      for (const variant of variants) {
        const variantRule = getOrCreateRule(variant);
        for (const [signature, existingRule] of rules) if (existingRule === variantRule) rules.set(signature, rule);
      }
    }
    for (const word of keepWords) getOrCreateRule(word).role = TokenRole.protectedTerm;
    for (const word of stopWords) getOrCreateRule(word).role = TokenRole.stop;

    rules.delete('');
    for (const [signature, rule] of rules) {
      const form = forms.add(rule, rule.key, /[a-z]$/i.test(rule.key));
      this.replacements.set(signature, form);
      if (mergeSpellings && !rules.has(normalizeLoanword(signature)))
        this.replacements.set(normalizeLoanword(signature), form);
      for (let end = 1; end <= signature.length; end++) this.prefixes.add(signature.slice(0, end));
    }
  }

  /** Rewrites `tokens` in place. */
  applyRules(text: string, tokens: TokenBuffer): void {
    if (this.replacements.size === 0) return;
    const { list, spellings } = this.forms;
    while (this.canStartRule.length < list.length) {
      const form = this.canStartRule.length;
      this.canStartRule.push(this.prefixes.has(spellings[form]) || this.replacements.has(list[form].key));
    }
    let outputLength = 0;
    for (let first = 0; first < tokens.length;) {
      const [form, last] = this.canStartRule[tokens.formIds[first]]
        ? this.findLongestMatch(text, tokens, first)
        : [tokens.formIds[first], first];
      tokens.set(outputLength++, form, tokens.starts[first], tokens.ends[last]);
      first = last + 1;
    }
    tokens.length = outputLength;
  }

  /** Returns the form id of the longest match that starts at token `first`, and the index of its last token. */
  private findLongestMatch(
    text: string,
    { formIds, starts, ends, length }: TokenBuffer,
    first: number,
  ): [number, number] {
    const { list, spellings, isSpaced } = this.forms;
    let signature = spellings[formIds[first]];
    let match: [number, number] = [
      this.replacements.get(list[formIds[first]].key) ?? this.replacements.get(signature) ?? formIds[first],
      first,
    ];
    for (let next = first + 1; next < length && PHRASE_GAP.test(text.slice(ends[next - 1], starts[next])); next++) {
      signature += (isSpaced[formIds[next - 1]] && isSpaced[formIds[next]] ? ' ' : '') + spellings[formIds[next]];
      if (!this.prefixes.has(signature)) break;
      const replacement = this.replacements.get(signature);
      if (replacement !== undefined) match = [replacement, next];
    }
    return match;
  }
}
