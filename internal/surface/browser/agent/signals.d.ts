// What controls.js, flaws.js and gauge.js tell the harness. The Go types of the
// same names, in surface and in browser/gauge, say what the fields mean.

declare var humanishGauge: ((message: string) => void) | undefined;

interface OfferedControl {
  handle: Handle; role: string; name: string; called: string; href: string;
  key: string; member: string; family: string; group: string;
  inRow: boolean; disabled: boolean; chosen: boolean; checked: boolean;
  onward: boolean; back: boolean; navigates: boolean;
  upload?: boolean; form?: string;
}

interface OfferedField extends OfferedControl {
  type: string; hints: string; placeholder: string; pattern: string; min: string; max: string;
  required: boolean; empty: boolean; formatted: boolean; options: string[];
}

interface Offers {
  url: string; route: string; shape: string; modal: string; blank: boolean; rows: number;
  controls: OfferedControl[]; hovers: OfferedControl[];
  forms: { key: string; fields: OfferedField[]; submit: OfferedControl | null }[];
}

interface Debris { token: string; line: string; where: string; place: string; alone: boolean; term: boolean }

interface Flaw { key: string; text: string; control?: string; handle?: Handle }

interface Entry { key: string; called: string; value: string; secret: boolean; empty: boolean; typed: boolean; search: boolean }

// Used is what has happened since a control was last used.
interface Used {
  el: Element; focus: Element | null; scrolls: number; text: string; noticed: boolean;
  redrawn: Set<Node>; altered: MutationRecord[]; said: string[]; looked: number;
}

interface Sight {
  document: number; url: string; route: string; shape: string; looks: string; rest: string; flash: string; text: string;
  fields: Entry[]; invalid: number; alarm: string; modal: string; focused: boolean; inModal: boolean;
}

interface Gauged extends Sight {
  noticed: boolean; pending: boolean; repeated: string; usedRemains: boolean; anchored: boolean; bare: boolean;
  redrawn: boolean; said: string[]; labels: string[]; notice: string; heading: string;
  debris: Debris[]; cutOff: Flaw[]; unnamed: Flaw[]; images: string[];
}
