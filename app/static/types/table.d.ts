// What the server says about how a table was read.

/** Settings as a link holds them. */
type Corrections = Link["settings"];

interface FileForm {
  kind: "text" | "Markdown" | "workbook" | "ARFF" | "frame";
  encoding: string | null;
  separator: string | null;
  sheet: string | null;
  sheets: string[];
  /** The line that holds the names. */
  header: number | null;
  decimal: string | null;
}

interface InspectedColumn {
  name: string;
  type: "numeric" | "categorical";
  job: "feature" | "target" | "ignored" | "weight" | "class_counts" | "parts";
  missing: number;
  distinct: number;
  /** Why it was set aside without being asked. */
  reason: string | null;
  /** A setting that it looks made for. */
  offer: "weight" | "parts" | null;
  dates: boolean;
  /** Whether it can be read as numbers, and whether categories are as likely. */
  countable: boolean;
  either: boolean;
  histogram: { label: string; count: number }[];
}

/** `GET api/inspect`. An upload's reply has `id` too. */
interface Inspection {
  name: string;
  rows: number;
  target: string;
  task: Scene["task"];
  classes: { label: string; count: number }[];
  notes: string[];
  columns: InspectedColumn[];
  form: FileForm;
  edited: boolean;
  first_rows: string[][];
}

/** `POST api/outline`: what can be made out of a refused file. */
interface Outline {
  names: string[];
  first_rows: string[][];
  form: FileForm | null;
  lines: string[];
}

/** `GET api/cells`. */
interface CellPage {
  names: string[];
  total: number;
  start: number;
  size: number;
  rows: string[][];
}

/** One change for `POST api/edits`. `row` counts the rows of the tree's table, `file_row` those of the file. */
interface TableEdit {
  op: "set" | "add" | "delete" | "rename" | "add_column";
  column?: string;
  name?: string;
  row?: number;
  file_row?: number;
  cells?: Record<string, number | string | null>;
}
