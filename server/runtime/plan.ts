// What an open invocation needs next. This is the whole of recovery: a resumed run plans as a fresh one does.
import type { Choice, ControlType } from "@/lib/receipts/control";
import { mayBeRepeated, needsConsentInFork } from "./check-spec";
import type { OpenInvocation } from "./ledger";
import type { Action } from "./sdk";
import type { Entry } from "./store";

/** An action that brings its runner down would otherwise be taken over without end. */
const ATTEMPTS_UNASKED = 3;

interface Worker {
  runId: string;
  claimId: string;
  claimOwnerId: string;
  /** For a spec that limits its own attempts, and so never needs a person to. */
  limitsOwnAttempts?: boolean;
}

export interface Situation extends Worker {
  isFork: boolean;
  view: unknown;
  receiptTypes: string[];
}

export interface Plan {
  entries: Entry[];
  /** The attempt to perform once the entries are stored. */
  attempt?: number;
  waiting?: string;
}

export function controlOf(
  runId: string,
  { invocationId, selectionId, actionId, attempts }: OpenInvocation,
  type: ControlType,
  fields: { consent?: string; [name: string]: unknown } = {},
): Entry {
  return {
    type,
    key: `${invocationId}:${type}:${fields.consent ? "consent-" : ""}${attempts}`,
    body: JSON.stringify({ type, runId, actionId, invocationId, selectionId, ...fields }),
  };
}

function askConsent(runId: string, invocation: OpenInvocation, question: string): Plan {
  const { invocationId, attempts } = invocation;
  const choice = (label: string, run: boolean): Choice => ({
    label,
    type: "action.decided",
    body: { invocationId, run },
  });
  const choices = [choice(attempts > 0 ? "Run it again" : "Run it", true), choice("Stop the run", false)];
  const consent = attempts > 0 ? "repeat" : "fork";
  return { entries: [controlOf(runId, invocation, "human.requested", { consent, question, choices })] };
}

function start(
  { kind }: Action,
  invocation: OpenInvocation,
  { runId, claimId, claimOwnerId }: Worker,
  first: Entry[] = [],
): Plan {
  const attempt = invocation.attempts + 1;
  const started = controlOf(runId, invocation, "action.started", { kind, claimId, claimOwnerId, attempt });
  return { entries: [...first, started], attempt };
}

/** For an action whose last attempt ended with its runner. */
export function planRepeat(action: Action, invocation: OpenInvocation, worker: Worker): Plan {
  const ask = (why: string): Plan => askConsent(worker.runId, invocation, `'${action.id}' ${why} Run it again?`);
  if (!mayBeRepeated(action)) return ask("was started and never finished, so it may already have had its effect.");
  if (invocation.fruitless < ATTEMPTS_UNASKED || worker.limitsOwnAttempts) return start(action, invocation, worker);
  return ask(
    `was started ${invocation.attempts} times, and each time its runner stopped before it finished. The action itself may be the cause.`,
  );
}

function planResponse(action: Action, invocation: OpenInvocation, { runId, view, receiptTypes }: Situation): Plan {
  const { invocationId, selectionId, selectedHead } = invocation;
  const context = { view, invocationId, selectionId, selectedHead };
  if (invocation.response === "not_requested") {
    const request = { question: action.question?.({ view }), choices: action.choices?.(context), receiptTypes };
    return { entries: [controlOf(runId, invocation, "human.requested", request)] };
  }
  return action.responseWhen!(context)
    ? { entries: [controlOf(runId, invocation, "human.responded")] }
    : { entries: [], waiting: `waiting for a correlated response to human action '${action.id}'` };
}

export function plan(action: Action, invocation: OpenInvocation, situation: Situation): Plan {
  const { runId, isFork, view } = situation;
  const { attempts, consent } = invocation;
  if (action.kind === "human" && invocation.response !== "received") return planResponse(action, invocation, situation);

  const control = (type: ControlType, fields?: Record<string, unknown>): Entry =>
    controlOf(runId, invocation, type, fields);
  const responded = control("human.responded", { consent });
  switch (consent) {
    case "given":
      return start(action, invocation, situation, [responded]);
    case "refused":
      return {
        entries: [responded, control("action.failed", { kind: action.kind, error: "a person stopped the run" })],
      };
    case "asked":
      // A person can also answer by recording what happened, after which the action has nothing left to do.
      if (action.kind !== "human" && action.when?.({ view }) === false)
        return { entries: [responded, control("action.superseded", { reason: "it is no longer runnable" })] };
      return { entries: [], waiting: `waiting for a person to decide whether to run action '${action.id}'` };
    case "not_asked":
      // A runner may still be at work on it, and the queue knows.
      if (attempts > 0 && action.execution === "remote") return { entries: [], attempt: attempts };
      if (attempts > 0) return planRepeat(action, invocation, situation);
      return isFork && needsConsentInFork(action)
        ? askConsent(
            runId,
            invocation,
            `This is a fork, and '${action.id}' may change something outside the run. Run it?`,
          )
        : start(action, invocation, situation);
  }
}
