// The address after "#" says what is shown, so that every step has a link:
//   #/                      the overview; with ?failed, only those who did not reach the goal
//   #/play/ID/STEP          one participant; with ?signal=N, another than the step's first signal
//   #/compare/ID/STEP/ID/STEP   with ?apart, the two do not step together

/** @param {"play" | "compare"} view @param {Moment[]} moments */
export function linkTo(view, ...moments) {
  const signal = moments[0]?.signal;
  return `#/${view}/${moments.map((m) => `${encodeURIComponent(m.id)}/${m.step}`).join("/")}${signal ? `?signal=${signal}` : ""}`;
}

/**
 * Reads the address. A step past the end becomes the last, and a participant
 * that the run does not have is named in unknown.
 * @param {Run} run
 * @returns {{view: string, places: {participant: Participant, step: number}[], unknown: string[], flags: URLSearchParams}}
 */
export function currentRoute(run) {
  const [path, query] = location.hash.split("?");
  const [, view = "", ...rest] = path.split("/");
  const places = [], unknown = [];
  for (let i = 0; i < rest.length; i += 2) {
    const participant = run.participants.find((p) => encodeURIComponent(p.id) === rest[i]);
    if (participant) places.push({ participant, step: clampStep(participant, parseInt(rest[i + 1], 10) || 1) });
    else if (rest[i]) unknown.push(rest[i]);
  }
  return { view, places, unknown, flags: new URLSearchParams(query) };
}

/** @param {Participant} participant @param {number} step */
export function clampStep(participant, step) {
  return Math.max(1, Math.min(step, participant.steps?.length ?? 1));
}

/** Keeps the address current without filling the history. @param {string} link */
export function replaceRoute(link) {
  try {
    history.replaceState(null, "", link);
  } catch {
    // Safari refuses more than a hundred changes in ten seconds.
  }
}
