import { createLazyGetter, memoize } from '../common/collections';
import type { WordRules } from '../config/options-schema';
import { JapaneseTokenizer, resolveJapaneseRules } from './japanese/tokenizer';
import { DEFAULT_LANGUAGES, detectLanguages, toLanguages, type Languages, type SpacedLanguage } from './language';
import { maskNameLists } from './name-list-masking';
import { CharacterKind, NormalizedLine } from './normalized-line';
import { RuleMatcher } from './rule-matcher';
import { findSegmentEnd } from './segmentation';
import { SpacedTokenizer } from './spaced-tokenizer';
import { SurfaceFormTable, TokenRole, type SurfaceForm } from './surface-forms';
import { TokenBuffer } from './token-buffer';
import { UnspacedTokenizer } from './unspaced-tokenizer';

export interface TermToken extends SurfaceForm {
  start: number;
  end: number;
}

/** The tokenization pipeline. Fitting, inference and highlighting all use it, so their tokens always agree. */
export class TextAnalyzer {
  readonly forms = new SurfaceFormTable();
  private readonly tokens = new TokenBuffer();
  private readonly line = new NormalizedLine();
  private readonly spacedTokenizers = new Map<SpacedLanguage, [SpacedTokenizer, RuleMatcher]>();
  private readonly japaneseTokenizerGetters = [false, true].map((isShortText) =>
    createLazyGetter(() => new JapaneseTokenizer(this.forms, resolveJapaneseRules(this.rules, isShortText))),
  );
  private readonly getUnspacedTokenizer = createLazyGetter(() => new UnspacedTokenizer(this.forms));

  constructor(private readonly rules: WordRules) {}

  /**
   * Returns the configured or detected languages of `text`. `defaultLanguages` applies if detection is inconclusive.
   */
  resolveLanguages(text: string, defaultLanguages: Languages = DEFAULT_LANGUAGES, sampleLength?: number): Languages {
    return this.rules.language
      ? toLanguages(this.rules.language)
      : detectLanguages(text, defaultLanguages, sampleLength);
  }

  /**
   * Returns all tokens of `source`, including stop words. The next call overwrites the result.
   *
   * @param isShortText whether the corpus consists of short texts, which selects the defaults of the Japanese rules
   */
  tokenize(source: string, languages: Languages, isShortText = false): TokenBuffer {
    const { line, tokens, forms, rules } = this;
    const text = rules.keepLists ? source : maskNameLists(source);
    const [spacedTokenizer, matcher] = memoize(
      this.spacedTokenizers,
      languages.spaced,
      (): [SpacedTokenizer, RuleMatcher] => [
        new SpacedTokenizer(forms, languages.spaced, rules),
        new RuleMatcher(forms, rules, languages.spaced),
      ],
    );
    const tokenizeSpaced = (from: number, to: number): void => spacedTokenizer.tokenize(line, from, to, tokens);
    tokens.length = 0;
    for (let from = 0; from < text.length;) {
      const to = findSegmentEnd(text, from);
      line.load(text, from, to);
      if (line.highestKind <= CharacterKind.letter) tokenizeSpaced(0, line.length);
      else if (line.highestKind >= CharacterKind.kana && languages.han === 'ja')
        this.japaneseTokenizerGetters[Number(isShortText)]().tokenize(line, tokens, tokenizeSpaced);
      else this.getUnspacedTokenizer().tokenize(line, tokens, tokenizeSpaced);
      from = Math.max(to, from + 1);
    }
    matcher.applyRules(text, tokens);
    return tokens;
  }

  /** Whether a token of the last `tokenize` call directly follows the previous one, so they could form a compound. */
  isAdjacentToPrevious(text: string, tokenIndex: number): boolean {
    // This runs once per token, so it avoids array destructuring and other allocations.
    const { formIds, starts, ends } = this.tokens;
    const { roles, isSpaced, isPredicate } = this.forms;
    if (tokenIndex === 0) return false;
    const previousForm = formIds[tokenIndex - 1];
    const currentForm = formIds[tokenIndex];
    const gap = starts[tokenIndex] - ends[tokenIndex - 1];
    if (gap > 1 || roles[previousForm] === TokenRole.stop) return false;
    if (gap === 0) return !isPredicate[previousForm] && !isPredicate[currentForm];
    return (
      isSpaced[previousForm] &&
      isSpaced[currentForm] &&
      (text[ends[tokenIndex - 1]] === ' ' || text[ends[tokenIndex - 1]] === '-')
    );
  }

  /** Returns the tokens of `text` that are terms, with their offsets. */
  extractTerms(text: string, defaultLanguages?: Languages): TermToken[] {
    const { length, formIds, starts, ends } = this.tokenize(text, this.resolveLanguages(text, defaultLanguages));
    const terms: TermToken[] = [];
    for (let i = 0; i < length; i++) {
      const { key, label, role } = this.forms.list[formIds[i]];
      if (role >= TokenRole.term) terms.push({ key, label, role, start: starts[i], end: ends[i] });
    }
    return terms;
  }
}
