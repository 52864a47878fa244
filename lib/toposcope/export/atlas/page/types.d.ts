// What index.html declares, what the chunks hold, and what the modules pass to each other.
// Offsets named `start_char` and `end_char` count code points in `documents.text`.

declare const OPTIONS: { folder?: string; opening?: Record<string, string> };
declare const CHUNKS: Map<string, string>;

/** A table as a chunk holds it. */
type Columns<Row> = { [Name in keyof Row]: Row[Name][] };

// The chunk `index`.

interface Located {
  lat: number;
  lon: number;
}

/** A gazetteer entry, or with no `place_id` a name that was placed only roughly. */
interface Entry extends Located {
  place_id: number | null;
  name: string;
  kind: string | null;
  country?: string | null;
  state?: string | null;
}

interface Place extends Entry, Point {
  index: number;
  key: string;
  radius_km: number | null;
  is_area: boolean;
  mentions: number;
  documents: number;
}

interface Outline {
  closed: boolean;
  sizes: number[];
  steps: number[];
}

type Colours = Record<"LAND" | "WATER" | "SHARE" | "ORDER" | "WATERS", string[]> &
  Record<"DOT" | "ROUTE" | "SEA" | "GROUND" | "BORDER" | "INK", string>;

interface Index {
  run: string;
  places: Columns<Place>;
  base: Columns<Place>;
  outlines: Record<number, Outline>;
  allPlaces: number;
  allRoughPlaces: number;
  cellDegrees: number;
  documents: { all: number; drawn: number };
  hasDates: boolean;
  suggestions: string[];
  countries: Record<string, string>;
  palette: Colours & { SHARE_BREAKS: number[] };
  firstPlaces: number[];
  firstDocuments: number[];
  text: {
    extent: "excerpts" | "passages" | "whole";
    complete: boolean;
    share: number;
    contextChars: number;
    firsts: Columns<Position>;
  };
}

// The chunks `documents`, `counts`, `mentions-N` and `routes-N`.

interface Doc {
  index: number;
  id: string;
  title: string;
  byline: string;
  date: string;
  length: number;
  passages: number;
  mentions: number;
  stops: number;
}

type Value = string | number;

interface Field {
  name: string;
  type: "text" | "number" | "year" | "date";
  values: (Value | Value[] | null)[];
}

interface Documents {
  all: Doc[];
  byId: Map<string, Doc>;
  fields: Field[];
  dates?: Field;
  fieldsLeftOut: string[];
}

interface Position {
  doc: number;
  start_char: number;
}

interface Count {
  place: number;
  doc: number;
  percent: number;
  demonym: boolean | number;
  count: number;
}

interface Mention extends Position, Omit<Count, "count"> {}

interface Stop extends Position, Located, Point {
  end_char: number;
  place: string | null;
  row: number;
  passages: number;
  confidence?: number | null;
  number: number;
}

// The chunks `text-N`. `from` and `to` are positions in a passage's `text`.

interface Span {
  from: number;
  to: number;
}

interface Mark extends Span, Omit<Mention, "doc"> {
  end_char: number;
  name: number;
  page: string | null;
}

interface Passage extends Position {
  chunk: number;
  index: number;
  end_char: number;
  number: number;
  chapter?: string | null;

  place: string | null;
  lat: number | null;
  lon: number | null;
  confidence?: number | null;
  text: string;
  marked: number;
  marks: Mark[];
}

// The chunks `names`, `choices`, `doubts` and `corrections`.

interface Names {
  name: string[];
  key: string[];
  uses: Columns<{ name: number; place: number; doc: number; count: number }>;
  spellings: Columns<{ place: number; name: string }>;
}

interface Choices {
  places: Columns<Entry & { population: number }>;
  namesakes: Columns<{ key: string; place: number }>;
}

interface Doubt {
  name: string;
  key: string;
  mentions: number;
  documents: number;
}

interface Doubts {
  all: number;
  names: Columns<Doubt>;
  examples: Columns<Position & { doubt: number }>;
}

/** A line of the corrections file. Lines with the same `key`, document and offset conflict. */
interface Correction {
  key: string;
  cells: Record<string, string>;
}

// The chunks `vocabulary`, `words-N`, `regions` and `settings`.

interface Vocabulary {
  word: string[];
  count: number[];
  all: number;
  firstWords: number[];
  smallestShare: number;
  mostRegions: number | null;
  functionWords: string[];
}

interface WordShare {
  word: number;
  cell: number;
  adjusted: number;
  plain: number;
}

interface Region extends Located {
  cell: number;
  label: string;
  tokens: number;
  words: string[];
  similar: number[];
  divergences: number[];
}

type Settings = Columns<Position & { cell: number; share: number }>;

// What is drawn. Points are in pixels of the world at zoom 0.

interface Point {
  x: number;
  y: number;
}

interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

interface Shape extends Box {
  path: Path2D;
  edge: Path2D;
  closed: boolean;
  rough?: boolean;
}

interface Target {
  open?: () => void;
  tip?: () => string;
}

/** An area with a `reach` is drawn only once that is large enough to see.
 * One that `swells` is drawn larger than it is while it is a speck. */
interface Area extends Target {
  shape: () => Shape;
  fill?: string;
  stroke?: string;
  width?: number;
  opacity?: number;
  reach?: number;
  blurred?: boolean;
  swells?: boolean;
}

/** `size` is a dot's area, as a share of the largest one's. */
interface Dot extends Point, Target {
  size: number;
  fill: string;
  hollow?: boolean;
}

/** A label stands beside a dot of some `size`, in or beside a `cell`, or else on its point. */
interface Label extends Point, Target {
  text: string;
  look: "dot" | "strong" | "guess" | "country" | "area" | "water" | "faint";
  size?: number;
  cell?: Box;
}

interface Leg {
  from: Point;
  to: Point;
  stroke: string;
  width: number;
  opacity: number;
}

interface Focus extends Point {
  weight?: number;
  reach?: number;
}

type LegendKey = (zoom: number) => HTMLElement;

/** Areas lie `under` the land, on the `land`, or `over` its borders. Dots come largest first. */
interface Scene {
  title?: string;
  under?: Area[];
  land?: Area[];
  over?: Area[];
  lines?: Leg[];
  dots?: Dot[];
  labels?: Label[];
  keepClear?: Box[];
  ringed?: Point & { size: number };
  focus?: Focus[];
  legend?: (LegendKey | false)[];
  onPoint?: (point: Located) => void;
}

// What a view of the state gives the page.

interface Tally {
  place: Place;
  mentions: number;
  documents: number;
}

type FilterGroup = "documents" | "confidence" | "mentions";

/** `filters` are those that apply. `onScroll` gets the height at which the reader is reading. */
interface View {
  panel: Content;
  scenes: Scene[];
  summary?: string;
  filters?: FilterGroup[];
  timeline?: Content;
  reveal?: Element;
  onScroll?: (line: number) => void;
}

interface Control {
  element: HTMLElement;
  sync: () => void;
}

type Changes = Record<string, string | number | string[] | null | undefined>;
type Content = Node | string | false | null | undefined | Content[];

type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? ElementOf<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : never;

type Properties<Made> = Partial<Omit<Made, "style">> & { style?: string };
