// The shapes of what is seen, read and outlined.

/** An Area is a rectangle in the window's coordinates. */
interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A Space is where something can show. */
interface Space {
  /** reach is all that scrolling can bring into the window, and now is what is in it. */
  reach: Area;
  now: Area;
  /** mover is the innermost box whose scrolling moves it. */
  mover: Element | null;
}

interface Looking {
  /** spoken is set for a participant with a screen reader. */
  spoken?: boolean;
  /** wholePage is set when most of the page will be asked about. */
  wholePage?: boolean;
}

/** A Passage is a part of the text that is seen: a text node of el, a pseudo-element's content, or else el's face. */
interface Passage {
  el: Element;
  part?: Text | string;
  /** forms are the text as displayed and as written, and whether white space comes before it. */
  forms: { spaced: boolean, text: string }[];
}

/** A Word is looked for in the browser's pixels. Without a node it is all that el, or its pseudo-element, draws. */
interface Word {
  el: Element;
  pseudo?: string;
  node?: Text;
  /** data is what the node held when the word was found in it, at from and up to to. */
  data?: string;
  from: number;
  to: number;
  text: string;
}

/** SheetFacts are selectors from a style sheet of size rules. */
interface SheetFacts {
  size: number;
  /** generating have text before or after them. */
  generating: string[];
  /** revealed gain opacity, uncovered are laid out, and pointing a hand for a cursor, under the pointer. */
  revealed: string[]; uncovered: string[];
  pointing: string[];
  /** hovered show something else while the pointer is on them. */
  hovered: string[];
}

interface Reading {
  /** written is the text as the markup has it, if that is not how it is displayed. */
  written: string;
}

interface Walk {
  /** displayed takes letters in the case that a style sheet gives them, and the tooltips of parts without a role. */
  displayed?: boolean;
}

/** A Message is a live region or a floating box that changed lately. Times are in milliseconds. */
interface Message {
  isLive: boolean;
  changedAt: number;
  /** lines are those of a floating box that came at shownAt, and that no observation has had. */
  lines: string[];
  shownAt: number;
}

/** An Essence is what an element said and where it stood, when an outline listed it. */
interface Essence {
  wording: string;
  path: string;
  /** own are texts in it, and row texts of its ancestor that many levels up, or if that is negative its two neighbours there. */
  own: string[];
  row: string[];
  levels: number;
  /** isTwin is set if others had its wording, and isAmbiguous if one had all of its essence. */
  isTwin: boolean;
  isAmbiguous?: boolean;
}

/** An Item is an entry of an outline. */
type Item = Run | Part;

/** A Run is text with nothing else between. White space has no mark of its own. */
interface Run {
  kind: 'text';
  el: Element;
  area: Area;
  last: Area;
  parts: { text: string, mark: string | null }[];
  children: Item[];
}

/** A Part is an element that an outline lists. A thing has no role, but answers a pointer. */
interface Part {
  kind: 'control' | 'caption' | 'group' | 'cell' | 'frame' | 'thing';
  el: Element;
  role?: string;
  area: Area;
  children: Item[];
  hasRef?: boolean;
  reactions?: number;
  scrolling?: string[];
  /** isSilent is set within a control, whose text has no entries. */
  isSilent?: boolean;
}

/** A Table has, for each column, its header and how many more rows a cell from above takes. */
interface Table {
  headers: string[];
  spanned: number[];
}

interface Draft {
  entry: Item;
  depth: number;
  away: number;
  inPanel: boolean;
  words: () => string;
}

/** OutlineLine is outlineLine in outline.go, which documents each field. */
interface OutlineLine {
  depth: number;
  text: string;
  away: number;
  inPanel?: boolean;
  opens?: boolean;
  landmark?: boolean;
  skipped?: number;
  frame?: Handle;
  extent?: { top: number, bottom: number, window: number };
}

/** InnerAria is what a custom element has told the browser of itself, through its internals. */
interface InnerAria {
  role: string;
  label: string;
  value: string;
  states: string[];
}

/** The console's own function, which inpage-listeners.js is given. */
declare function getEventListeners(target: EventTarget): Record<string, unknown[]>;
