import { endAbandonedUploads } from "../evals/abandoned-uploads";
import { finishEvaluation, trialHandlers } from "../evals/trials/advance";
import { log } from "../platform/log";
import type { Services } from "../platform/services";
import { AUTHORING_KIND, authorWithModel, startAuthoring } from "../proposals/authoring-job";
import { continueVerification } from "../proposals/verification/rounds";
import { driveModelRun } from "../runs/model/drive";
import { startTaskWorker } from "../runs/worker";
import { resumeSubmissions } from "../proposals/git/submit";
import { sweep } from "../erasure/retention";
import { startIndexing } from "../sessions/search/indexer";

export type Stop = () => Promise<void>;

/** Starts one kind of work. Work outside the queue returns a function that stops it. */
type Job = (services: Services) => Promise<Stop | void> | Stop;

/** Does a round of work at the start and then on a timer, one at a time. Stopping waits for the round in hand. */
function every(minutes: number, name: string, round: (services: Services, signal: AbortSignal) => Promise<void>): Job {
  return (services) => {
    const stopping = new AbortController();
    let rounds = Promise.resolve();
    const addRound = (): void => {
      rounds = rounds
        .then(() => round(services, stopping.signal))
        .catch((err: unknown) => log.error({ err }, `${name} failed`));
    };
    addRound();
    const timer = setInterval(addRound, minutes * 60_000);
    return () => {
      clearInterval(timer);
      stopping.abort();
      return rounds;
    };
  };
}

const taskHandlers = {
  run: driveModelRun,
  [AUTHORING_KIND]: authorWithModel,
  ...trialHandlers({ eval: finishEvaluation, reported: finishEvaluation, verification: continueVerification }),
};

/** Every kind of background work. `docket serve` and `docket worker` both start all of it. */
const jobs: Job[] = [
  (services) => startTaskWorker(services, taskHandlers),
  startAuthoring,
  resumeSubmissions,
  startIndexing,
  every(60, "the retention sweep", sweep),
  every(1, "the check for abandoned uploads", endAbandonedUploads),
];

export async function startJobs(services: Services): Promise<Stop> {
  const stops: (Stop | void)[] = [];
  for (const start of jobs) stops.push(await start(services));
  return async () => void (await Promise.all(stops.map((stop) => stop?.())));
}
