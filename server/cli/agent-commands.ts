import { Option, type Command } from "commander";
import type { Agent } from "@/lib/contracts/agents";
import { messageOf } from "@/lib/errors";
import { readTextFile, wholeNumber } from "./arguments";
import { call, list } from "./client";
import { CliError, exitCodes } from "./errors";
import { printable, printJson, printTable } from "./output";
import { addProjectCommands } from "./project-commands";

interface WriteOptions {
  input?: string;
  name?: string;
  model?: string;
  harness?: string;
  description?: string;
  system?: string;
  systemFile?: string;
  message?: string;
  version?: number;
  json?: boolean;
}

/** Takes an agent's id, or its name in any letter case. */
async function pathOf(given: string): Promise<string> {
  if (/^agent_[0-9a-f]{32}$/.test(given)) return `/v1/agents/${given}`;
  const { data } = await list<Agent>("/v1/agents", Infinity);
  const ids = data.filter(({ name }) => name.toLowerCase() === given.toLowerCase()).map(({ id }) => id);
  if (ids.length === 0)
    throw new CliError(
      `No agent has the id or name "${given}". See \`docket agent list\`.`,
      exitCodes.notFound,
      "not_found",
    );
  if (ids.length > 1)
    throw new CliError(`Several agents are named "${given}". Use an id: ${ids.join(", ")}.`, exitCodes.usage);
  return `/v1/agents/${ids[0]}`;
}

function withWriteOptions(command: Command): Command {
  return command
    .option("--input <json>", "the fields as a JSON object; @FILE reads a file and - standard input")
    .option("--name <name>", "the agent's name")
    .option("--model <model>", "a routing profile or model")
    .option("--harness <id>", "the id of the agent in code that runs it; `model` is Docket's own")
    .option("--description <text>", "what the agent is for")
    .option("--system <text>", 'the instructions; "" clears them')
    .addOption(
      new Option("--system-file <file>", "read the instructions from a Markdown file; - is standard input").conflicts(
        "system",
      ),
    )
    .option("-m, --message <text>", "why, for the history")
    .option("--json", "print the agent as JSON");
}

async function parseInputOption(input: string): Promise<object> {
  const source = input === "-" || input.startsWith("@") ? await readTextFile(input.replace(/^@/, "")) : input;
  try {
    const value: unknown = JSON.parse(source);
    if (typeof value !== "object" || value === null || Array.isArray(value))
      throw new Error("it is another kind of value");
    return value;
  } catch (error) {
    throw new CliError(`--input must be a JSON object: ${messageOf(error)}`, exitCodes.usage);
  }
}

/** Flags take precedence over the fields of `--input`. */
async function fieldsFrom({ input, systemFile, json, ...flags }: WriteOptions): Promise<Record<string, unknown>> {
  const system = systemFile === undefined ? undefined : await readTextFile(systemFile);
  // A failed pipe or redirection leaves an empty file.
  if (system?.trim() === "")
    throw new CliError(
      `${systemFile === "-" ? "Standard input" : systemFile} is empty. For no instructions, pass --system "".`,
      exitCodes.usage,
    );
  return {
    ...(input === undefined ? {} : await parseInputOption(input)),
    ...flags,
    ...(system === undefined ? {} : { system }),
  };
}

function report(agent: Agent, json: boolean | undefined, outcome: string): void {
  if (json) printJson(agent);
  else console.log(printable(`${outcome}: ${agent.name} (${agent.id}) is at version ${agent.version}.`));
}

export function addAgentCommands(program: Command): void {
  const agent = program.command("agent").description("list, read and change agents, and compile their projects");
  addProjectCommands(program, agent);

  agent
    .command("list")
    .description("list agents, newest first")
    .option("--limit <n>", "stop after this many", wholeNumber)
    .option("--json", "print JSON")
    .action(async (options: { limit?: number; json?: boolean }) => {
      const page = await list<Agent>("/v1/agents", options.limit ?? Infinity);
      if (options.json) printJson(page);
      else if (page.data.length === 0)
        console.log("No agents yet. Create one with `docket agent create --name NAME --system-file FILE`.");
      else
        printTable(
          ["ID", "VERSION", "MODEL", "NAME"],
          page.data.map(({ id, version, model, name }) => [id, version, model.id, name]),
        );
    });

  agent
    .command("get <id-or-name>")
    .description("print an agent")
    .option("--version <n>", "an earlier version", wholeNumber)
    .addOption(new Option("--system", "print only the instructions").conflicts("json"))
    .option("--json", "print JSON")
    .action(async (id: string, options: { version?: number; system?: boolean; json?: boolean }) => {
      const found = await call<Agent>("GET", await pathOf(id), { query: { version: options.version } });
      const system = found.system ?? "";
      if (options.json) printJson(found);
      else if (options.system) process.stdout.write(process.stdout.isTTY ? printable(system) : system);
      else {
        const saved = `saved by ${found.change.author.name} at ${found.updated_at}`;
        console.log(
          printable(
            `${found.name} (${found.id})\nVersion ${found.version}, ${saved}\nModel: ${found.model.id}\nOwner: ${found.owner?.name ?? "none"}\nRelease: ${found.release_hash}\n\n${system || "(no instructions)"}`,
          ),
        );
      }
    });

  withWriteOptions(agent.command("create").description("create an agent; the model defaults to `primary`")).action(
    async (options: WriteOptions) => {
      const json = { model: "primary", ...(await fieldsFrom(options)) };
      report(await call<Agent>("POST", "/v1/agents", { json }), options.json, "Created");
    },
  );

  withWriteOptions(agent.command("update <id-or-name>").description("change an agent; fields that you leave out stay"))
    .option("--version <n>", "the version that your change is based on", wholeNumber)
    .action(async (id: string, options: WriteOptions) => {
      const json = await fieldsFrom(options);
      if (json.version === undefined) {
        throw new CliError(
          "Name the version that your change is based on, with --version or in --input. `docket agent get ID` shows it.",
          exitCodes.usage,
        );
      }
      const updated = await call<Agent>("POST", await pathOf(id), { json });
      report(updated, options.json, updated.version === json.version ? "Nothing changed" : "Saved");
    });

  const act = (name: string, description: string, outcome: string): Command =>
    agent
      .command(`${name} <id-or-name>`)
      .description(description)
      .option("--json", "print the agent as JSON")
      .action(async (id: string, options: { owner?: string; principal?: string; json?: boolean }) => {
        const json = { owner: options.owner, principal_id: options.principal };
        report(await call<Agent>("POST", `${await pathOf(id)}/${name}`, { json }), options.json, outcome);
      });
  for (const command of [
    act("adopt", "give an unclaimed agent an owner", "Adopted"),
    act("transfer", "hand an agent to another owner", "Transferred"),
  ]) {
    command
      .requiredOption("--owner <name>", "the source's name, such as project/support")
      .option("--principal <id>", "whose keys it uses; by default, yours");
  }
  act("release", "make an agent unclaimed again", "Released");
  act("archive", "archive an agent for good", "Archived");
}
