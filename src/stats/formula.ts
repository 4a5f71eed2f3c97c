/** R-style formulas: `party + s(date) + party:year`, `a * b`, `factor(year)`. They are parsed, never evaluated. */
import { t } from '@vscode/l10n';
import { LIMITS } from '../common/limits';
import { Refusal } from '../common/refusal';

export interface FormulaVariable {
  name: string;
  transform?: 's' | 'factor' | 'log';
  /** A spline's degrees of freedom. */
  degreesOfFreedom?: number;
}

/** A main effect, or an interaction of several variables. */
export type FormulaTerm = FormulaVariable[];

const TRANSFORMS = new Map<string, FormulaVariable['transform']>([
  ['s', 's'],
  ['bs', 's'],
  ['factor', 'factor'],
  ['as.factor', 'factor'],
  ['log', 'log'],
]);
const BARE_NAME_PATTERN = /^[\p{L}\p{N}\p{M}_.・]+$/u;
const TOKEN_PATTERN = /`[^`]*`|[\p{L}\p{N}\p{M}_.・]+|\S/gu;

/** Encloses `name` in backticks if a formula requires them. */
export function quoteFormulaName(name: string): string {
  return BARE_NAME_PATTERN.test(name) && name !== '1' ? name : `\`${name}\``;
}

export function formatVariableLabel({ name, transform }: FormulaVariable): string {
  return transform === 's' || transform === 'log' ? `${transform}(${name})` : name;
}

/** Like `formatVariableLabel`, but includes a spline's degrees of freedom if they were specified. */
export function formatFormulaVariable(variable: FormulaVariable): string {
  return variable.degreesOfFreedom
    ? `s(${variable.name}, ${variable.degreesOfFreedom})`
    : formatVariableLabel(variable);
}

/** Returns a key that identifies `term`, independent of the order of its variables. */
export function getFormulaTermKey(term: FormulaTerm): string {
  return JSON.stringify(term.map((variable) => JSON.stringify(variable)).sort());
}

function deduplicateByKey<T>(items: T[], getKey: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [getKey(item), item])).values()];
}

export function deduplicateTerms(terms: FormulaTerm[]): FormulaTerm[] {
  return deduplicateByKey(terms, getFormulaTermKey);
}

/** Throws a `Refusal` if `columnCount` exceeds `LIMITS.designColumnCount`. */
export function assertColumnCountWithinLimit(columnCount: number): void {
  if (columnCount <= LIMITS.designColumnCount) return;
  throw new Refusal(
    t(
      'The formula expands to more than {0} columns. Drop an interaction or a covariate with many levels.',
      LIMITS.designColumnCount,
    ),
  );
}

/** A recursive descent parser. In ascending order of precedence, the operators are `+`, `*` and `:`. */
class FormulaParser {
  private readonly tokens: string[];
  private tokenIndex = 0;

  constructor(private readonly formula: string) {
    // NFKC converts the full-width operators of a Japanese keyboard, such as ＋ and （ ）, to ASCII.
    this.tokens = Array.from(formula.matchAll(TOKEN_PATTERN), ([token]) =>
      token.length === 1 && !BARE_NAME_PATTERN.test(token) ? token.normalize('NFKC') : token,
    );
  }

  parse(): FormulaTerm[] {
    this.acceptToken('~');
    const terms = this.parseSum(0);
    if (this.tokenIndex < this.tokens.length) throw this.createSyntaxError();
    return terms.filter((term) => term.length > 0).sort((a, b) => a.length - b.length);
  }

  private acceptToken(token: string): boolean {
    const isMatch = this.tokens[this.tokenIndex] === token;
    if (isMatch) this.tokenIndex++;
    return isMatch;
  }

  private createSyntaxError(): Refusal {
    const help = t(
      'Join names with +, * or :, use s(x), factor(x) or log(x), and enclose a name in backticks if it has spaces or symbols.',
    );
    const token = this.tokens.at(this.tokenIndex);
    const formulaExcerpt = this.formula.slice(0, 200);
    return new Refusal(
      token
        ? t('The formula “{0}” has an unexpected “{1}”. {2}', formulaExcerpt, token, help)
        : t('The formula “{0}” is incomplete. {1}', formulaExcerpt, help),
    );
  }

  /** Removes duplicates, and enforces the column limit early: every term has at least one column. */
  private normalizeTerms(terms: FormulaTerm[]): FormulaTerm[] {
    const uniqueTerms = deduplicateTerms(terms);
    assertColumnCountWithinLimit(uniqueTerms.length);
    return uniqueTerms;
  }

  private crossTerms(left: FormulaTerm[], right: FormulaTerm[]): FormulaTerm[] {
    return left.reduce(
      (terms: FormulaTerm[], a) =>
        this.normalizeTerms([
          ...terms,
          ...right.map((b) => deduplicateByKey([...a, ...b], (variable) => JSON.stringify(variable))),
        ]),
      [],
    );
  }

  private parseSum(depth: number): FormulaTerm[] {
    if (depth > LIMITS.formulaDepth)
      throw new Refusal(
        t('The formula nests more than {0} pairs of parentheses. Remove some of them.', LIMITS.formulaDepth),
      );
    let terms = this.parseProduct(depth);
    while (this.acceptToken('+')) terms = this.normalizeTerms([...terms, ...this.parseProduct(depth)]);
    return terms;
  }

  private parseProduct(depth: number): FormulaTerm[] {
    let terms = this.parseInteraction(depth);
    while (this.acceptToken('*')) {
      const right = this.parseInteraction(depth);
      terms = this.normalizeTerms([...terms, ...right, ...this.crossTerms(terms, right)]);
    }
    return terms;
  }

  private parseInteraction(depth: number): FormulaTerm[] {
    let terms = this.parseAtom(depth);
    while (this.acceptToken(':')) terms = this.crossTerms(terms, this.parseAtom(depth));
    return terms;
  }

  private parseAtom(depth: number): FormulaTerm[] {
    if (this.acceptToken('1')) return [[]];
    const isParenthesized = this.acceptToken('(');
    const transform =
      this.tokens[this.tokenIndex + 1] === '(' ? TRANSFORMS.get(this.tokens[this.tokenIndex]) : undefined;
    if (!isParenthesized && !transform) return [[{ name: this.parseName() }]];
    const terms = isParenthesized ? this.parseSum(depth + 1) : [[this.parseCall(transform)]];
    if (!this.acceptToken(')')) throw this.createSyntaxError();
    return terms;
  }

  private parseCall(transform: FormulaVariable['transform']): FormulaVariable {
    this.tokenIndex += 2;
    const name = this.parseName();
    if (transform !== 's' || !this.acceptToken(',')) return { name, transform };
    if (this.acceptToken('df') && !this.acceptToken('=')) throw this.createSyntaxError();
    if (!/^[1-9]\d?$/.test(this.tokens[this.tokenIndex] ?? '')) throw this.createSyntaxError();
    return { name, transform, degreesOfFreedom: Number(this.tokens[this.tokenIndex++]) };
  }

  private parseName(): string {
    const token = this.tokens[this.tokenIndex] ?? '';
    const isQuoted = token.length > 2 && token.startsWith('`');
    if (!isQuoted && !BARE_NAME_PATTERN.test(token)) throw this.createSyntaxError();
    this.tokenIndex++;
    return isQuoted ? token.slice(1, -1) : token;
  }
}

/** Returns the formula's terms, main effects first. The intercept is always implied. */
export function parseFormula(formula: string): FormulaTerm[] {
  return new FormulaParser(formula).parse();
}
