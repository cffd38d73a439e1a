// What a recording knows a row by.

const MOST_PEERS = 40;

// peersOf are the rows nearest to row in its list, in their order, row among them.
/** @type {(row: Element) => Element[]} */
const peersOf = memo((row) => {
  const wrappers = lineage(row).filter((a) => !isPageLevel(a) && (a === row || phrasesOf(a).length === phrasesOf(row).length));
  const outer = wrappers.at(-1) ?? row, list = parentOf(outer);
  /** @type {(el: Element) => boolean} */
  const isPeer = (el) => el.localName === outer.localName && phrasesOf(el).length > 0
    && !(isTableRow(el) && (el.closest('thead, tfoot') || cellsOf(el).some((cell) => roleOf(cell) === 'columnheader')));
  const siblings = list ? childrenOf(list).filter(isElement) : [outer];
  const from = Math.max(0, siblings.indexOf(outer) - MOST_PEERS / 2);
  return siblings.slice(from, from + MOST_PEERS).filter((el) => el === outer || isPeer(el));
});

// isOneOfMany reports whether a box with no role has a twin beside it.
/** @type {(el: Element) => boolean} */
function isOneOfMany(el) {
  if (isPageLevel(el) || phrasesOf(el).length < 2 || landmarkRoles.has(roleOf(el)) || is(el, 'form, section, fieldset')) return false;
  const own = peersOf(el).find((peer) => holds(peer, el)) ?? el;
  /** @type {(box: Element) => string} */
  const start = (box) => phrasesOf(box).slice(0, 2).map((p) => shapeFrom(box, p)).join(' ');
  return peersOf(el).some((peer) => peer !== own && markupOf(peer) === markupOf(own) && start(peer) === start(own));
}

// rowOf is the row, item or card in which control stands, or which it is. It is
// undefined where there is none, or where rows have no boxes of their own.
/** @type {(control: Element, rivals: Element[]) => Element | undefined} */
function rowOf(control, rivals) {
  if (phrasesOf(control).length > 1 && (isListed(control) || isOneOfMany(control))) return control;
  const all = scopesOf(control).map(({ scope }) => scope).filter((scope) => !isPageLevel(scope) && !landmarkRoles.has(roleOf(scope)));
  /** @type {(scope: Element) => boolean} */
  const saysMore = (scope) => phrasesOf(scope).some((p) => !isOwn(control, p));
  const item = all.find(isListed);
  if (item) return saysMore(item) ? item : undefined;
  const scopes = all.filter((scope) => !holdsRival(scope, control, rivals)), last = scopes.at(-1);
  if (rivals.length && last && saysMore(last) && isRepeated(last, control, rivals)) return last;
  if (rivals.length) return all.find((scope) => phrasesOf(scope).length < 40 && saysMore(scope) && isOneOfMany(scope));
  if (isField(control) && !toggleRoles.has(roleOf(control))) return undefined;
  /** @type {(scope: Element) => boolean} */
  const isNumbered = (scope) => /card|item|row|entry/i.test(attr(scope, 'class')) && phrasesOf(scope).length < 12
    && phrasesOf(scope).flatMap(piecesOf).some(({ sort }) => sort === 'id');
  return scopes.find((scope) => saysMore(scope) && (isOneOfMany(scope) || isNumbered(scope)))
    ?? (last && last === scopesOf(control).at(-1)?.scope && standsInRow(control) ? last : undefined);
}

// keyedPieces gives each of a row's pieces under a key that the same piece has in its peers.
/** @type {(row: Element) => Map<string, Piece>} */
const keyedPieces = memo((row) => {
  const keyed = new Map();
  for (const p of phrasesOf(row).slice(0, 200)) {
    const path = isTableRow(row) ? slotsOf(row).get(p) : markupFrom(row, p).replace(/^(\w+)\.[^,]*/, '$1');
    for (const piece of piecesOf(p)) {
      let n = 0;
      while (keyed.has(`${path} ${n}`)) n++;
      keyed.set(`${path} ${n}`, piece);
    }
  }
  return keyed;
});

