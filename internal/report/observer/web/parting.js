// Where two sessions stop doing the same.

/** @typedef {{steps: number[], alike: number, why: string}} Parting each side's step, how many actions came before, and what differs */

/** A step's title, without what differs between two sessions that did the same. @param {Step} step */
const deed = (step) => step.title.replace(/ \[(e\d+|\d+ chars)\]/g, "");

/** The kinds of error that followed a step. @param {Step} step */
function troubleOf(step) {
  const errors = (step.notes ?? []).filter((note) => note.kind === "error" && !note.title?.endsWith("on loading"));
  return [...new Set(errors.map((note) => note.title))].sort().join();
}

/** @param {Step} a @param {Step} b */
function difference(a, b) {
  if (deed(a) !== deed(b)) return "They do different things";
  if (a.typed !== b.typed || (!a.typed && a.title.match(/\d+ chars/)?.[0] !== b.title.match(/\d+ chars/)?.[0])) return "They type different text";
  if (Boolean(a.failure) !== Boolean(b.failure)) return "It fails for one of them";
  return troubleOf(a) !== troubleOf(b) ? "The app answers differently" : "";
}

/** The steps that are actions, and the ending. Pauses do not count. @param {Participant} p */
const actionsOf = ({ steps = [] }) => steps.flatMap((step, i) => (step.number || i === steps.length - 1 ? [{ step, at: i + 1 }] : []));

/** @param {Participant} left @param {Participant} right @returns {Parting | undefined} */
export function parting(left, right) {
  const a = actionsOf(left), b = actionsOf(right);
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const ended = [a, b].filter((side) => i === side.length - 1).length;
    const why = difference(a[i].step, b[i].step);
    if (why) return { steps: [a[i].at, b[i].at], alike: i, why: [why, "One of them has ended", "They end differently"][ended] };
  }
  return undefined;
}
