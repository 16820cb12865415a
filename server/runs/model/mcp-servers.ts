import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { connectionContracts } from "@/lib/contracts/connections";
import { DocketError, messageOf } from "@/lib/errors";
import { formatCount } from "@/lib/format";
import { oneLine } from "@/lib/text/characters";
import { longWrite } from "../../access/operation";
import { findConnection, secretOf } from "../../connections/connections";
import { newId } from "../../platform/crypto";
import type { Connection } from "../../platform/database/generated/client";
import { despiteOutage } from "../../platform/database/outage";
import {
  connectMcp,
  MCP_TIMEOUT_MS,
  requestMcp,
  type McpRequest,
  type McpResult,
  type McpTool,
} from "../../platform/mcp-request";
import { fetchOnly } from "../../platform/outbound";
import { withoutSecret } from "../../platform/sealed";
import type { Services } from "../../platform/services";
import { callRunner } from "../runners/call-runner";
import { offerOf } from "../tasks";

/** `sent` is false when the request cannot have reached the server. */
export class McpFailure extends Error {
  constructor(
    message: string,
    readonly sent: boolean,
  ) {
    super(message);
  }
}

/** A workspace's MCP Connections, each opened when it is first used. */
export class McpServers {
  private readonly clients = new Map<string, { client: Client; end(): Promise<void> }>();

  constructor(
    private readonly services: Services,
    private readonly workspaceId: string,
    private readonly sessionId: string | null = null,
  ) {}

  async list(connectionId: string): Promise<McpTool[]> {
    return ((await this.request(connectionId, {})) as { tools: McpTool[] }).tools;
  }

  async call(connectionId: string, request: Required<McpRequest>, signal: AbortSignal): Promise<McpResult> {
    return (await this.request(connectionId, request, signal)) as McpResult;
  }

  async close(): Promise<void> {
    for (const { client, end } of this.clients.values())
      await end()
        .catch(() => {})
        .finally(() => client.close());
  }

  private async request(id: string, request: McpRequest, signal?: AbortSignal): Promise<unknown> {
    let [secret, sent] = [null as string | null, false];
    try {
      // Read each time, so that a Connection that an admin removes stops working at once.
      const { database, signals } = this.services;
      const scope = { db: database.db, actor: { workspaceId: this.workspaceId } };
      const connection = await despiteOutage(signal ?? signals.stopping.signal, () => findConnection(scope, id));
      if (connection.kind === "mcp_stdio") return await this.throughRunner(connection, request, signal);
      secret = secretOf(this.services, connection);
      const client = await this.open(connection, secret);
      sent = true;
      const text = JSON.stringify(await requestMcp(client, request, signal));
      return JSON.parse(withoutSecret(text, secret && JSON.stringify(secret).slice(1, -1)));
    } catch (error) {
      if (error instanceof McpFailure) throw error;
      const status = (error as { code?: unknown }).code;
      if (status === 401 || status === 403)
        throw new McpFailure(`it answered ${status}, so check the Connection’s token`, sent);
      // All that `fetch` itself says is "fetch failed".
      const reason = error instanceof TypeError && error.cause ? error.cause : error;
      throw new McpFailure(
        oneLine(withoutSecret(messageOf(reason) || messageOf(error), secret), 400).replace(/\.$/, ""),
        sent,
      );
    }
  }

  private async open({ id, url }: Connection, secret: string | null): Promise<Client> {
    if (!this.clients.has(id)) {
      const { StreamableHTTPClientTransport } = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
      const requestInit = secret ? { headers: { authorization: `Bearer ${secret}` } } : {};
      const transport = new StreamableHTTPClientTransport(new URL(url!), { fetch: fetchOnly(url!), requestInit });
      const end = (): Promise<void> =>
        Promise.race([transport.terminateSession(), new Promise<void>((resolve) => setTimeout(resolve, 1000).unref())]);
      this.clients.set(id, { client: await connectMcp(transport), end });
    }
    return this.clients.get(id)!.client;
  }

  private async throughRunner({ name }: Connection, request: McpRequest, signal?: AbortSignal): Promise<unknown> {
    const { services, workspaceId, sessionId } = this;
    const task = { id: newId("mcp"), workspaceId, sessionId, kind: "mcp", offer: offerOf.connection(name) };
    try {
      const result = await callRunner<{ answer: unknown } | { error: string }>(
        services,
        { ...task, payload: { name, request } },
        MCP_TIMEOUT_MS + 30_000,
        signal,
      );
      if (result && "answer" in result) return result.answer;
      if (result && "waiting" in result)
        throw new McpFailure(
          `no runner offers it. Start one with \`docket runner --mcp FILE\`, whose file defines \`${name}\``,
          false,
        );
      throw new McpFailure(
        result && "error" in result ? oneLine(result.error, 400) : "its runner did not answer",
        true,
      );
    } finally {
      await services.database.db.task.deleteMany({ where: { id: task.id } });
    }
  }
}

export const testConnection = longWrite(connectionContracts.test, async (context, { id }) => {
  if ((await findConnection(context, id)).kind === "git")
    throw new DocketError("invalid_request", "Test a git Connection by syncing its SkillSource.");
  const servers = new McpServers(context.services, context.actor.workspaceId);
  try {
    const tools = await servers.list(id);
    return {
      ok: true,
      message: oneLine(`It has ${formatCount(tools.length, "tool")}: ${tools.map(({ name }) => name).join(", ")}`, 300),
    };
  } catch (error) {
    return { ok: false, message: `It cannot be reached: ${messageOf(error)}.` };
  } finally {
    await servers.close();
  }
});
