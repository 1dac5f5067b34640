// The preview's corrections to how the file was saved.

import { html, live, nothing } from "lit-html";
import { withForm } from "treestep/core/table/corrections";

/** @typedef {[value: string, label: string][]} Choices */

const HEADER_LINES = 20;
const SEPARATORS = Object.entries({ ",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space" });
const MARKS = Object.entries({ ".": "point", ",": "comma" });
const ORDERS = Object.entries({ dmy: "day first", mdy: "month first" });
/** @type {Choices} */
const ENCODINGS = [
  ["utf-8", "UTF-8"],
  ["utf-16", "UTF-16"],
  ["cp1252", "Western"],
  ["mac-roman", "Western (old Mac)"],
  ["cp1250", "Central European"],
  ["cp1257", "Baltic"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"],
  ["cp874", "Thai"],
  ["cp932", "Japanese"],
  ["gb18030", "Chinese, simplified"],
  ["big5", "Chinese, traditional"],
  ["cp949", "Korean"],
];
/** @type {Choices} */
const LINES = Array.from({ length: HEADER_LINES }, (_, at) => [`${at + 1}`, `line ${at + 1}`]);
/** @type {Choices} */
const HEADERS = [["none", "none"], ...LINES];

/** @param {Choices} choices @param {string | null | undefined} value */
const labelOf = (choices, value) => choices.find(([own]) => own === value)?.[1] ?? value;

/** The server's advice uses the names of settings. These name the preview's controls instead. @type {Record<string, (value: string) => string>} */
const ADVICE = {
  "set header": (value) => `set Header to “${labelOf(HEADERS, value)}”`,
  "set decimal": (value) => `set Decimal mark to “${value}”`,
  "set date_order": (value) => `set Dates to “${labelOf(ORDERS, value)}”`,
  "set categorical": () => "choose Categories",
  "set it as parts": () => "choose it under “Hold rows out”, in Accuracy",
  "leave it out with ignore": () => "leave it out",
};
/** Quoted text is the user's own, and is passed over. */
const ADVISED = new RegExp(`“[^”]*”|(${Object.keys(ADVICE).join("|")})(?:=(\\w+))?`, "g");

/** @param {string} note */
export const inPreviewWords = (note) =>
  note.replace(ADVISED, (whole, advice, value) => (advice ? ADVICE[advice](value) : whole));

/** @param {string[]} notes */
export const noteList = (notes) =>
  notes.length
    ? html`<ul class="notes" aria-label="Notes">${notes.map((note) => html`<li>${inPreviewWords(note)}</li>`)}</ul>`
    : nothing;

/** Links read better with words than with marks. @param {Choices} choices @returns {Choices} */
const byName = (choices) => choices.map(([, label]) => [label, label]);

/**
 * @param {{ form: FileForm | null, dates: boolean, edited: boolean }} file `form` is null where nothing could be read.
 * @param {Corrections} settings @param {(settings: Corrections) => void} correct
 */
export function formControls({ form, dates, edited }, settings, correct) {
  /** @param {string} name @param {string} label @param {Choices} choices @param {string | null | undefined} found */
  function choice(name, label, choices, found) {
    const chosen = settings[name]?.[0] ?? "";
    /** @type {Choices} */
    const all = [["", found && !chosen ? `${found} (found)` : "automatic"], ...choices];
    if (!all.some(([value]) => value === chosen)) all.push([chosen, chosen]);
    return html`<label>${label}
      <select @change=${(/** @type {any} */ event) => correct(withForm(settings, name, event.target.value))}>
        ${all.map(([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`)}
      </select>
    </label>`;
  }
  const kind = form?.kind ?? "text";
  /** @type {Choices} */
  const sheets = form?.sheets.map((name) => [name, name]) ?? [];
  const separator = labelOf(SEPARATORS, form?.separator);
  const encoding = labelOf(ENCODINGS, form?.encoding?.replace(/ascii|utf-8-sig/, "utf-8"));
  const header = form && labelOf(HEADERS, String(form.header ?? "none"));
  // A table that was edited, or came in a link, is stored as cells, so these settings no longer apply to it.
  const layout = [
    sheets.length > 1 && choice("sheet", "Sheet", sheets, form?.sheet),
    kind !== "ARFF" && kind !== "Orange" && choice("header", "Header", HEADERS, header),
    kind === "text" && choice("separator", "Separator", byName(SEPARATORS), separator),
    kind !== "workbook" && choice("encoding", "Encoding", ENCODINGS, encoding),
  ];
  return html`${edited || kind === "link" ? nothing : layout.filter(Boolean)}
  ${kind === "ARFF" ? nothing : choice("decimal", "Decimal mark", byName(MARKS), labelOf(MARKS, form?.decimal))}
  ${dates ? choice("date_order", "Dates", ORDERS, null) : nothing}`;
}
