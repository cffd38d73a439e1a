// A page shows the widget that its query names, as in mui.html?select, and
// reports what the widget's own callback was given.

export const root = document.getElementById('root');
export const widget = location.search.slice(1);

/** @type {(value: unknown) => void} */
export function report(value) {
  document.getElementById('result').textContent = `Result: ${JSON.stringify(value).replaceAll('"', '').replaceAll(' ', '_')}.`;
}

export const woods = ['Ash', 'Beech', 'Cedar', 'Elm', 'Oak', 'Pine', 'Yew'];
export const rooms = Array.from({ length: 200 }, (_, i) => `Room ${i + 1}`);
export const people = ['Ada', 'Bo', 'Cy', 'Di', 'Ed'].map((name, id) => ({ id, key: id, name, age: 30 + id }));

/** @type {(names: string[]) => {value: string, label: string}[]} */
export const optionsOf = (names) => names.map((name) => ({ value: name, label: name }));
