// Where the words of a phrase stand in the text that is seen.

import { fold, transformed } from './dom.js';
import { render } from './read.js';

const WORD = /\p{Ideographic}|[^\s\p{Ideographic}]+/gu;
const MOST_WORDS = 24; // of one phrase. A longer one is sampled.
const MOST_PLACES = 500;

// spell returns one form of the passages as it is compared, and the word that stands at each place in that.
/** @type {(passages: Passage[], form: number) => {text: string, words: {word: Word, start: number, end: number}[]}} */
function spell(passages, form) {
  let text = '', spaced = true;
  const words = [];
  for (const { el, part, forms } of passages) {
    const node = typeof part === 'object' ? part : undefined, pseudo = typeof part === 'string' ? part : undefined;
    const source = forms[node ? 1 : form].text;
    let last = 0;
    spaced ||= forms[form].spaced;
    for (const { 0: written, index: from } of source.matchAll(WORD)) {
      const word = { el, node, pseudo, data: node?.data, from, to: from + written.length, text: written };
      const folded = fold(node && !form ? transformed(written, el) : written);
      if ((spaced || from > last) && !text.endsWith(' ')) text += ' ';
      if (folded) words.push({ word, start: text.length, end: text.length + folded.length });
      text += folded;
      [spaced, last] = [false, word.to];
    }
    spaced ||= last < source.length;
  }
  return { text: `${text} `, words };
}

// checkedWords are the words by which a phrase is checked. A stop or a dash leaves too few pixels to go by.
/** @type {(words: Word[]) => Word[]} */
function checkedWords(words) {
  const lettered = words.filter(({ text }) => /[\p{L}\p{N}]/u.test(text)), all = lettered.length ? lettered : words;
  return all.length <= MOST_WORDS ? all : Array.from({ length: MOST_WORDS }, (_, i) => all[Math.round(i * (all.length - 1) / (MOST_WORDS - 1))]);
}

// occurrences returns the words of each place in top at which one of phrases is read. The phrases are folded already.
/** @type {(top: Element, phrases: string[], how: Looking) => Word[][]} */
export function occurrences(top, phrases, how) {
  /** @type {Passage[]} */
  const passages = [];
  const { text, written } = render(top, how, passages);
  /** @type {Word[][]} */
  const found = [];
  for (const form of text === written ? [0] : [0, 1]) {
    const spelt = spell(passages, form);
    for (const phrase of phrases.filter((p) => p.trim())) {
      for (let at = spelt.text.indexOf(phrase); at >= 0 && found.length < MOST_PLACES; at = spelt.text.indexOf(phrase, at + 1)) {
        found.push(checkedWords(spelt.words.filter(({ start, end }) => end > at && start < at + phrase.length).map(({ word }) => word)));
      }
    }
  }
  return found;
}
