/** English stop words, and an inflectional stemmer. Derived forms (economy, economic) keep separate stems. */

export const ENGLISH_STOP_WORDS = new Set(
  `a an the this that these those some any each every either neither both all none no another other others such same own
  i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
  it its itself they them their theirs themselves one ones oneself who whom whose which what whatever whichever whoever
  someone somebody something somewhere anyone anybody anything anywhere everyone everybody everything everywhere
  nobody nothing nowhere there here where when why how whenever wherever however whereas whereby wherein whether
  am is are was were be been being have has had having do does did doing done will would shall should can cannot could
  may might must ought let lets dont doesnt didnt cant wont isnt arent wasnt werent shouldnt couldnt wouldnt im ive thats
  theyre youre and or but nor so yet if then else than because although though unless until till while whilst since as
  about above across after against along alongside amid among amongst around at before behind below beneath beside besides
  between beyond by despite down during except for from in inside into like near of off on onto out outside over per
  through throughout to toward towards under unlike up upon versus via vs with within without regarding according
  not never ever always often sometimes usually again already also anyway almost just only even still too very quite rather
  really actually simply perhaps maybe probably certainly indeed instead thus hence therefore otherwise moreover furthermore
  meanwhile nevertheless nonetheless especially particularly currently recently finally generally mostly nearly likely
  now soon once twice ago away back forth far well together today tonight yesterday tomorrow later earlier thereof therein
  more most much many few fewer less least lot lots several enough little bit various able
  two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred hundreds thousand thousands
  million millions billion billions first second third last next
  say says said saying tell tells told get gets got gotten getting go goes going gone went gonna come comes came coming
  make makes made making take takes took taken taking give gives gave given giving put puts putting see sees saw seen seeing
  know knows knew known think thinks thought want wants wanted seem seems seemed become becomes became becoming
  use uses used using include includes included including thing things way ways
  mr mrs ms dr etc eg ie et al yes yeah ok okay oh please ll ve re st nd rd th http https www com`.split(/\s+/),
);

/** Upper-case acronyms whose lower-case form is a stop word. */
export const ACRONYMS = new Set(['US', 'IT', 'WHO']);

/** Alternating inflected forms and lemmas. */
const IRREGULAR_LEMMAS = new Map(
  `children child women woman men man feet foot teeth tooth mice mouse wives wife knives knife wolves wolf halves half
  shelves shelf crises crisis analyses analysis theses thesis hypotheses hypothesis criteria criterion phenomena phenomenon
  indices index matrices matrix buses bus gases gas won win paid pay sold sell bought buy built build spent spend sent send
  held hold kept keep brought bring taught teach fought fight grew grow grown grow wrote write written write spoke speak
  spoken speak chose choose chosen choose began begin begun begin ran run met meet led lead fell fall fallen fall
  risen rise drove drive driven drive ate eat eaten eat heard hear stood stand lost lose felt feel died die dying die
  lied lie lying lie tied tie added add adding add agreed agree freed free guaranteed guarantee`
    .split(/\s+/)
    .flatMap((word, i, words): [string, string][] => (i % 2 === 0 ? [[word, words[i + 1]]] : [])),
);

/** Words that only appear inflected, or whose suffix changes their meaning. */
const UNINFLECTED_WORDS = new Set(
  `news series species goods arms customs savings earnings politics economics physics ethics mathematics statistics lens
  bias alias atlas canvas chaos christmas diabetes aids united evening morning building meeting housing
  wedding training marketing engineering accounting banking clothing ceiling painting hearing pudding herring
  hundred sacred wicked naked embed
  morale heroine suite paste locale humane finale rationale urbane severe breathe bathe route caste forte`.split(/\s+/),
);

const VOWEL = /[aeiouy]/;
/** A single short syllable, after which a silent e distinguishes words: hop and hope, plan and plane. */
const SHORT_SYLLABLE = /^(?:qu|[^aeiou])*[aeiouy][^aeiouwxy]$/;

function stripPluralSuffix(word: string): string {
  if (word.length <= 3 || /(?:ss|us|is)$/.test(word)) return word;
  return word.endsWith('s') ? word.slice(0, -1) : word;
}

function stripVerbSuffix(word: string): string {
  const stem = word.endsWith('eed') ? word : word.replace(/(?:ed|ing)$/, '');
  if (stem === word || !VOWEL.test(stem)) return word;
  if (/([bdgmnprt])\1$/.test(stem)) return stem.slice(0, -1);
  return SHORT_SYLLABLE.test(stem) || stem.length < 3 ? `${stem}e` : stem;
}

/**
 * Returns the key that a lower-case `word` shares with its inflections. It need not be a word, and is not displayed.
 */
export function stemEnglishWord(word: string): string {
  if (UNINFLECTED_WORDS.has(word) || !/^[a-zà-ÿ]+$/.test(word)) return word;
  const singular = IRREGULAR_LEMMAS.get(word) ?? stripPluralSuffix(word);
  if (UNINFLECTED_WORDS.has(singular)) return singular;
  const stem = stripVerbSuffix(singular);
  const withoutFinalE =
    stem.length > 3 && stem.endsWith('e') && !SHORT_SYLLABLE.test(stem.slice(0, -1)) ? stem.slice(0, -1) : stem;
  return withoutFinalE.replace(/(?<=.[^aeiou])y$/, 'i').replace(/(?<=[aeiou].+[eo]l)l$/, '');
}
