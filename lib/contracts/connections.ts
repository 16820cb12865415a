import { z } from "zod";
import { contract, id, label, pageOf, paging, timestamp } from "./contract";

const name = z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, `_` or `-`");
const hasNoPassword = (url: string): boolean => !/^https?:\/\/[^/]*@|^\w+:\/\/[^/@]*:[^/]*@/i.test(url);
const address = label(2048).refine(hasNoPassword, "cannot hold a credential: give that as the secret");
export const httpUrl = address.refine(
  (url) => /^https?:\/\//i.test(url) && URL.canParse(url),
  "must be an http or https address",
);
const secret = z
  .string()
  .trim()
  .max(16_384)
  .nullish()
  .describe("Write-only. Left out, it stays, unless the address moves to another host. Null removes it.");

const connectionKinds = ["mcp_http", "mcp_stdio", "git"] as const;

const connection = z.object({
  id,
  type: z.literal("connection"),
  kind: z.enum(connectionKinds),
  name: z.string(),
  url: z.string().nullable(),
  has_secret: z.boolean(),
  created_at: timestamp,
});
export type Connection = z.output<typeof connection>;

export const providers = ["anthropic", "openai", "compatible"] as const;
export type Provider = (typeof providers)[number];

const perMillion = z.number().min(0).max(1e6);
const prices = z
  .strictObject({
    input: perMillion,
    output: perMillion,
    cache_read: perMillion.optional(),
    cache_write: perMillion.optional(),
  })
  .describe("US dollars for a million tokens. Without them, a model's list price is used if Docket knows it.");
export type Prices = z.output<typeof prices>;

const profile = z.object({
  id: z.string().describe("Its key."),
  type: z.literal("routing_profile"),
  provider: z.enum(providers),
  model: z.string(),
  url: z.string(),
  has_secret: z.boolean(),
  prices: prices.nullable(),
  from_environment: z.boolean().describe("Set by DOCKET_MODEL. A stored profile of the same key takes its place."),
});
export type Profile = z.output<typeof profile>;

const testResult = z.object({ ok: z.boolean(), message: z.string() });

export const connectionContracts = {
  list: contract({
    name: "connections.list",
    summary: "List the MCP servers and git remotes that Docket may reach",
    access: "connections:read",
    route: "GET /v1/connections",
    input: z.strictObject({ ...paging, kind: z.enum(connectionKinds).optional() }),
    output: pageOf(connection),
  }),
  save: contract({
    name: "connections.save",
    summary: "Register a Connection, or change the one of this name",
    access: "connections:write",
    route: "POST /v1/connections",
    input: z.strictObject({ name, kind: z.enum(connectionKinds), url: address.nullish(), secret }),
    output: connection,
  }),
  remove: contract({
    name: "connections.remove",
    summary: "Remove a Connection and its secret",
    access: "connections:write",
    route: "DELETE /v1/connections/{id}",
    input: z.strictObject({ id }),
    output: connection,
  }),
  test: contract({
    name: "connections.test",
    summary: "List the tools of an MCP Connection, to see that it works",
    access: "connections:write",
    route: "POST /v1/connections/{id}/test",
    input: z.strictObject({ id }),
    output: testResult,
  }),
};

export const profileContracts = {
  list: contract({
    name: "profiles.list",
    summary: "List the model routing profiles",
    access: "connections:read",
    route: "GET /v1/routing-profiles",
    input: z.strictObject({}),
    output: pageOf(profile),
  }),
  save: contract({
    name: "profiles.save",
    summary: "Create or change a model routing profile",
    access: "connections:write",
    route: "POST /v1/routing-profiles/{key}",
    input: z.strictObject({
      key: name,
      provider: z.enum(providers),
      model: label(256),
      url: httpUrl.nullish().describe("By default, the provider's own. A compatible server needs one."),
      secret,
      prices: prices.nullish(),
    }),
    output: profile,
  }),
  remove: contract({
    name: "profiles.remove",
    summary: "Remove a model routing profile and its key",
    access: "connections:write",
    route: "DELETE /v1/routing-profiles/{key}",
    input: z.strictObject({ key: name }),
    output: z.object({ id: z.string() }),
  }),
  test: contract({
    name: "profiles.test",
    summary: "Send one short message through a profile",
    access: "connections:write",
    route: "POST /v1/routing-profiles/{key}/test",
    input: z.strictObject({ key: name }),
    output: testResult,
  }),
};

export const ADD_A_PROFILE = "An admin can add one under Settings, Models, or set DOCKET_MODEL and DOCKET_MODEL_KEY.";
