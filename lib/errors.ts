/** Each error code with its HTTP status and its `error.type` on the wire. */
export const errorCodes = {
  invalid_request: { status: 400, type: "invalid_request_error" },
  unsupported_format: { status: 400, type: "invalid_request_error" },
  unauthenticated: { status: 401, type: "authentication_error" },
  forbidden: { status: 403, type: "permission_error" },
  not_found: { status: 404, type: "not_found_error" },
  conflict: { status: 409, type: "conflict_error" },
  version_conflict: { status: 409, type: "conflict_error" },
  too_large: { status: 413, type: "request_too_large" },
  unsupported_media_type: { status: 415, type: "invalid_request_error" },
  rate_limited: { status: 429, type: "rate_limit_error" },
  internal: { status: 500, type: "api_error" },
  unavailable: { status: 503, type: "api_error" },
} as const;

export type ErrorCode = keyof typeof errorCodes;

/** A refusal whose message is safe and useful to show to whoever asked. */
export class DocketError extends Error {
  override readonly name = "DocketError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** Ends the message for something that another workspace may have. */
export const NOT_HERE = "in this workspace.";

export function notFound(what: string, id: string | number): DocketError {
  return new DocketError("not_found", `There is no ${what} ${id} ${NOT_HERE}`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
