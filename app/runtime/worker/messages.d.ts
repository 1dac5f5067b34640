// What the page and the worker say to each other, and what the worker calls in Python.

/** A row of the store. Browsers keep these between visits, so the fields must stay. */
interface TableRecord {
  id: string;
  name: string;
  stored: string;
  parent?: string;
  size: number;
  format: number;
  schema?: Uint8Array;
  content: Uint8Array;
}

interface RequestMessage {
  type: "request";
  id: number | string;
  method: "GET" | "POST";
  path: string;
  query: string;
  body?: ArrayBuffer | Blob;
  nonce?: string;
}

type ToWorker =
  /** `tables` are the `unsaved` ones of this visit's earlier workers. */
  | { type: "start"; tables?: TableRecord[] }
  | RequestMessage
  /** Forgets a request that has not begun. One that has is cancelled by ending the worker. */
  | { type: "drop"; id: RequestMessage["id"] };

type FromWorker =
  | { type: "loading"; fraction: number }
  | { type: "ready"; mostBytes: number; tooLarge: string; persistent: boolean }
  | { type: "begun"; id: RequestMessage["id"] }
  | { type: "progress"; id: RequestMessage["id"]; phase: string; fraction: number | null }
  | {
      type: "response";
      id: RequestMessage["id"];
      status: number;
      mediaType: string;
      filename: string | null;
      body: ArrayBuffer;
      /** New tables that the browser's storage would not take. */
      unsaved: TableRecord[];
    }
  /** The worker will answer nothing more. The message is for the user. */
  | { type: "crash"; message: string };

interface Python {
  respond(
    method: string,
    path: string,
    query: string,
    body: Uint8Array,
    nonce: string,
    onProgress: (phase: string, fraction?: number) => void,
  ): { status: number; mediaType: string; filename?: string; body: Uint8Array<ArrayBuffer> };
  warmUp(): boolean;
  tablesToRestore(text: string): string[];
  restore(record: TableRecord): void;
  tablesToSave(): TableRecord[];
}
