import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readSkill } from "@/lib/skill-file";
import { compileProject } from "../../compiler/compile";
import { sha256 } from "../../platform/crypto";
import { scratchFolder } from "../../testing/folders";
import { observationsOf, observed } from "../../testing/observations";
import { runDocket, spawnDocket } from "../../testing/processes";
import { fullProject, smallProject, sourceFiles, writeProject } from "../../testing/projects";

const docket = (cwd, ...args) => runDocket(args, { LANG: "tr_TR.UTF-8", TZ: "Asia/Seoul" }, { cwd });
const read = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), "utf8"));
const { release_hash } = compileProject(sourceFiles(fullProject));

function expectWholeGeneration(folder) {
  const pointer = read(folder, ".checkfu/current.json");
  const generation = path.join(folder, pointer.generation);
  expect(fs.readdirSync(generation).sort()).toEqual([
    "compatibility.json",
    "diagnostics.json",
    "inspection.json",
    "release.json",
    "skills.json",
  ]);
  expect(`sha256:${sha256(fs.readFileSync(path.join(generation, "release.json"), "utf8"))}`).toBe(pointer.release_hash);
  return pointer;
}

test("a new project compiles, and git ignores the output", async () => {
  const folder = scratchFolder();
  await docket(folder, "agent", "init", "--name", "Helper");
  expect(JSON.parse((await docket(folder, "agent", "info", ".", "--json")).stdout).agent.name).toBe("Helper");
  expect(fs.existsSync(path.join(folder, ".checkfu"))).toBe(false);
  expect((await docket(folder, "agent", "compile", ".")).code).toBe(0);
  const status = execFileSync("sh", ["-c", "git init -q . 2>/dev/null && git status --short"], { cwd: folder });
  expect(String(status)).toBe("?? agent/\n?? checkfu.json\n?? scenarios/\n");
});

test("concurrent and killed compiles leave a pointer to a whole generation", async () => {
  const folder = writeProject(fullProject);
  const runs = await Promise.all([1, 2, 3].map(() => docket(folder, "agent", "compile", "--json")));
  expect(new Set(runs.map(({ stdout }) => JSON.parse(stdout).generation)).size).toBe(3);
  expect(expectWholeGeneration(folder).release_hash).toBe(release_hash);

  for (const changes of [1, 3, 4]) {
    writeProject({ "agent/instructions.md": `# Support ${changes}` }, folder);
    const { child, ended } = spawnDocket(["agent", "compile"], {}, { cwd: folder });
    let seen = 0;
    const watcher = fs.watch(path.join(folder, ".checkfu/staging"), () => ++seen === changes && child.kill("SIGKILL"));
    await ended;
    watcher.close();
    expectWholeGeneration(folder);
  }
});

test.each(["agent/tools", ".checkfu"])("a link from %s to another folder fails closed", async (link) => {
  const [folder, outside] = [writeProject(smallProject), scratchFolder()];
  fs.symlinkSync(outside, path.join(folder, link));
  expect(await docket(folder, "agent", "compile")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${link}:1: error unsafe_symlink`),
  });
  expect(fs.readdirSync(outside)).toEqual([]);
});

const document = (scenarios, fields) => ({ ...observationsOf(release_hash, scenarios), ...fields });
const both = [observed("greets"), observed("refunds")];

test("a plan is bound to observations, and one failure fails it", async () => {
  const folder = writeProject({
    ...fullProject,
    "good.json": document(both),
    "bad.json": document([both[0], observed("refunds", false)]),
  });
  await docket(folder, "eval", ".");
  const planned = read(folder, ".checkfu/eval-current.json");
  expect(planned).toMatchObject({ status: "planned", release_hash });
  expect(read(folder, planned.generation, "plan.json").scenarios).toHaveLength(2);

  for (const [file, code, status] of [
    ["good.json", 0, "passed"],
    ["bad.json", 1, "failed"],
  ]) {
    expect((await docket(folder, "eval", ".", "--observations", file, "--json")).code).toBe(code);
    const pointer = read(folder, ".checkfu/eval-current.json");
    expect(pointer.status).toBe(status);
    expect(read(folder, pointer.generation, "evidence.json")).toMatchObject({
      status,
      trust: "unverified-caller-reported",
    });
  }
  expect(fs.existsSync(path.join(folder, ".checkfu/current.json"))).toBe(false);
});

test.each([
  ["missing_scenario", document([both[0]])],
  ["duplicate_name", document([...both, both[0]])],
  ["unknown_scenario", document([...both, observed("other")])],
  ["release_mismatch", document(both, { release_hash: `sha256:${"1".repeat(64)}` })],
  ["unknown_key", document(both, { note: "" })],
  ["too_large", JSON.stringify(document(both)) + " ".repeat(2 ** 20)],
  ["not_utf8", Buffer.from(JSON.stringify(document(both)), "utf16le")],
  ["not a regular file", undefined],
])("observations are refused before anything is written: %s", async (cause, content) => {
  const folder = writeProject({ ...fullProject, [content ? "seen.json" : "seen.json/inner"]: content ?? "" });
  expect(await docket(folder, "eval", "--observations", "seen.json")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(fs.existsSync(path.join(folder, ".checkfu"))).toBe(false);
});

test("the guide, skill, schemas and recipes are on disk, and `add` writes nothing", async () => {
  const folder = scratchFolder();
  const { guide, skill, schemas } = JSON.parse((await docket(folder, "agent", "docs", "--json")).stdout);
  expect(fs.readFileSync(guide, "utf8")).toContain("checkfu.json");
  expect(readSkill(fs.readFileSync(skill, "utf8"), { folder: "checkfu-agent-authoring" }).problems).toEqual([]);
  expect(read(schemas[0].path).required).toEqual(["name", "harness", "model_routing_profile", "environment"]);
  const { data } = JSON.parse((await docket(folder, "add", "--list", "--json")).stdout);
  expect(data).toHaveLength(5);
  for (const { name } of data) expect((await docket(folder, "add", name)).stdout).toMatch(/^# .*```/s);
  expect(fs.readdirSync(folder)).toEqual([]);
});
