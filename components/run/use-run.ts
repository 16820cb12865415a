import { skipToken, useMutation, useQuery, type UseMutationResult, type UseQueryResult } from "@tanstack/react-query";
import type { InputEvent } from "@/lib/contracts/events";
import type { Run } from "@/lib/contracts/runs";
import type { Session } from "@/lib/contracts/sessions";
import { api, client } from "../api/client";
import { useRefusal } from "../api/viewer";

/** A runner can come or go without a receipt, so these states are polled too. */
const UNSETTLED: (Run["state"] | undefined)[] = ["running", "needs_runner"];

export function useRun(id: string | undefined): UseQueryResult<Run, { message: string }> {
  return useQuery(
    api.runs.get.queryOptions(id ? { id } : skipToken, {
      refetchInterval: ({ state }) => UNSETTLED.includes(state.data?.state) && 3000,
    }),
  );
}

/** Why this person cannot send the session anything. */
export function useInputRefusal({ run, archived_at, erased_receipts }: Session): string | undefined {
  const refusal = useRefusal("sessions:write");
  if (archived_at) return "This session is archived.";
  if (run?.is_trial) return "A trial takes no input. Fork it to go on from it.";
  return erased_receipts > 0 ? "Some of this session’s receipts have been erased, so it cannot go on." : refusal;
}

export function useSend(id: string): UseMutationResult<unknown, Error, InputEvent> {
  return useMutation({ mutationFn: (event: InputEvent) => client.events.send.mutate({ id, events: [event] }) });
}

export function messageEvent(text: string): Extract<InputEvent, { type: "user.message" }> {
  return { type: "user.message", content: [{ type: "text", text }] };
}

/** Two runs side by side, from the first receipt that they do not share. */
export const compareHref = (parent: string, fork: string, at: number): string =>
  `/sessions/compare?a=${parent}&b=${fork}&from=${at + 1}`;
