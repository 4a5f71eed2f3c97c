/** Detects the natural order of levels that form a Likert-type scale or numeric bins. */
import { normalizeName } from '../../common/name-matching';

/** A covariate with more levels is treated as nominal (locations or names), whatever words the levels contain. */
const MAX_ORDERED_LEVEL_COUNT = 20;

/** The polarity of a scale level: −1, 0 or 1. Order matters, because "dissatisfied" contains "satisfied". */
const POLARITIES: [RegExp, number][] = [
  [
    /^(?:neither|neutral|undecided|average|fair|sometimes|moderately|about the same)|どちら(?:でも|とも)|^(?:普通|ふつう|時々|ときどき)/,
    0,
  ],
  [
    /disagree|dissatisf|unsatisf|unlikely|unimportant|unhappy|oppose|difficult|worse|poor|bad|terrible|^not (?!sure|applicable)|^(?:never|rarely|seldom)|不満|不便|反対|悪い|(?:思わ|おもわ|[くで]は?|はまら|[てで]い)ない/,
    -1,
  ],
  [
    /agree|satisf|likely|important|happy|support|easy|better|good|excellent|^(?:often|usually|always)|満足|便利|賛成|良い|よい|思う|おもう|重要|はまる|たい(?:$|\()/,
    1,
  ],
];
/** A scale level's distance from the midpoint. The default, for a level without an intensity word, is 2. */
const INTENSITIES: [RegExp, number][] = [
  [/extremely|completely|totally|not at all|excellent|terrible|never|always|全く|まったく|非常に/, 4],
  [
    /not (?:very|so|too)|somewhat|slightly|a little|fairly|tend to|やや|あまり|少し|まあ|どちらかと[い言]えば|あれば/,
    1,
  ],
  [/strongly|very|とても|大変|たいへん|かなり|強く/, 3],
];
const BIN_LABEL = /^(under|less than|below|up to|<)? ?[$€£¥]?(\d[\d,]*(?:\.\d+)?) ?(k\b|千|万)?/;
const ZERO_BIN_LABEL = /^(?:none|never|no\b|zero|first time|初めて|はじめて|なし|日帰り|使わない)/;

function scoreScaleLevel(level: string): number {
  const polarity = POLARITIES.find(([pattern]) => pattern.test(level))?.[1] ?? NaN;
  return polarity * (INTENSITIES.find(([pattern]) => pattern.test(level))?.[1] ?? 2);
}

/** Returns the first number in a bin label, reduced slightly if it is an upper bound; NaN if `level` is not a bin. */
function scoreBinLevel(level: string): number {
  const [, upperBoundPrefix, digits, unit] = BIN_LABEL.exec(level) ?? [];
  if (digits === undefined) return ZERO_BIN_LABEL.test(level) ? -Infinity : NaN;
  const value = Number(digits.replaceAll(',', '')) * (unit === '万' ? 1e4 : unit ? 1e3 : 1);
  const isUpperBound =
    upperBoundPrefix !== undefined || /^[^\d]*[\d,.]+[^\d]*(?:未満|以下|まで|or (?:less|under|fewer))$/.test(level);
  return isUpperBound ? value - 1e-6 : value;
}

/** @returns the level indices in order, with unrecognized levels last, and whether all levels belong to one scale */
export function findNaturalOrder(levels: string[]): { order: number[]; isScale: boolean } | undefined {
  if (levels.length > MAX_ORDERED_LEVEL_COUNT) return undefined;
  for (const scoreLevel of [scoreBinLevel, scoreScaleLevel]) {
    const scores = levels.map((level) => scoreLevel(normalizeName(level)));
    const scoredLevels = [...scores.keys()].filter((level) => !Number.isNaN(scores[level]));
    const distinctScoreCount = new Set(scoredLevels.map((level) => scores[level])).size;
    if (distinctScoreCount < 2 || distinctScoreCount < scoredLevels.length || scoredLevels.length < 0.6 * levels.length)
      continue;
    const unscoredLevels = [...scores.keys()].filter((level) => !scoredLevels.includes(level));
    return {
      order: [...scoredLevels.sort((a, b) => scores[a] - scores[b]), ...unscoredLevels],
      isScale: scoreLevel === scoreScaleLevel && unscoredLevels.length === 0,
    };
  }
  return undefined;
}