// compared are a row's pieces as their columns show them: "Open" among names is
// a name, a word among statuses is a status, and 1, 2, 3 are positions.
/** @type {(row: Element) => Cell[]} */
function compared(row) {
  const peers = peersOf(row), own = peers.find((peer) => holds(peer, row)) ?? row;
  return [...keyedPieces(own)].map(([key, piece]) => {
    const column = peers.flatMap((peer) => keyedPieces(peer).get(key) ?? []);
    const distinct = new Set(column.map(({ text }) => text)).size;
    /** @type {(sort: Sort) => number} */
    const share = (sort) => column.filter((other) => other.sort === sort).length / column.length;
    let { sort } = piece;
    const isAlone = piecesOf(piece.phrase).length === 1;
    if (isAlone && sort === 'name' && share('status') >= 0.5) sort = 'status';
    else if (isAlone && sort === 'status' && share('name') > 0.5 && distinct === column.length) sort = 'name';
    else if (isAlone && share('generated') > 0.5) sort = 'generated';
    if (closest(piece.phrase.el, isControl) && column.length > 1 && distinct === 1) sort = 'action';
    if (/^#?\d+\.?$/.test(piece.text) && sortByLabel(piece.label) !== 'id' && counts(column, peers.length)) sort = 'position';
    return { ...piece, sort, unsure: distinct < column.length || column.length < peers.length };
  });
}

// counts reports whether a column numbers its rows, from the start of a list or of a page of it.
/** @type {(column: Piece[], rows: number) => boolean} */
function counts(column, rows) {
  const numbers = column.map(({ text }) => Number(text.replace(/\D/g, '')));
  const [first] = numbers;
  return numbers.every((n, i) => n === first + i)
    && (first <= 1 || rows >= MOST_PEERS / 2 || /^(#|no)$/.test(column[0].label) || (rows >= 5 && first < 100 && first % 5 === 1))
    && !(first > 999 && rows < MOST_PEERS / 2);
}

// keyOf chooses what identifies a row. Where it cannot tell which of two texts
// does, it takes both: a replay that fails is better than one that strays.
/** @type {(cells: Cell[], entered: string[]) => Cell[]} */
function keyOf(cells, entered) {
  const told = cells.filter(({ sort, phrase }) => sort !== 'action' && sort !== 'caption' && phrase.kind !== PICTURE);
  const names = cells.filter(({ sort }) => sort === 'name').sort(byStanding);
  const [lead] = names, first = told.find(({ sort, phrase }) => sort === 'name' && phrase.kind !== CONTROL);
  const isTitle = !!lead && (lead.phrase.kind === HEADING || sortByLabel(lead.label) === 'name' || !!closest(lead.phrase.el, (el) => roleOf(el) === 'rowheader'));
  const isStrong = isTitle || (!!lead && !!closest(lead.phrase.el, (el) => roleOf(el) === 'link'));

  /** @type {(cell: Cell) => boolean} */
  const leads = (cell) => !first || told.indexOf(cell) < told.indexOf(first);
  /** @type {(cell: Cell) => boolean} */
  const isId = (cell) => !cell.unsure && (cell.sort === 'id'
    || (cell.sort === 'number' && (leads(cell) ? cell.text.length >= 3 || !isStrong : /^(?!19|20)\d{4,}$/.test(cell.text))));
  // What the participant has just made has a new id in every run.
  const id = lead && entered.includes(lead.text) ? undefined : told.find(isId);
  if (id && !isStrong && (sortByLabel(id.label) === 'id' || (leads(id) && (id.sort === 'id' || id.text.length >= 3)))) return [id];

  /** @type {Cell[]} */
  const key = [];
  for (const name of names.slice(0, 3)) {
    key.push(name);
    // A long word in -ed or -ing may be a status that STATUS lacks.
    if (id || isTitle || !(name.unsure || /^\p{L}{5,}(ed|ing)$/u.test(name.text))) break;
  }
  /** @type {(cell: Cell) => number} */
  const size = (cell) => parseFloat(styleOf(cell.phrase.el).fontSize);
  if (!id && !isTitle && first && !key.includes(first) && size(first) >= size(lead)) key.push(first);
  return id ? [...key, id] : key;
}

// isDay reports whether el is one of a row of small numbers, as a day is in its week.
/** @type {(el: Element, row: Element | undefined) => boolean} */
const isDay = (el, row) => !!row && row !== el && /^\d\d?$/.test(textOf(el))
  && descendants(row).filter((inner) => inner.localName === el.localName || isCell(inner)).length >= 5
  && descendants(row).every((inner) => childrenOf(inner).every((node) => !isText(node) || /^\s*\d?\d?\s*$/.test(node.data)));

// keysOf are ways to say which row el is in. The lasting ones come with the best
// first. The doubtful ones use what may pass to another row. needed is false if
// el's own name says as much.
/** @type {(el: Element, row: Element, rivals: Element[], entered: string[]) => {lasting: Target[], doubtful: Target[], needed: boolean}} */
function keysOf(el, row, rivals, entered) {
  /** @type {(cell: Cell) => boolean} */
  const isItself = (cell) => row !== el && isOwn(el, cell.phrase);
  /** @type {(cell: Cell) => string} */
  const columnOf = ({ phrase }) => slotsOf(frameOf(el, phrase)).get(phrase) ?? '';
  const cells = compared(row).filter((cell) => !(isItself(cell) && cell.phrase.kind === CONTROL)
    && inColumns(el, [cell.text], [columnOf(cell)], rivals, row === el));
  /** @type {(key: Cell[]) => Target} */
  const by = (key) => {
    const [{ phrase, text }] = key;
    // A row with one heading goes by it in any layout.
    if (key.length === 1 && phrase.kind === HEADING && text === phrase.text && !isOwn(el, phrase) && headingsIn(row).length === 1
      && inRow(el, [text], rivals, true)) return { within: text, exact: true };
    return { within: key.map((cell) => cell.text).join(JOINT), column: key.map(columnOf).join(JOINT), exact: row !== el };
  };
  const key = keyOf(cells, entered);
  /** @type {(...sorts: Sort[]) => Cell[]} */
  const others = (...sorts) => sorts.flatMap((sort) => cells.filter((cell) => cell.sort === sort && !key.includes(cell))).slice(0, 8);
  const more = others('id', 'name');
  const lasting = [key, ...more.map((cell) => [...key, cell]), [...key, ...more], ...others('generated').map((cell) => [...key, cell])];
  const doubtful = [...others('number', 'time').map((cell) => [...key, cell]), [...key, ...others('number', 'position', 'detail', 'status', 'time')]];
  const saidByName = key.length === 1 && (isItself(key[0])
    ? !cells.some((cell) => !isItself(cell) && cell.sort !== 'action' && isWordy(cell.text) && cell.sort !== 'time')
    : row !== el && nameOf(el).includes(key[0].text) && isWordy(key[0].text));
  const isAnyRow = !key.length && !cells.some((cell) => !isItself(cell) && !['time', 'action', 'caption'].includes(cell.sort)) && peersOf(row).length === 1;
  return {
    lasting: lasting.filter((list) => list.length).map(by),
    doubtful: doubtful.filter((list) => list.length).map((list) => ({ ...by(list), doubtful: true })),
    needed: rivals.length > 0 || !(saidByName || isAnyRow),
  };
}
