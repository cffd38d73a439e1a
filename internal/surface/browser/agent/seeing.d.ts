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

/** SheetFacts are selectors from a style sheet of size rules. */
interface SheetFacts {
  size: number;
  /** generating have text before or after them. */
  generating: string[];
  /** revealed gain opacity, and pointing a hand for a cursor, under the pointer. */
  revealed: string[];
  pointing: string[];
  /** hovered show something else while the pointer is on them. */
  hovered: string[];
}

interface Reading {
  /** written is the text as the markup has it, if that is not how it is displayed. */
  written: string;
}

interface Walk {
  /** recased takes letters in the case that a style sheet gives them. */
  recased?: boolean;
}

/** A Message is a live region or a floating box that changed lately. Times are in milliseconds. */
interface Message {
  isLive: boolean;
  changedAt: number;
  /** lines are those of a floating box that came at shownAt, and that no observation has had. */
  lines: string[];
  shownAt: number;
}
