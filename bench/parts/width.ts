// Each kind of work through each interface that offers it, on a small input and a large one.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { merge } from "../../lib/text/merge";
import { observationsOf, observed } from "../../server/testing/observations";
import { hardWonSession } from "../../server/testing/transcripts";
import { openBrowser, type Browser } from "../browser";
import { startDocket, type Docket } from "../docket";
import { figure, inTurns, medianTime, newFolder, printTable, progress, time, timed, until } from "../measure";

type Through = Partial<Record<"browser" | "rest" | "cli" | "mcp", () => unknown>>;
type Row = (work: string, through: Through, runs?: number) => Promise<void>;

interface Bench {
  docket: Docket;
  row: Row;
  open(link: string, pattern: string): Promise<number>;
}

const pageOf = (characters: number): string => {
  const lines = Array.from(
    { length: characters / 50 },
    (_, n) => `- Rule ${n}: check order ${(n * 7919) % 1000} before you answer it.\n`,
  );
  return lines.join("").slice(0, characters - 20);
};

async function instructions({ docket, row, open }: Bench, characters: number): Promise<void> {
  const [system, size] = [pageOf(characters), `${figure(characters)} characters`];
  const agent = await docket.call("/v1/agents", { name: "Support", model: "primary", system });
  const { id } = agent;
  let { version } = agent;
  const [route, file] = [`/v1/agents/${id}`, path.join(newFolder(), "AGENTS.md")];
  await row(`Read instructions, ${size}`, {
    browser: () => open(`/agents/${id}`, "Rule 1:"),
    rest: () => docket.call(route),
    cli: () => docket.cli(["agent", "get", id]),
    mcp: () => docket.mcp("agents_get", { id }),
  });
  const next = (): { version: number; system: string } => ({ version: version++, system: system + version });
  const saveFile = (edit = next()): Promise<string> => {
    fs.writeFileSync(file, edit.system);
    return docket.cli(["agent", "update", id, "--version", String(edit.version), "--system-file", file]);
  };
  await row(`Save them, ${size}`, {
    rest: () => docket.call(route, next()),
    cli: () => saveFile(),
    mcp: () => docket.mcp("agents_update", { id, ...next() }),
  });
  const [mine, theirs] = [
    system.replace(/Rule (\d*0):/g, "Rule $1, always:"),
    system.replace(/(Rule \d*5:) check/g, "$1 confirm"),
  ];
  await row(`Merge two edits of every tenth line, ${size} (the page's code, in Node)`, {
    browser: () => timed(() => merge(system, mine, theirs)),
  });
}

async function transcripts(
  { docket, row, open }: Bench,
  name: string,
  textOf: () => string,
  importRuns: number,
): Promise<void> {
  const folder = newFolder();
  const [first, second] = [textOf(), textOf()];
  const file = path.join(folder, "session.jsonl");
  fs.writeFileSync(file, second);
  let id = "";
  await row(
    `Import ${name}`,
    {
      rest: async () => (id = (await docket.call("/v1/imports", first)).session_ids[0]),
      cli: () => docket.cli(["import", file]),
    },
    importRuns,
  );
  await row(`Import it again`, {
    rest: () => docket.call("/v1/imports", first),
    cli: () => docket.cli(["import", file]),
  });
  const route = `/v1/sessions/${id}`;
  await row("Open it", {
    browser: () => open(`/sessions/${id}`, "^(Read|Bash)$"),
    rest: () => docket.call(`${route}/timeline?limit=100`),
    mcp: () => docket.mcp("sessions_timeline", { id, limit: 100 }),
  });
  await row("Export it", {
    rest: () => docket.call(`${route}/export`),
    cli: () => docket.cli(["session", "export", id]),
  });
  fs.writeFileSync(file, await docket.call(`${route}/export`));
  await row("Verify it (the CLI reads the export)", {
    rest: () => docket.call(`${route}/verify`),
    cli: () => docket.cli(["verify", file]),
    mcp: () => docket.mcp("sessions_verify", { id }),
  });
}

