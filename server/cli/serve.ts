import { log } from "../platform/log";
import { openServices } from "../platform/services";
import { readSettings, type Settings } from "../platform/settings";
import { CliError, exitCodes } from "./errors";

export function onLost(error: Error): void {
  log.fatal({ err: error }, "stopping");
  process.exit(1);
}

function closeOnSignal(close: () => Promise<void>): void {
  let closing: Promise<void> | undefined;
  const stop = (signal: string): void => {
    // Under npm, one Ctrl-C arrives twice.
    if (!closing) log.info({ signal }, "finishing the work in progress");
    closing ??= close().then(() => process.exit(0), onLost);
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
}

function refuseEmbedded({ databaseUrl }: Settings, what: string): void {
  if (!databaseUrl)
    throw new CliError(
      `${what} needs DATABASE_URL. The embedded database serves one process, which runs its own jobs.`,
      exitCodes.usage,
    );
}

export async function serve({ jobs, adoptSecrets = false }: { jobs: boolean; adoptSecrets?: boolean }): Promise<void> {
  const settings = { ...readSettings(), runsJobs: jobs, adoptSecrets };
  if (!jobs) refuseEmbedded(settings, "--no-jobs");
  console.log(
    `Opening ${settings.databaseUrl ? "the PostgreSQL database" : `the database in ${settings.dataDir}`} and migrating…`,
  );
  // The database starts in its own thread while the rest of the code loads. `startServer` reports its failure.
  const opening = openServices(settings, onLost);
  opening.catch(() => {});
  const [{ startServer }, { loadPages }] = await Promise.all([import("../api/server"), import("../api/pages")]);
  const server = await startServer(settings, { opening, loadPages });
  closeOnSignal(server.close);
  console.log(`\nDocket is running at ${server.url}`);
  if (server.setupUrl) console.log(`\nCreate the admin with this one-time link:\n\n  ${server.setupUrl}\n`);
}

export async function work(): Promise<void> {
  const settings = readSettings();
  refuseEmbedded(settings, "A worker");
  const { startJobs } = await import("../api/jobs");
  const services = await openServices(settings, onLost);
  const stopJobs = await startJobs(services).catch(async (error: unknown) => {
    await services.close();
    throw error;
  });
  closeOnSignal(() => stopJobs().then(services.close));
  console.log("Docket’s worker is running");
}
