import fs from "node:fs";
import path from "node:path";

/** The folders that a backup leaves out. It takes every other one. */
export const FOLDERS = {
  database: "database",
  snapshot: "database.snapshot",
  restoring: "restoring",
  replaced: "replaced",
} as const;

export function holdsData(folder: string): boolean {
  const isLeftOut = (name: string): boolean => folder === name || folder.startsWith(`${name}.`);
  return !folder.startsWith(".") && ![...Object.values(FOLDERS), "lost+found", "node_modules"].some(isLeftOut);
}

/** For a file that may vanish while its folder is being read. */
export function missingIsFine(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

export function refuseUnsafeFolder(folder: string): void {
  if (folder.split(path.sep).includes("node_modules")) {
    throw new Error(
      `The data folder ${folder} is inside node_modules, where an install would delete it. Set DOCKET_DATA_DIR.`,
    );
  }
}

export function prepareDataFolder(folder: string): void {
  refuseUnsafeFolder(folder);
  if (fs.existsSync(folder) && !fs.statSync(folder).isDirectory())
    throw new Error(`The data folder ${folder} is a file. Set DOCKET_DATA_DIR to a folder.`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A folder that already holds other files keeps its mode; everything Docket puts in it is owner-only.
  const isOurs = fs.statSync(folder).uid === process.getuid?.() && fs.readdirSync(folder).length === 0;
  if (isOurs) fs.chmodSync(folder, 0o700);
}
