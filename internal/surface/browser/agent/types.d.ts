// The shapes that the scripts share.

// What crosses over to the harness.

/** A Handle names an element between calls. They count from 1. */
type Handle = number;

interface Point {
  x: number;
  y: number;
}

/** Target is what the scripts use of labs.Target, which documents each field, and of query in resolve.go. */
interface Target {
  role?: string;
  name?: string;
  label?: string;
  text?: string;
  css?: string;
  within?: string;
  exact?: boolean;
  section?: string;
  ref?: string;
  spoken?: boolean;
  anywhere?: boolean;
}

type TargetWith<Field extends keyof Target> = Target & Required<Pick<Target, Field>>;

/** Aiming is aiming in pointer.go, which documents each field. */
interface Aiming {
  offset?: Point | null;
  operate?: boolean;
  blank?: boolean;
  dragging?: boolean;
  entering?: boolean;
}

interface Aimed {
  problem: '' | 'gone' | 'disabled' | 'moving' | 'covered' | 'inert' | 'off-screen' | 'transparent';
  point?: Point;
  by?: Target;
  dropdown?: boolean;
}

interface Identity {
  handle: Handle;
  targets: Target[];
  offset?: Point | null;
  positional: boolean;
  option?: string;
}

interface Facts {
  role: string;
  native: boolean;
  select: boolean;
  multiple: boolean;
  dropdown: boolean;
  open: boolean;
  text: boolean;
  multiline: boolean;
  picked: string;
  readOnly: boolean;
  disabled: boolean;
  toggle: boolean;
  checked: boolean;
  transparent: boolean;
  focused: boolean;
  suggests: boolean;
  closed: boolean;
  editor: boolean;
  drawsCopy: boolean;
  segmented: boolean;
  selected: boolean;
  unseen: boolean;
}

interface Reading {
  text: string;
  url: string;
  title: string;
  scrollY: number;
  state: string;
  focus: string;
  picker: string;
  width: number;
  height: number;
  scale: number;
  touch: boolean;
  userAgent: string;
}

/** It is set on a desktop, whose browser keeps its own clipboard and links. */
declare var humanishOnlyReads: boolean | undefined;
declare var humanish: (method: string, ...args: unknown[]) => unknown;

// What stays in the page.

type Root = Document | ShadowRoot;
type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Label = HTMLLabelElement & { control: HTMLElement };
type Axis = 'scrollLeft' | 'scrollTop';

/** Selected is what an element is known to be once it has matched a selector. */
interface Selected {
  'input': HTMLInputElement;
  'input:not([type=password])': HTMLInputElement;
  'input[type=button]': HTMLInputElement;
  'input[type=file]': HTMLInputElement & { files: FileList };
  'input[type=password]': HTMLInputElement;
  'input[type=submit], input[type=reset]': HTMLInputElement;
  'input[type=submit], input[type=button], input[type=reset]': HTMLInputElement;
  'input, textarea': HTMLInputElement | HTMLTextAreaElement;
  'input, select, textarea, button, meter, output, progress':
    Field | HTMLButtonElement | HTMLMeterElement | HTMLOutputElement | HTMLProgressElement;
  'option, optgroup': HTMLOptionElement | HTMLOptGroupElement;
  'progress, meter': HTMLProgressElement | HTMLMeterElement;
  ':user-invalid': Field;
}

interface Is {
  <S extends keyof Selected>(el: Element, selector: S): el is Selected[S];
  (el: Element, selector: string): boolean;
}

interface Closest {
  <T extends Element>(el: Element, test: (el: Element) => el is T): T | undefined;
  (el: Element, test: (el: Element) => unknown): Element | undefined;
}

/** A Walk is one computation of an accessible name. */
interface Walk {
  start: Element;
  generated: boolean;
  seen: Set<Element>;
  referenced?: boolean;
  hidden?: boolean;
}

/** A PhraseKind is one of the constants in rows.js, from HEADING to CONTROL. */
type PhraseKind = 0 | 1 | 2 | 3 | 4;

interface Phrase {
  el: Element;
  text: string;
  kind: PhraseKind;
}

/** A Place is an ancestor of a control, and its child on the way there. */
interface Place {
  scope: Element;
  branch: Element;
}

interface Section {
  name: string;
  loose?: boolean;
}

/** Probed is a point at which the pointer hits an element, or else what covers it. */
interface Probed {
  point?: Point;
  cover?: Element | null;
  scrolled?: boolean;
}

/** A Beat is the last change of a short text. Times are in milliseconds. */
interface Beat {
  at: number;
  text: string;
  lag: number;
  /** How many changes in a row have kept one period. */
  kept: number;
  /** period is NaN at the first change. */
  period: number;
  run: number;
  ticks: boolean;
}

// What TypeScript's DOM library leaves out.

interface Element {
  /** It is undefined outside HTML, as in SVG. */
  readonly isContentEditable?: boolean;
}

interface HTMLElement {
  readonly isContentEditable: boolean;
}

declare var scheduler: {
  postTask(task: () => void, options?: { priority: 'user-blocking' | 'user-visible' | 'background' }): Promise<void>;
};

declare var navigation: undefined | {
  addEventListener(type: 'navigate', listener: (event: Event & { destination: { url: string } }) => void): void;
};
