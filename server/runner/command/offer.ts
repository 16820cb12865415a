import { TARGET_PREFIX } from "@/lib/contracts/evals";
import { parseInput } from "@/lib/contracts/parse-input";
import type { CommandResult, Offers, RunnerTask } from "@/lib/contracts/runners";
import { messageOf } from "@/lib/errors";
import { ADMISSION_TYPE } from "@/lib/receipts/control";
import type { RunPayload } from "../../runs/run-stream";
import { action, defineAgent, receipt, type AgentSpec } from "../../runtime/sdk";
import { LeasedTask } from "../api";
import { say } from "../serve-tasks";
import { removeStaleCopies } from "./copy";
import { admission } from "./install";
import { runTrial, type Finished } from "./run-trial";
import { readTarget, type Target, type TargetFlags } from "./target";

/** A command target as a runner offers it: an agent in code whose one action is a trial. */
export class OfferedTarget {
  readonly offer: Offers["agents"][number];
  private readonly running = new Set<Promise<unknown>>();

  private constructor(private readonly target: Target) {
    this.offer = { id: TARGET_PREFIX + target.name, version: "1", seed: "task.requested" };
  }

  static async open(flags: TargetFlags): Promise<OfferedTarget | undefined> {
    const target = await readTarget(flags);
    if (!target) return undefined;
    await removeStaleCopies((error) => say(`Cannot remove an earlier trial’s copy: ${messageOf(error)}`));
    return new OfferedTarget(target);
  }

  get description(): string {
    const { name, repository, commit } = this.target;
    return `the command target ${name} (${repository.root} at ${commit.slice(0, 12)})`;
  }

  /** Undefined for a run of another agent. */
  specFor(task: RunnerTask): AgentSpec | undefined {
    const { harness, isFork } = task.payload as RunPayload;
    if (harness !== this.offer.id) return undefined;
    const spec = defineAgent({
      id: this.offer.id,
      version: this.offer.version,
      receipts: {
        "task.requested": receipt<{ prompt: string }>(),
        "task.completed": receipt<{ output: string }>(),
        "command.finished": receipt<CommandResult>(),
        "command_target.failed": receipt<{ error: string }>(),
      },
      view: ({ on, chain }) => ({
        admitted: chain().find(({ type }) => type === ADMISSION_TYPE)?.body,
        prompt: on("task.requested").all()[0]?.prompt,
        result: on("command.finished").last(),
        failure: on("command_target.failed").last(),
      }),
      actions: () => [
        action("command", {
          when: ({ view }) => typeof view.prompt === "string",
          // A second attempt only records that the first was lost, so nobody need be asked.
          idempotent: true,
          run: async ({ view, attempt, signal, emit }) => {
            try {
              if (attempt > 1) throw new Error("Its runner stopped in the middle of the trial.");
              const { result, answer } = await this.run(task, view.admitted, view.prompt!, signal);
              if (answer) emit("task.completed", { output: answer });
              emit("command.finished", result);
            } catch (error) {
              emit("command_target.failed", { error: messageOf(error) || "The trial could not be run." });
            }
          },
        }),
      ],
      // Failing here keeps the diff and the log of a command that went wrong, and the action's name out of the error.
      goal({ view: { admitted, result, failure } }) {
        if (admitted?.is_trial !== true || isFork)
          throw new Error("A command target runs only the trials of an evaluation or a verification.");
        const error = failure?.error ?? result?.error;
        if (error) throw new Error(error);
        return result !== undefined;
      },
    });
    return spec as unknown as AgentSpec;
  }

  private run(task: RunnerTask, admitted: unknown, prompt: string, signal: AbortSignal): Promise<Finished> {
    const leased = new LeasedTask(task, signal);
    const trial = runTrial(this.target, {
      ...parseInput(admission, admitted),
      prompt,
      signal,
      upload: (transcript) => leased.upload(transcript),
    });
    this.running.add(trial);
    return trial.finally(() => this.running.delete(trial));
  }

  /** Waits until the trials that were told to stop have cleaned up. */
  async close(): Promise<void> {
    await Promise.allSettled(this.running);
  }
}
