import type { Tokens } from "@/lib/contracts/sessions";

export interface Image {
  mediaType: string;
  base64: string;
}

export interface Body {
  text: string;
  images: Image[];
}

/** How a span knows of a fact: from the history that it repeats, as new input or output, or by being the call itself. */
export const Witness = { history: 0, input: 1, output: 2, own: 3 } as const;

export type Fact = { witness?: number } & (
  | { kind: "user" | "assistant" | "thinking" | "note" | "compaction" | "error" | "span"; name?: string; body: Body }
  | { kind: "tool_call"; callId: string; name: string; input: unknown }
  // A call that a person `refused` has failed as far as the model knows, though nothing went wrong.
  // `durationMs` is for a call that did not begin when it was asked for.
  | { kind: "tool_result"; callId: string; failed: boolean; refused?: boolean; durationMs?: number; body: Body }
);

/** The place of a span in its trace. Times are epoch milliseconds. */
export interface SpanPlace {
  traceId: string;
  id: string;
  parentId: string | null;
  start: number;
  end: number;
  role: "model" | "tool" | "other";
  /** Why it failed, if it did. */
  failure: string | null;
}

/** What one receipt says, whichever tool recorded it. Timelines and totals are derived from readings alone. */
export interface Reading {
  facts: Fact[];
  sidechain?: boolean;
  /** Several receipts may report one call. It counts once, with its latest usage. */
  modelCall?: {
    id: string;
    model: string | null;
    tokens: Tokens;
    /** What the source says it cost, where null is unknown. Left out, it is the model's list price. */
    costUsd?: number | null | undefined;
  };
  /** The receipt has been erased, or lists others that have. */
  erasure?: "erased" | "list";
  /** A title that a person chose. */
  title?: string;
  /** The model in use, from a record that is not itself a call. */
  model?: string;
  span?: SpanPlace;
}

const DATA_URL = /data:(image\/[\w.+-]{1,40});base64,([A-Za-z0-9+/=]+)/g;

/** Moves inline data URLs out of the text and into the images, so that they stay collapsed. */
export function bodyOf(text: string, images: Image[] = []): Body {
  if (!text.includes("data:image/")) return { text, images };
  const found = [...images];
  const rest = text.replace(DATA_URL, (_, mediaType: string, base64: string) => {
    found.push({ mediaType, base64 });
    return "[image]";
  });
  return { text: rest, images: found };
}
