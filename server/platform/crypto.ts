import { hash, randomBytes, timingSafeEqual } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content, "hex");
}

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(16).toString("hex")}`;
}

export function newSecret(): string {
  return randomBytes(24).toString("hex");
}

export function secretsMatch(given: string, expected: string): boolean {
  return timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", expected, "buffer"));
}

/** A fixed-size stand-in for any string, fit for an index. JSON keeps lone surrogates apart, which UTF-8 would not. */
export function shortHash(...parts: string[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url").slice(0, 22);
}
