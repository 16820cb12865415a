import { ed25519 } from "@noble/curves/ed25519.js";
import { isObject } from "../text/json";
import { ChainCheck, chainFaults } from "./chain-check";
import { canonicalJson, type Receipt, type Sha256, type SignedHead } from "./format";

const receiptFaults = { ...chainFaults, unreadable: "is not a receipt in format 1" } as const;

const headFaults = {
  no_head: "The file does not end in a signed head, so it may have been cut short.",
  bad_signature: "The head does not match its signature.",
  other_key: "The head was signed with another key than the one given.",
} as const;

export type ExportFault =
  | { ok: false; seq: number; fault: keyof typeof receiptFaults }
  | { ok: false; seq: null; fault: keyof typeof headFaults };

export type ExportVerdict = ExportFault | { ok: true; count: number; head: string | null; public_key: string };

export function describeExportFault(verdict: ExportFault): string {
  return verdict.seq === null ? headFaults[verdict.fault] : `Receipt ${verdict.seq} ${receiptFaults[verdict.fault]}.`;
}

const bytesOf = (base64: string): Uint8Array<ArrayBuffer> =>
  Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
const base64Of = (pem: string): string => pem.replace(/-----[A-Z ]+-----|\s/g, "");

/** A PEM file may have words around its key, as when it is what `docket verify` printed. */
const keyIn = (text: string): string => /-----BEGIN PUBLIC KEY-----[^-]*/.exec(text)?.[0] ?? text;

/** What precedes the 32 bytes of an Ed25519 key in its PEM. */
const KEY_PREFIX = "MCowBQYDK2VwAyEA";

// Browsers offer their own cryptography only over HTTPS or on localhost.
function isSigned({ head, public_key, signature }: SignedHead): boolean {
  try {
    const key = base64Of(public_key);
    const message = new TextEncoder().encode(canonicalJson(head));
    return (
      key.startsWith(KEY_PREFIX) &&
      ed25519.verify(bytesOf(signature), message, bytesOf(key.slice(KEY_PREFIX.length)), { zip215: false })
    );
  } catch {
    return false;
  }
}

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function isReceipt(value: unknown): value is Receipt {
  if (!isObject(value) || value.v !== 1 || !Number.isFinite(value.ts)) return false;
  // UTF-8 would turn a lone surrogate into the bytes of another character, and so give it that one's hash.
  const isText = (field: unknown): boolean => typeof field === "string" && field.isWellFormed();
  const { stream, type, key, digest, salt, body } = value;
  return [stream, type, key, digest].every(isText) && [salt, body].every((field) => field === null || isText(field));
}

/** Checks an export one line at a time, with no server. */
export class ExportCheck {
  private readonly chain: ChainCheck;
  private count = 0;
  private signed: SignedHead | undefined;
  private state: "sound" | "broken" | "unreadable" = "sound";

  constructor(sha256: Sha256) {
    this.chain = new ChainCheck(sha256);
  }

  addLine(line: string): void {
    if (this.state !== "sound" || line.trim() === "") return;
    const value = parsed(line.trim());
    if (!this.signed && isObject(value) && isObject(value.head)) this.signed = value as unknown as SignedHead;
    else if (this.signed || !isReceipt(value)) this.state = "unreadable";
    else if (this.chain.add(value)) this.count++;
    else this.state = "broken";
  }

  /** Without `trustedKey`, in PEM, a forger can sign a rewritten chain with a key of their own. */
  verdict(trustedKey?: string): ExportVerdict {
    const { signed, state } = this;
    if (state === "unreadable") return { ok: false, seq: this.count + 1, fault: "unreadable" };
    if (state === "sound") {
      if (!signed) return { ok: false, seq: null, fault: "no_head" };
      if (!isSigned(signed)) return { ok: false, seq: null, fault: "bad_signature" };
      if (trustedKey !== undefined && base64Of(keyIn(trustedKey)) !== base64Of(signed.public_key))
        return { ok: false, seq: null, fault: "other_key" };
    }
    const verdict = this.chain.verdict(signed?.head ?? { count: 0, hash: null });
    return verdict.ok ? { ...verdict, public_key: signed!.public_key } : verdict;
  }
}
