// Brings a checkout up to date. It runs before anything is installed, so it imports only Node's own modules.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const root = fileURLToPath(new URL("..", import.meta.url));
const at = (...parts) => path.join(root, ...parts);

/** Runs a Node script from the checkout and rejects unless it exits with 0. */
export function runNode(script, args, { env = {}, stdio = "inherit" } = {}) {
  const quiet = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };
  const child = spawn(process.execPath, [path.resolve(root, script), ...args], {
    cwd: root,
    stdio,
    env: { ...process.env, ...quiet, ...env },
  });
  return new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("exit", (code, signal) =>
      code === 0
        ? resolve()
        : reject(new Error(`${path.basename(script)} ${args[0] ?? ""} ended with ${code ?? signal}`)),
    );
  });
}

function install() {
  if (!process.env.npm_execpath) throw new Error("Run this through npm, for example with `npm start`.");
  // No dependency needs its install script, and Prisma's would download an engine that Docket does not use.
  return runNode(process.env.npm_execpath, [
    "ci",
    "--include=dev",
    "--global=false",
    "--prefix",
    root,
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ]);
}

function generateClient() {
  // Naming any executable as the schema engine stops `prisma generate` from downloading one.
  return runNode("node_modules/prisma/build/index.js", ["generate", "--no-hints"], {
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
  });
}

const withoutZodLocales = {
  name: "without-zod-locales",
  setup: (build) => build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {}" })),
};

async function bundleServer() {
  const { build } = await import("esbuild");
  fs.rmSync(at("dist"), { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: {
      cli: "server/cli/main.ts",
      sdk: "server/runtime/sdk.ts",
      heartbeat: "server/runner/heartbeat.ts",
      "database-worker": "server/platform/database/embedded-worker.ts",
      "packing-worker": "server/receipts/packing-worker.ts",
      "editor-schemas": "server/cli/project/editor-schemas.ts",
    },
    outdir: "dist",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
  });
  const { writeEditorSchemas } = await import(new URL("../dist/editor-schemas.js", import.meta.url));
  writeEditorSchemas();

  await build({
    absWorkingDir: root,
    entryPoints: ["server/cli/quick-main.ts"],
    outfile: "dist/quick-cli.cjs",
    bundle: true,
    minify: true,
    plugins: [withoutZodLocales],
    platform: "node",
    target: "node20",
  });
  const { warmUp, saveCache } = (await import("./quick-cli.mjs")).loadQuickCli();
  await warmUp();
  saveCache();
}

async function buildPages() {
  await runNode("node_modules/next/dist/bin/next", ["build"], { env: { NODE_ENV: "production" } });
  for (const name of fs.readdirSync(at(".next/static"), { recursive: true })) {
    const file = at(".next/static", name);
    if (/\.(js|css)$/.test(name)) fs.writeFileSync(`${file}.gz`, gzipSync(fs.readFileSync(file), { level: 9 }));
  }
}

const steps = {
  install: { label: "Installing dependencies", inputs: ["package-lock.json"], stamp: "node_modules", run: install },
  client: {
    label: "Generating the database client",
    inputs: ["package-lock.json", "prisma/schema.prisma"],
    stamp: "server/platform/database/generated",
    run: generateClient,
  },
  server: {
    label: "Building the server",
    inputs: ["package-lock.json", "lib", "server"],
    stamp: "dist",
    run: bundleServer,
  },
  pages: {
    label: "Building the web app",
    inputs: ["package-lock.json", "next.config.mjs", "app", "components", "lib", "public", "server/api/bridge.ts"],
    stamp: ".next",
    run: buildPages,
  },
};

function fingerprint(inputs) {
  const hash = createHash("sha256");
  const add = (name) => {
    if (name.endsWith(".test.ts") || name.endsWith("/fixtures") || !fs.existsSync(at(name))) return;
    if (fs.statSync(at(name)).isFile()) hash.update(name).update(fs.readFileSync(at(name)));
    else for (const entry of fs.readdirSync(at(name)).sort()) add(`${name}/${entry}`);
  };
  inputs.forEach(add);
  return hash.digest("hex");
}

/** Runs each named step whose inputs have changed since it last finished. */
export async function prepare(names = Object.keys(steps)) {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    throw new Error(`Docket needs Node 20.19 or later, and this is Node ${process.versions.node}.`);
  }
  for (const [index, name] of names.entries()) {
    const { label, inputs, stamp, run } = steps[name];
    const stampFile = at(stamp, ".docket-stamp");
    const wanted = fingerprint(inputs);
    if (fs.existsSync(stampFile) && fs.readFileSync(stampFile, "utf8") === wanted) continue;
    console.error(`[${index + 1}/${names.length}] ${label}…`);
    const started = Date.now();
    fs.rmSync(stampFile, { force: true });
    await run();
    fs.writeFileSync(stampFile, wanted);
    console.error(`      done in ${((Date.now() - started) / 1000).toFixed(1)} s`);
  }
}

export function exitWith(error) {
  console.error(`docket: ${error.message}`);
  process.exit(1);
}
