import type { ReactNode } from "react";
import type { InputEvent } from "@/lib/contracts/events";
import type { PendingCall } from "@/lib/contracts/runs";
import { visible } from "@/lib/text/characters";
import { FormError } from "../ui/form";
import { Answers } from "./answers";
import { useSend } from "./use-run";

function eventsFor({ id, needs }: PendingCall): Record<string, (text: string) => InputEvent> {
  if (needs === "confirmation") {
    const confirmation = { type: "user.tool_confirmation", tool_use_id: id } as const;
    return {
      Approve: () => ({ ...confirmation, result: "allow" }),
      Deny: (text) => ({ ...confirmation, result: "deny", deny_message: text.trim() || null }),
    };
  }
  const result = (text: string): InputEvent & { type: "user.custom_tool_result" } => ({
    type: "user.custom_tool_result",
    custom_tool_use_id: id,
    content: text ? [{ type: "text", text }] : [],
  });
  return { "Send the result": result, "Send as an error": (text) => ({ ...result(text), is_error: true }) };
}

interface AnswerCallProps {
  id: string;
  call: PendingCall;
  blocked: string | undefined;
}

/** A tool call that waits for approval, or for the result of a custom tool. */
export function AnswerCall({ id, call, blocked }: AnswerCallProps): ReactNode {
  const { name, server, input, needs } = call;
  const send = useSend(id);
  const field = needs === "confirmation" ? "Reason, if you deny it" : "The tool’s result";
  return (
    <div role="group" aria-label={`Call of ${name}`} className="flex max-w-3xl flex-col gap-2 px-4 py-3">
      <p className="wrap-anywhere">
        {needs === "confirmation" ? "The agent asks to call " : "The agent needs the result of "}
        <strong className="font-medium">{visible(name)}</strong>
        {server && ` on ${server}`}.
      </p>
      {/* Never clipped: a person approves all of it. */}
      <pre className="verbatim rounded-md border bg-panel px-3 py-2">
        {visible(JSON.stringify(input ?? {}, null, 2))}
      </pre>
      <Answers
        field={field}
        answers={Object.entries(eventsFor(call)).map(([label, eventOf]) => ({
          label,
          send: (text) => send.mutate(eventOf(text)),
        }))}
        blocked={blocked}
        busy={send.isPending || send.isSuccess}
      />
      <FormError submission={send} />
    </div>
  );
}
