import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect } from "vitest";
import { permissionNames, permissionsOf } from "@/lib/roles";
import { storeKey } from "../access/keys";
import { createWorkspace } from "../access/setup";
import { startServer } from "../api/server";
import { openServices } from "../platform/services";
import { readSettings } from "../platform/settings";
import { databaseSettings } from "./folders";

export function client(url, key) {
  const send = async (method, path, body, headers = {}) => {
    const raw = typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), "content-type": "application/json", ...headers },
      body: raw || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("application/json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  };
  const ok = async (...args) => {
    const response = await send(...args);
    expect(response.status, response.text.slice(0, 500)).toBe(200);
    return response.body ?? response.text;
  };
  return {
    key,
    send,
    get: (path) => ok("GET", path),
    post: (path, body = {}, headers) => ok("POST", path, body, headers),
    async import(file) {
      const result = await ok("POST", "/v1/imports", file);
      return { ...result, id: result.session_ids[0], path: `/v1/sessions/${result.session_ids[0]}` };
    },
  };
}

export const ADMIN_SETTINGS = {
  DOCKET_ADMIN_EMAIL: "admin@example.test",
  DOCKET_ADMIN_PASSWORD: "a test password",
  DOCKET_API_KEY: "test-key-of-the-first-admin-0123456789",
};

export const startWithoutPages = (settings) =>
  startServer(settings, {
    loadPages: async () => (_, response) => response.writeHead(404).end(),
    opening: openServices(settings, console.error),
  });

/** The real API on a real database. Its pages are the browser tests' business. */
export async function startApi(env = {}) {
  const settings = readSettings({
    ...(await databaseSettings(env.DOCKET_DATA_DIR)),
    PORT: "0",
    DOCKET_LOG_LEVEL: "error",
    ...env,
  });
  return startWithoutPages(settings);
}

/** One server for a test file, with a fresh workspace for each test that asks. */
export function useServer() {
  const docket = {
    server: undefined,
    get db() {
      return docket.server.services.database.db;
    },
    async workspace() {
      const { url, services } = docket.server;
      const admin = {
        workspace: "Test",
        name: "Admin",
        email: `${randomUUID()}@example.test`,
        password: "test password",
      };
      const { actor } = await services.database.transaction((db) => createWorkspace(db, admin));
      const { workspaceId, principalId } = actor;
      const key = `test-${randomUUID()}`;
      await storeKey(docket.db, { workspaceId, principalId, name: "test", scopes: permissionNames }, key);
      const api = client(url, key);
      const service = async (role, scopes = permissionsOf(role)) => {
        const { id } = await api.post("/v1/principals", { name: `A ${role}`, role });
        const { secret } = await api.post("/v1/api-keys", { name: role, principal_id: id, scopes });
        return { ...client(url, secret), principalId: id };
      };
      return { ...api, workspaceId, principalId, service };
    },
  };
  beforeAll(async () => void (docket.server = await startApi()));
  afterAll(() => docket.server?.close());
  return docket;
}
