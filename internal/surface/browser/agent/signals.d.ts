// What view.js and its parts share. Package facts, in Go, says what the fields mean.

declare var humanishFacts: ((message: string) => void) | undefined;

interface Flaw { how: string; what: string; place: string; by?: string; text?: string; control?: boolean }

// ViewRequest is what the harness knows when it asks for a view.
interface ViewRequest {
  // state is that of the last view, and begin is set if an action is about to begin.
  state: string; begin: boolean; layout: boolean;
  // lists has the keys of the lists met so far, and wanted the texts whose rows must be given in full.
  lists: string[] | null; wanted: string[] | null;
}

// Use is what has happened since a control was last used.
interface Use {
  el: Element; focus: Element | null; scrolls: number; noticed: boolean; rejected: boolean; redrawn: boolean;
  altered: MutationRecord[]; said: Set<string>; looked: number;
}
