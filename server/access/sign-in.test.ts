import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { operations } from "../api/operations";
import { clientAddress } from "../api/pages";
import { checkExport } from "../testing/check-export";
import { client, useServer } from "../testing/harness";
import { resetPassword } from "./accounts";
import { actorForSignIn } from "./authenticate";
import { invoke } from "./invoke";
import { signInWithOidc, signInWithPassword, signOut } from "./sign-in";

const docket = useServer();
const database = () => docket.server.services.database;
const PASSWORD = "test password";

async function person() {
  const api = await docket.workspace();
  const { email } = await docket.db.principal.findUnique({ where: { id: api.principalId } });
  const signIn = (password = PASSWORD, address = email) => signInWithPassword(database(), { email, password, address });
  return { api, email, signIn };
}

async function call(signIn, operation, input = {}) {
  const actor = await actorForSignIn(docket.db, signIn);
  return invoke(docket.server.services, operation, { actor, via: "browser" }, input);
}

const signOn = (identity) =>
  signInWithOidc(database(), { issuer: "https://id.example.test", subject: randomUUID(), ...identity });
const tokenOf = ({ path }) => path.split("/").at(-1);

test("simultaneous guesses share one limit, which spares other addresses and ends with its window", async () => {
  const { signIn } = await person();
  const codes = await Promise.all(Array.from({ length: 14 }, () => signIn("wrong").catch(({ code }) => code)));
  expect(codes.filter((code) => code === "rate_limited")).toHaveLength(4);
  await expect(signIn()).rejects.toThrow(/too many wrong passwords/);
  await signIn(PASSWORD, "elsewhere");
  await docket.db.signInAttempt.updateMany({ data: { until: new Date(0) } });
  await signIn();
});

test("only the hops that an admin declared can name the client’s address", () => {
  const request = { headers: { "x-forwarded-for": "claimed, 192.0.2.1" }, socket: { remoteAddress: "127.0.0.1" } };
  expect([0, 1].map((proxies) => clientAddress(request, proxies))).toEqual(["127.0.0.1", "192.0.2.1"]);
  expect(clientAddress({ ...request, headers: {} }, 1)).toBe("127.0.0.1");
});

test("signing out, age and a reset each end a sign-in on the server", async () => {
  const { api, email, signIn } = await person();
  const [out, old, reset] = [await signIn(), await signIn(), await signIn()];
  await signOut(docket.db, out);
  await docket.db.signIn.update({ where: { id: old }, data: { createdAt: new Date(Date.now() - 31 * 86_400_000) } });
  const alive = () => Promise.all([out, old, reset].map(async (id) => (await actorForSignIn(docket.db, id)) !== null));
  expect(await alive()).toEqual([false, false, true]);

  const password = await resetPassword(database(), ` ${email.toUpperCase()}`);
  expect(await alive()).toEqual([false, false, false]);
  await expect(signIn()).rejects.toThrow(/password is wrong/);
  const change = { current_password: PASSWORD, new_password: "something else" };
  await expect(call(await signIn(password), operations.me.changePassword, change)).rejects.toThrow(/current password/);
  expect((await api.get("/v1/audit?operation=reset")).data).toMatchObject([{ via: "server", input: { email } }]);
});

test("a cookie does not authorise a write from another site", async () => {
  const send = (headers) => client(docket.server.url).send("POST", "/v1/agents", {}, headers);
  expect((await send({ origin: "http://127.0.0.1:1" })).body.error.message).toMatch(/another site/);
  expect((await send({ "sec-fetch-site": "same-site" })).status).toBe(403);
  expect((await send({ origin: docket.server.url })).status).toBe(401);
});

test("one account holds a role in each workspace, and a key reaches only its own", async () => {
  const [first, second] = [await person(), await person()];
  const token = tokenOf(await second.api.post("/v1/invites", { email: first.email, role: "viewer" }));
  const anonymous = { actor: null, via: "browser" };
  await expect(
    invoke(docket.server.services, operations.invites.accept, anonymous, { token, name: "N", password: "a takeover" }),
  ).rejects.toThrow(/already has an account/);
  await expect(call(await second.signIn(), operations.invites.join, { token })).rejects.toThrow(/invitation is for/);

  const signIn = await first.signIn();
  await call(signIn, operations.invites.join, { token });
  const me = await call(signIn, operations.me.get);
  expect(me).toMatchObject({ role: "viewer", workspace: { id: second.api.workspaceId }, workspaces: { length: 2 } });
  expect((await first.api.get("/v1/me")).workspaces).toHaveLength(1);
  expect((await first.api.send("POST", "/api/trpc/workspaces.open", { id: second.api.workspaceId })).status).toBe(403);

  await second.api.post(`/v1/principals/${me.id}/remove`);
  expect(await actorForSignIn(docket.db, signIn)).toBeNull();
  expect(await call(await first.signIn(), operations.me.get)).toMatchObject({
    role: "admin",
    workspaces: { length: 1 },
  });
});

test("single sign-on takes over from a password that nobody vouched for, and then goes by subject", async () => {
  const { api, email, signIn } = await person();
  const earlier = await signIn();
  await signOn({ subject: "owner", email });
  expect(await actorForSignIn(docket.db, earlier)).toBeNull();
  await expect(signIn()).rejects.toThrow(/password is wrong/);
  await expect(signOn({ email })).rejects.toMatchObject({ code: "conflict" });
  const renamed = await signOn({ subject: "owner", email: "renamed@example.test" });
  expect((await actorForSignIn(docket.db, renamed)).principalId).toBe(api.principalId);

  const { id } = await api.post("/v1/invites", { email: "revoked@example.test", role: "admin" });
  await api.post(`/v1/invites/${id}/revoke`);
  await expect(signOn({ email: "revoked@example.test" })).rejects.toMatchObject({ code: "forbidden" });
});

test("the audit log pages from the newest, filters, verifies and exports", async () => {
  const api = await docket.workspace();
  for (const name of ["A", "B", "C"]) await api.post("/v1/agents", { name, model: "m" });
  await api.post("/v1/workspace", { name: "Renamed" });
  const first = await api.get("/v1/audit?limit=2&operation=AGENTS");
  const rest = await api.get(`/v1/audit?limit=2&operation=agents&page=${first.next_page}`);
  expect([...first.data, ...rest.data].map(({ seq }) => seq)).toEqual([3, 2, 1]);
  expect(rest).toMatchObject({ next_page: null, data: [{ principal: { name: "Admin" }, key: { name: "test" } }] });
  expect(await api.get("/v1/audit/verify")).toMatchObject({ ok: true, count: 4 });
  const { type, body } = checkExport(await api.get("/v1/audit/export")).at(-1);
  expect([type, JSON.parse(body).principal_name]).toEqual(["workspaces.rename", "Admin"]);
});
