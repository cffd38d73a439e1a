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
  summary: string;
  banners?: Label[];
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
  outcome: Label;
  mode?: string;
  message?: string;
  friction?: string[];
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
}

interface Step {
  title: string;
  turn?: number;
  ms?: number;
  frame?: number;
  screen?: number;
  point?: { x: number; y: number };
  failure?: string;
  origin?: "replayed" | "healed";
  notes?: Note[];
}

interface Note {
  kind: "said" | "thought" | "error" | "met" | "notice" | "output";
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
  findings?: Finding[];
  limitations?: string[];
}

interface Finding {
  title: string;
  summary: string;
  impact: Label;
  reach: string;
  nextStep?: string;
  claims?: { text: string; basis: string; cites?: Moment[] }[];
}

/** One step of one participant. Steps count from 1. */
interface Moment {
  id: string;
  step: number;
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
