/** Normalizes Japanese spelling variants that cannot differ in meaning, and hashes readings to find those that may. */
import { createLazyGetter } from '../../common/collections';
import type { NormalizedLine } from '../normalized-line';

/** Pairs of an old kanji form (kyūjitai) and its modern form. 龍 and 嶽 are omitted, because current words use them. */
const OLD_TO_NEW_KANJI = `亞亜 惡悪 壓圧 圍囲 爲為 醫医 壹壱 隱隠 榮栄 營営 衞衛 驛駅 圓円 鹽塩 緣縁 應応 歐欧 毆殴 櫻桜 奧奥 橫横 溫温 穩穏 假仮
  價価 畫画 會会 壞壊 懷懐 繪絵 擴拡 殼殻 覺覚 學学 樂楽 渴渇 勸勧 卷巻 寬寛 歡歓 罐缶 觀観 關関 陷陥 巖巌 顏顔 歸帰 氣気
  龜亀 僞偽 戲戯 犧犠 舊旧 據拠 擧挙 虛虚 峽峡 挾挟 狹狭 鄕郷 曉暁 區区 驅駆 勳勲 薰薫 徑径 惠恵 揭掲 溪渓 經経 繼継 莖茎
  螢蛍 輕軽 鷄鶏 藝芸 擊撃 缺欠 儉倹 劍剣 圈圏 檢検 權権 獻献 硏研 縣県 險険 顯顕 驗験 嚴厳 效効 廣広 恆恒 鑛鉱 號号 國国
  黑黒 濟済 碎砕 齋斎 劑剤 雜雑 參参 慘惨 棧桟 蠶蚕 贊賛 殘残 絲糸 齒歯 兒児 辭辞 濕湿 實実 舍舎 寫写 釋釈 壽寿 收収 從従
  澁渋 獸獣 縱縦 肅粛 處処 緖緒 敍叙 將将 稱称 涉渉 燒焼 證証 奬奨 條条 狀状 乘乗 淨浄 剩剰 疊畳 孃嬢 讓譲 釀醸 觸触 囑嘱
  眞真 寢寝 愼慎 盡尽 圖図 粹粋 醉酔 隨随 髓髄 數数 樞枢 瀨瀬 聲声 靜静 齊斉 攝摂 竊窃 專専 戰戦 淺浅 潛潜 纖繊 踐践 錢銭
  禪禅 雙双 壯壮 搜捜 插挿 巢巣 爭争 總総 聰聡 莊荘 裝装 騷騒 增増 藏蔵 臟臓 卽即 屬属 續続 墮堕 體体 對対 帶帯 滯滞 臺台
  瀧滝 擇択 澤沢 單単 擔担 膽胆 團団 彈弾 斷断 癡痴 遲遅 晝昼 蟲虫 鑄鋳 廳庁 徵徴 聽聴 敕勅 鎭鎮 遞逓 鐵鉄 轉転 點点 傳伝
  黨党 盜盗 燈灯 當当 鬪闘 德徳 獨独 讀読 屆届 繩縄 貳弐 惱悩 腦脳 霸覇 廢廃 拜拝 賣売 麥麦 發発 髮髪 拔抜 晚晩 蠻蛮 祕秘
  濱浜 甁瓶 拂払 佛仏 倂併 竝並 變変 邊辺 邉辺 辨弁 瓣弁 辯弁 舖舗 步歩 穗穂 寶宝 豐豊 沒没 飜翻 每毎 萬万 滿満 默黙 彌弥
  譯訳 藥薬 與与 豫予 餘余 譽誉 搖揺 樣様 謠謡 來来 賴頼 亂乱 覽覧 兩両 獵猟 綠緑 壘塁 淚涙 勵励 禮礼 隸隷 靈霊 齡齢 曆暦
  歷歴 戀恋 鍊錬 爐炉 勞労 樓楼 郞郎 錄録 灣湾 內内 稅税 說説 脫脱 銳鋭 閱閲 悅悦 絕絶 產産 戶戸 靑青 淸清 敎教 黃黄 歲歳
  姬姫 髙高 﨑崎`;

const getKanjiReplacements = createLazyGetter(() => {
  const units = new Uint16Array(0x10000);
  for (const pair of OLD_TO_NEW_KANJI.split(/\s+/)) units[pair.charCodeAt(0)] = pair.charCodeAt(1);
  return units;
});

/**
 * Replaces old kanji forms in place. It runs before tokenization, because the dictionary has few words in old forms.
 */
export function modernizeKanjiInLine({ units, length }: NormalizedLine): void {
  const replacements = getKanjiReplacements();
  for (let offset = 0; offset < length; offset++) units[offset] = replacements[units[offset]] || units[offset];
}

export function modernizeKanji(text: string): string {
  return text.replace(/\p{sc=Han}/gu, (kanji) => {
    const replacement = getKanjiReplacements()[kanji.charCodeAt(0)];
    return replacement ? String.fromCharCode(replacement) : kanji;
  });
}

const V_TO_B_KANA: Record<string, string> = { ヴァ: 'バ', ヴィ: 'ビ', ヴェ: 'ベ', ヴォ: 'ボ', ヴ: 'ブ' };

/**
 * Returns one key for サーバ and サーバー, or for ヴァイオリン and バイオリン. A short word keeps its final long-vowel
 * mark, which distinguishes スキー from スキ.
 */
export function normalizeLoanword(word: string): string {
  if (!/^[ァ-ヴー]{3,}$/.test(word)) return word;
  return word.replace(/ヴ[ァィェォ]?/g, (sound) => V_TO_B_KANA[sound]).replace(/(?<=...)ー$/, '');
}

/** Returns the FNV-1a hash of a reading. Hiragana is converted to katakana first, so both give the same hash. */
export function hashReading(kana: string): number {
  let hash = 0x811c9dc5;
  for (let offset = 0; offset < kana.length; offset++) {
    const unit = kana.charCodeAt(offset);
    hash = Math.imul(hash ^ (unit <= 0x3096 ? unit + 0x60 : unit), 0x01000193);
  }
  return hash;
}
