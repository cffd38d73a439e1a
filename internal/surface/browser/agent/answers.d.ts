// What operate.js answers with. The Go types of the same names document the fields.

/** A Clip is the content of a clipboard, by media type. */
type Clip = Record<string, string>;

interface Listing {
  names: string[];
  matches: Handle[];
  searchable: boolean;
  scroller?: { handle: Handle; above: number; below: number; height: number; toMatch: number };
}

interface Highlighted {
  key: string;
  fits: boolean;
  back: boolean;
}

interface Bearing {
  arrived: boolean;
  disabled: boolean;
  focus?: Handle;
  cursor?: Handle;
  arrows?: string[];
  distance?: number;
  inCell?: boolean;
  behind?: boolean;
  inEditor?: boolean;
  written?: number;
}

interface Meter {
  handle: Handle;
  now: number;
  min: number;
  max: number;
  silent: boolean;
  vertical: boolean;
}
