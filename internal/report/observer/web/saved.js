// What a reader keeps in the browser: saved moments and the theme. None of it
// enters the bundle.

/** Stands in for localStorage where that is forbidden. @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} key */
function recall(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    unsaved.set(key, value);
  }
}

/** @param {Run} run @returns {Moment[]} */
export function savedMoments(run) {
  return JSON.parse(recall(`humanish.moments.${run.runId}`) ?? "[]");
}

/** @param {Run} run @param {Moment} moment */
export function isSaved(run, moment) {
  return savedMoments(run).some((m) => m.id === moment.id && m.step === moment.step);
}

/** @param {Run} run @param {Moment} moment */
export function toggleSaved(run, moment) {
  const others = savedMoments(run).filter((m) => m.id !== moment.id || m.step !== moment.step);
  remember(`humanish.moments.${run.runId}`, JSON.stringify(isSaved(run, moment) ? others : [...others, moment]));
}

export function applyTheme() {
  document.documentElement.dataset.theme = recall("humanish.theme") ?? "";
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (recall("humanish.theme") || system) === "dark" ? "light" : "dark";
  remember("humanish.theme", next === system ? "" : next);
  applyTheme();
}
