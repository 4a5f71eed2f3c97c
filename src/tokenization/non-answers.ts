/** Recognizes whole survey answers that have no content. */
const ENGLISH_NOTHING =
  'n a|na|nil|no|nope|none|nothing|no comments?|no idea|not (?:really|sure|applicable)|(?:i )?(?:do not|don t|dont) know|idk|(?:none|nothing|no) (?:at all|else|more|much|really|special|in particular|to (?:add|say)|comes to mind|that i can think of|thanks?(?: you)?)';
/** The placeholders that survey tools write for a skipped question, refusals, and longer forms of "nothing". */
const ENGLISH_MISSING =
  '(?:did not|didn t|didnt|does not|not) (?:answer(?:ed)?|respond(?:ed)?|comment|say|given|provided|stated|specified|asked|available)|no (?:answer|response|reply|feedback|opinion|suggestions?|(?:further|other|additional) comments?|comments?)(?: (?:given|provided|left))?|(?:prefer|rather) not (?:to )?(?:say|answer)|(?:declined?|refused)(?: to (?:answer|say|comment))|unanswered|skipped|(?:left )?blank|null|nan|unsure|not a thing|(?:absolutely|there s|there is) nothing|(?:nothing|none|not) (?:that )?i can think of|(?:i )?(?:can t|cant|cannot|can not) think of any(?:thing)?(?: else)?';
const ENGLISH_NOTHING_PATTERN = new RegExp(`^(?:${ENGLISH_NOTHING})$`);
/** Matches a sequence, as in "No, nothing", or in a row that joins several text columns. */
const ENGLISH_NON_RESPONSE_PATTERN = new RegExp(`^(?:(?:${ENGLISH_NOTHING}|${ENGLISH_MISSING})(?: |$))+$`);
const ENGLISH_REFERENCE_PATTERN =
  /^(?:ditto|same|(?:the )?(?:same as|see|as) (?:the )?(?:above|before|previous|earlier)(?: answer| question)?)$/;
const JAPANESE_NOTHING_PATTERN =
  /^(?:(?:今の(?:ところ|所)|現状|今回|(?:困った|不便な)(?:こと|事|点))は?)?(?:(?:特|とく|別)に?は?)?(?:な[しい]|無[しい]?|ナシ|ありません|ございません|なかった|無かった|[わ分]か(?:らない|りません)|不明|思い[つ浮]か(?:ば?ない|びません)|思いつきません|感じ(?:ない|なかった|ません))?(?:です|でした)?$/;
const JAPANESE_MISSING_PATTERN =
  /^(?:[無未](?:回答|記入|記載|入力)|(?:回答|記入|記載|入力|該当|コメント|意見|特記事項)は?(?:特に)?(?:な[しい]|無[しい]?|ありません)|ノーコメント|空[欄白]|非該当|(?:回答し|答え)(?:ない|たくない))(?:です)?$/;
const JAPANESE_REFERENCE_PATTERN =
  /^(?:同上|(?:上記|前述|前記|先程|先ほど|上|前)(?:の(?:回答|質問|理由))?[とにの]?(?:同じ|同様|参照|通り|とおり|(?:記[載入]|回答)(?:済み?|(?:した|の)(?:通り|とおり))?)(?:です)?)$/;
/** The punctuation that is typed to get past a required question. Other symbols, such as emoji, are answers. */
const FILLER_PATTERN = /^[\s\p{P}ー−~〜～]+$/u;
const MAX_NON_ANSWER_LENGTH = 40;

/** Folds case, width and punctuation. A text with no letter or digit keeps its symbols. */
export function normalizeAnswer(text: string): string {
  const folded = text.normalize('NFKC').toLowerCase();
  return folded.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ').trim() || folded.trim();
}

function isJapaneseNonResponse(answer: string): boolean {
  // The patterns are compiled on first use, which English text can avoid.
  if (/[a-z]/.test(answer)) return false;
  return JAPANESE_NOTHING_PATTERN.test(answer) || JAPANESE_MISSING_PATTERN.test(answer);
}

/**
 * Returns a predicate for whole answers that count as no answer, such as "N/A", "Did not answer" or 特になし.
 *
 * @param nonResponses the answers to match in addition to the built-in ones
 */
export function createNonResponseMatcher(nonResponses: string[] = []): (text: string) => boolean {
  const listedAnswers = new Set(nonResponses.map(normalizeAnswer));
  return (text) => {
    const isShort = text.length <= MAX_NON_ANSWER_LENGTH;
    if (!isShort && listedAnswers.size === 0) return false;
    const answer = normalizeAnswer(text);
    if (answer === '') return false;
    if (listedAnswers.has(answer)) return true;
    return (
      isShort &&
      (FILLER_PATTERN.test(text) ||
        ENGLISH_NON_RESPONSE_PATTERN.test(answer) ||
        isJapaneseNonResponse(answer.replaceAll(' ', '')) ||
        answer.split(' ').every(isJapaneseNonResponse))
    );
  };
}

/**
 * Whether a fitted answer is assigned to no topic: it only refers to another answer, or it says "none" in a model of
 * format 1 or 2, whose fit included non-responses.
 */
export function isNonAnswer(text: string): boolean {
  if (text.length > MAX_NON_ANSWER_LENGTH) return false;
  const answer = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
  const unspacedAnswer = answer.replaceAll(' ', '');
  return (
    ENGLISH_NOTHING_PATTERN.test(answer) ||
    ENGLISH_REFERENCE_PATTERN.test(answer) ||
    JAPANESE_NOTHING_PATTERN.test(unspacedAnswer) ||
    JAPANESE_REFERENCE_PATTERN.test(unspacedAnswer)
  );
}
