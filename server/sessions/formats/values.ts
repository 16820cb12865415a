// Outside records may hold any value in any field.
import { LosslessNumber } from "lossless-json";
import type { Tokens } from "@/lib/contracts/sessions";
import { limits } from "@/lib/limits";
import { isObject, parseJson, printJson, scanJson, type JsonObject } from "@/lib/text/json";

export const stringOr = (value: unknown, fallback: string): string => (typeof value === "string" ? value : fallback);
export const objectOr = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOr = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const idOf = (value: unknown): string | undefined =>
  typeof value === "number" ? String(value) : stringOr(value, "") || undefined;

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : value === undefined || value === null ? "" : printJson(value, 2);
}

export function tokenCount(value: unknown): number | null {
  const count = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return typeof count === "number" && Number.isInteger(count) && count >= 0 && count < 1e12 ? count : null;
}

/** Anthropic counts cached input apart from the rest. Docket's input includes it. */
export function anthropicTokens(usage: unknown): Tokens {
  const count = (name: string): number | null => tokenCount(objectOr(usage)[name]);
  const [uncached, read, written] = [
    count("input_tokens"),
    count("cache_read_input_tokens"),
    count("cache_creation_input_tokens"),
  ];
  return {
    input_tokens: uncached === null ? null : uncached + (read ?? 0) + (written ?? 0),
    cache_read_tokens: read,
    cache_write_tokens: written,
    output_tokens: count("output_tokens"),
  };
}

export const dollars = (value: unknown): number | undefined => {
  const amount = value instanceof LosslessNumber ? Number(String(value)) : value;
  return typeof amount === "number" && amount >= 0 && amount < 1e6 ? amount : undefined;
};

/** The object or list in a string of JSON. Any other value is returned as it is. */
export function unquoted(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return scanJson(value).depth > limits.jsonDepth ? value : parseJson(value);
  } catch {
    return value;
  }
}
