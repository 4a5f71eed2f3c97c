/** Masks the non-prose that any format can contain: URLs, e-mail addresses, secrets, encoded data and annotations. */
import { maskEmailAddresses } from '../../tokenization/contact-masking';
import { maskSecrets } from '../../tokenization/secret-masking';
import { maskBetween, maskMatches, WORD_JOINER } from './mask';

const URL_PATTERN = /(?:\b(?:https?|ftp|file):\/\/|\bwww\.)[!#-;=?-~]+/g;
const STAGE_DIRECTION =
  /[(（[〔](?:拍手|笑い?|笑声|爆笑|泣|汗|発言する者[あ多][りし]|applause|laughter|laughs|inaudible|crosstalk|cheers|booing)(?: and \w+)?\.?[)）\]〕]/gi;
/** Lines of base64 or uuencode, and the payload of a base64 data URL. */
const ENCODED_DATA =
  /^(?:[A-Za-z\d+/]{60,}={0,2}\r?\n)+(?:[A-Za-z\d+/]+={0,2}\r?$)?|^(?:M[ -`]{60}\r?\n){2,}(?:[ -L][ -`]*\r?$)?|;base64,[A-Za-z\d+/=]+/gm;
const TEMPLATE_TAG = /\{\{[^{}\n]{0,200}\}\}|\{%[^{}\n]{0,200}%\}|<%[^<>\n]{0,200}%>/g;
// eslint-disable-next-line no-control-regex
const ANSI_COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;
const REPLY_ATTRIBUTION = /^[> ]*(?:On .{5,150} wrote|In article .{5,200} writes):/gm;
/** Aozora Bunko's ruby readings, their start marker and editorial notes. Kanji in 《》 is a title, and is not matched. */
const AOZORA_ANNOTATION = /《[ぁ-ヿ／″＼]{1,40}》|｜(?=[^｜《\n]{1,30}《)|※?［＃[^］\n]{0,200}］/g;

function maskAozora(source: string): string {
  const text = maskBetween(source, /^-{20,}\s+【テキスト中に現れる記号について】/gm, /^-{20,}/gm);
  return maskMatches(
    text.includes('青空文庫') ? maskBetween(text, /^底本：/gm, /$/g) : text,
    AOZORA_ANNOTATION,
    WORD_JOINER,
  );
}

export function maskNonProse(source: string): string {
  let text = source.includes('\x1b') ? maskMatches(source, ANSI_COLOUR_CODE, WORD_JOINER) : source;
  if (text.includes('://') || text.includes('www.')) text = maskMatches(text, URL_PATTERN);
  text = maskMatches(text, ENCODED_DATA);
  text = maskEmailAddresses(maskSecrets(text), ' ');
  if (/《|［＃/.test(text)) text = maskAozora(text);
  if (text.includes('wrote:') || text.includes('writes:')) text = maskMatches(text, REPLY_ATTRIBUTION);
  text = maskMatches(text, STAGE_DIRECTION);
  return text.includes('{') || text.includes('<%') ? maskMatches(text, TEMPLATE_TAG) : text;
}

/** Whether a preformatted block is prose: it has a sentence ending, and at most one code symbol per 150 characters. */
export function isProseLike(text: string): boolean {
  const symbolCount = text.match(/[{}[\]<>=_$#\\|/*`]|\w\(|\w\.\w|;\s*$|(?:^|\s)--?\w/gm)?.length ?? 0;
  return /(?:\p{L}+,? ){3}\p{L}+[.?!](?:\s|$)|[ぁ-ん]。/u.test(text) && 150 * symbolCount <= text.length;
}
