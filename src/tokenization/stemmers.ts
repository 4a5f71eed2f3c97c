/** Snowball stemmers, which map the inflections of a word to one key. */
import { stemmer as da } from '@orama/stemmers/danish';
import { stemmer as nl } from '@orama/stemmers/dutch';
import { stemmer as fi } from '@orama/stemmers/finnish';
import { stemmer as fr } from '@orama/stemmers/french';
import { stemmer as de } from '@orama/stemmers/german';
import { stemmer as id } from '@orama/stemmers/indonesian';
import { stemmer as it } from '@orama/stemmers/italian';
import { stemmer as no } from '@orama/stemmers/norwegian';
import { stemmer as pt } from '@orama/stemmers/portuguese';
import { stemmer as ru } from '@orama/stemmers/russian';
import { stemmer as es } from '@orama/stemmers/spanish';
import { stemmer as sv } from '@orama/stemmers/swedish';
import type { SpacedLanguage } from './language';

export const STEMMERS: Record<Exclude<SpacedLanguage, 'en'>, (word: string) => string> = {
  da,
  nl,
  fi,
  fr,
  de,
  id,
  it,
  no,
  pt,
  ru,
  es,
  sv,
};
