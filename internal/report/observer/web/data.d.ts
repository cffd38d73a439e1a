// What the page is given. model.go writes it, and documents each field.

type Tone = "good" | "warn" | "bad" | "quiet";

interface Label {
  text: string;
  tone: Tone;
  note?: string;
}

interface Run {
  runId: string;
  labId: string;
  title: string;
  mission?: string;
  mode: string;
  createdAt: string;
  durationMs: number;
  verdict: Label;
  grade: Label;
  cost: Label;
  share: string;
  of: string;
  found?: string;
  banners?: Label[];
  endings?: Label[];
  obstacles?: Obstacle[];
  limits?: string;
  coverage?: Coverage[];
  funnel?: Task[];
  participants: Participant[];
  world?: World;
  analysis?: Analysis;
  gaps?: string[];
  facts?: Fact[];
  events?: Label[];
  frames?: string[];
  follow?: boolean;
  library?: string;
  watch?: string;
}

/** A run of a watch. serve/watch.go writes it. */
interface Watched {
  id: string;
  title: string;
  verdict: Label;
  link: string;
  version: string;
  current?: boolean;
}

interface Coverage {
  id: string;
  summary: string;
  views?: { address: string; step?: number }[];
  forms: number;
  refused?: { view: string; name: string; said?: string }[];
  controls: number;
  tried: number;
  untried?: string[];
}

interface Fact {
  name: string;
  value: string;
}

interface Task {
  id: string;
  goal?: string;
  completed: number;
  sessions: number;
  note?: string;
  observable: boolean;
}

interface Participant {
  id: string;
  persona?: string;
  device?: string;
  declared: string;
  outcome: Label;
  reached?: boolean;
  missed?: boolean;
  cutShort?: boolean;
  opening: number;
  effort?: Record<"clicks" | "keys" | "fields" | "scrolls", number>;
  mode?: string;
  message?: string;
  friction?: string[];
  opinions?: string[];
  criteria?: Label[];
  facts?: Fact[];
  assignment?: string;
  actions: number;
  errors: number;
  durationMs: number;
  cost: string;
  width?: number;
  height?: number;
  screens?: string[];
  steps?: Step[];
  signals?: Signal[];
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Picture {
  frame?: number;
  box?: Box;
  point?: { x: number; y: number };
  focus?: boolean;
}

interface Signal {
  kind: string;
  title: string;
  page: string;
  step: number;
  facts?: Fact[];
  log?: string[];
  before?: Picture;
  after?: Picture;
  script?: string;
  language?: string;
  confirmation?: string;
}

interface Step extends Picture {
  title: string;
  turn?: number;
  ms?: number;
  screen?: number;
  start?: boolean;
  address?: string;
  typed?: number;
  number?: number;
  failure?: string;
  ours?: boolean;
  origin?: "replayed" | "healed";
  notes?: Note[];
}

interface Note {
  kind: "said" | "thought" | "error" | "signal" | "met" | "notice" | "output";
  title?: string;
  text?: string;
}

interface World {
  title: string;
  limits?: string[];
  turns?: { role?: string; checkpoint?: string; changed?: boolean; skipped?: string }[];
  windows?: { role: string; from: number; to: number }[];
  states?: { at: number; changed?: boolean }[];
}

interface Analysis {
  summary: string;
  note: string;
  unread?: string;
  dismissed?: Label[];
  limitations?: string[];
}

interface Obstacle {
  basis: string;
  kind: string;
  title: string;
  detail?: string;
  met?: Moment[];
  missed: number;
  accepted?: boolean;
  also?: Obstacle[];
  members?: Obstacle[];
  exposure?: string;
  corrections?: Label[];
  nextStep?: string;
  claims?: { text: string; basis: string; cites?: Moment[] }[];
}

/** One step of one participant. Steps count from 1. */
interface Moment {
  id: string;
  step: number;
  signal?: number;
}

/** What fills the page below its header. */
interface View {
  title: string;
  element: HTMLElement;
  /** Called once the element is in the document. */
  mounted?: () => void;
  /** Called before the view is replaced. */
  leave?: () => void;
  /** What each key does, by KeyboardEvent.key. */
  keys?: Record<string, () => void>;
}