function writeProject(scenarios: number, skills = 0): { folder: string; files: { path: string; content: string }[] } {
  const many = (count: number, entry: (n: number) => [string, unknown]): [string, unknown][] =>
    Array.from({ length: count }, (_, n) => entry(n));
  const entries: [string, unknown][] = [
    ["checkfu.json", { name: "bench", harness: "model", model_routing_profile: "primary", environment: "default" }],
    ["agent/instructions.md", `# Bench ${scenarios}\n\n${pageOf(4000)}`],
    ...many(scenarios, (n) => [
      `scenarios/case-${n}.json`,
      { input: `Where is order ${n}?`, expect: { contains: [String(n)] }, trials: 5 },
    ]),
    ...many(skills, (n) => [
      `agent/skills/skill-${n}.json`,
      { description: "Use when asked.", instructions: pageOf(1000) },
    ]),
  ];
  const folder = newFolder();
  const files = entries.map(([name, value]) => ({
    path: name,
    content: typeof value === "string" ? value : JSON.stringify(value),
  }));
  for (const { path: name, content } of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return { folder, files };
}

async function compiling({ docket, row }: Bench, count: number): Promise<void> {
  const { folder, files } = writeProject(0.9 * count - 2, 0.1 * count);
  await row(
    `Compile ${figure(count)} files`,
    {
      rest: () => docket.call("/v1/projects/plan", { files }),
      cli: () => docket.cli(["agent", "compile", folder]),
      mcp: () => docket.mcp("projects_plan", { files }),
    },
    9,
  );
}

/** A report is read from the same rows however it was made, and observations are far quicker to make than trials. */
async function reports({ docket, row, open }: Bench, count: number): Promise<void> {
  const { release_hash } = await docket.call("/v1/projects/apply", { files: writeProject(count).files });
  const scenarios = Array.from({ length: count }, (_, n) => observed(`case-${n}`, n % 7 > 0));
  let id = "";
  const upload = async (): Promise<string> =>
    ({ id } = await docket.call("/v1/evals/observations", observationsOf(release_hash, scenarios)));
  await row(`Upload observations of ${figure(count)} scenarios`, { rest: upload }, 1);
  const read = (): Promise<unknown> =>
    Promise.all([docket.call(`/v1/evals/${id}`), docket.call(`/v1/evals/${id}/scenarios`)]);
  await row("Open that report", {
    browser: () => open(`/evals/${id}`, "case-0"),
    rest: read,
    mcp: () => docket.mcp("evals_scenarios", { id }),
  });
}

async function queue({ docket, row, open }: Bench, from: number, to: number): Promise<void> {
  for (let n = from; n < to; n++) {
    const transcript = hardWonSession({ quietCalls: 0 });
    transcript.records[0].message.content = `Publish release ${n}`;
    await docket.call("/v1/skill-proposals", {
      source_session_ids: (await docket.call("/v1/imports", transcript.text)).session_ids,
    });
  }
  await until(async () => (await docket.call("/v1/skill-proposals?statuses[]=authoring&limit=1")).data.length === 0);
  await row(`Review queue of ${to}`, {
    browser: () => open("/proposals", "publish-release"),
    rest: () => docket.call("/v1/skill-proposals?limit=4"),
    mcp: () => docket.mcp("proposals_list", { limit: 4 }),
  });
}

async function syncing({ docket, row }: Bench, count: number): Promise<void> {
  const [{ id }] = (await docket.call("/v1/skill-sources")).data;
  const sync = (): Promise<unknown> => docket.call(`/v1/skill-sources/${id}/sync`, {});
  await sync();
  const clone = newFolder();
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.test", ...args], {
      cwd: clone,
      stdio: "pipe",
    });
  git("clone", path.join(docket.folder, "skills", `${id}.git`), ".");
  for (let n = 0; n < count; n++) {
    const name = `skill-${count}-${n}`;
    fs.mkdirSync(path.join(clone, "skills", name), { recursive: true });
    fs.writeFileSync(
      path.join(clone, "skills", name, "SKILL.md"),
      `---\nname: ${name}\ndescription: Use when asked.\n---\n\n${pageOf(2000)}`,
    );
  }
  for (const args of [
    ["add", "-A"],
    ["commit", "-m", "Add skills"],
    ["push", "origin", "HEAD"],
  ])
    git(...args);
  await row(`Sync ${count} new skills`, { rest: sync }, 1);
  await row("Sync with no change", { rest: sync });
}

function corpusFiles(corpus: string): string[] {
  const names = fs.readdirSync(corpus, { recursive: true, encoding: "utf8" });
  return names.filter((name) => /^(claude-code|codex)\/.*\.jsonl$/.test(name)).map((name) => path.join(corpus, name));
}

export async function width(corpus: string | undefined): Promise<void> {
  const docket = await startDocket();
  const browser: Browser = await openBrowser(docket);
  const rows: string[][] = [];
  const row: Row = async (work, { browser: inPage, rest, cli, mcp }, runs = 5) => {
    progress(work);
    const cells = [inPage && (await inTurns(3, [inPage as () => Promise<number>]))[0]];
    for (const call of [rest, cli, mcp]) cells.push(call && (await medianTime(runs, call)));
    rows.push([work, ...cells.map((ms) => (ms === undefined ? "" : time(ms)))]);
  };
  const bench = {
    docket,
    row,
    open: async (link: string, pattern: string) => (await browser.visit(docket.url + link, pattern)).ms,
  };
  try {
    await row("Start bare `node`", { cli: () => execFileSync(process.execPath, ["-e", ""], { env: {} }) }, 9);
    for (const characters of [4000, 256_000]) await instructions(bench, characters);
    for (const quietCalls of [20, 10_000])
      await transcripts(
        bench,
        `a transcript of ${figure(quietCalls)} calls`,
        () => hardWonSession({ quietCalls }).text,
        1,
      );
    const files = corpus ? corpusFiles(corpus) : [];
    const megabytes = figure(files.reduce((sum, file) => sum + fs.statSync(file).size, 0) / 1e6, " MB");
    if (corpus)
      await row(
        `Import ${files.length} real transcripts, ${megabytes}`,
        { cli: () => docket.cli(["import", ...files]) },
        1,
      );
    for (const count of [200, 2000]) await compiling(bench, count);
    for (const count of [10, 1000]) await reports(bench, count);
    await queue(bench, 0, 4);
    await queue(bench, 4, 400);
    for (const count of [20, 200]) await syncing(bench, count);
  } finally {
    printTable("Through each interface", ["Work", "Browser", "REST", "CLI", "MCP"], rows);
    await Promise.all([browser.close(), docket.stop()]);
  }
}
