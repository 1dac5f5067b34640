// What the server says about how a table was read.

/** Settings as a link holds them. */
type Corrections = Link["settings"];

interface FileForm {
  kind: "text" | "Markdown" | "workbook" | "ARFF" | "Orange" | "LaTeX" | "frame" | "link";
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
  /** The likely columns to predict, best first, and whether the choice is beyond doubt. */
  targets: string[];
  target_evident: boolean;
  /** The one of `notes` that names the runners-up. */
  target_note: string | null;
  /** Features that leak the target, and the one of `notes` about each. */
  leaks: string[];
  leak_notes: string[];
  /** Set-aside columns that mark rows train or test. */
  parts_columns: string[];
}

/** A line of names that has another number of cells than the rows, which have `width`. */
interface Misfit {
  line: number;
  names: string[];
  width: number;
  separator: string;
  first_rows: string[][];
}

/** `POST api/outline`: what can be made out of a file, even a refused one. */
interface Outline {
  names: string[];
  first_rows: string[][];
  form: FileForm | null;
  lines: string[];
  /** Null if the file is not text, or too long to edit. */
  text: string | null;
  misfit: Misfit | null;
}

/** `POST api/edits`. `renamed` has each renamed column's new name. */
interface Edited {
  id: string;
  notes: string[];
  renamed: Record<string, string>;
}

/** `GET api/parent`: the table that this one was edited from, and what it calls columns that differ; null if it lacks one. */
interface Parent {
  table: string | null;
  names: Record<string, string | null>;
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
