// The shapes of columns.js and keys.js.

interface Target {
  column?: string;
  /** doubtful marks a recorder's target that rests on what may pass to another row. */
  doubtful?: boolean;
}

interface Identity {
  concealed: boolean;
  beforeConcealed: boolean;
}

/** A Sort is what a text says of its row. SORTS in columns.js explains each. */
type Sort = 'name' | 'id' | 'number' | 'generated' | 'position' | 'time' | 'status' | 'detail' | 'action' | 'caption';

/** A Piece is a phrase, or one fact of a line that holds several. */
interface Piece {
  phrase: Phrase;
  text: string;
  sort: Sort;
  /** label is what a column's header, a caption or a class calls it. */
  label: string;
}

/** A Cell is a piece as it compares with the same piece of the rows around. */
interface Cell extends Piece {
  /** column is that piece of each of those rows, its own among them. */
  column: Piece[];
  /** unsure is set if other rows share their values here, or have none. */
  unsure: boolean;
}
