// Writes this version's stored-data fixture, which every later release must open.
import fs from "node:fs";
import path from "node:path";
import { exitWith, root, runNode } from "./prepare.mjs";

const { version } = JSON.parse(fs.readFileSync(path.join(root, "package.json"), "utf8"));
if (fs.existsSync(path.join(root, `server/backup/fixtures/${version}.backup`)))
  exitWith(new Error(`${version} has its fixture, which must stay as it was released. Raise the version first.`));

await runNode("node_modules/vitest/vitest.mjs", ["run", "server/backup/stored-data.test.ts"], {
  env: { DOCKET_WRITE_FIXTURE: "1" },
}).catch(exitWith);
