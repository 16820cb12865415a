import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { HumanRequest } from "@/lib/contracts/runs";
import { messageOf } from "@/lib/errors";
import { visible } from "@/lib/text/characters";
import { api, client, queryClient } from "../api/client";
import { Button } from "../ui/button";
import { SelectField, TextAreaField } from "../ui/fields";
import { FormDialog, FormError } from "../ui/form";
import { Answers } from "./answers";

interface AnswerRequestProps {
  id: string;
  request: HumanRequest;
  blocked: string | undefined;
}

function parseBody(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text) as Record<string, unknown>;
  } catch (cause) {
    throw new Error(`The body is not JSON. ${messageOf(cause)}`, { cause });
  }
}

function ReceiptAnswer({ id, request, onClose }: AnswerRequestProps & { onClose(): void }): ReactNode {
  const { invocation_id, receipt_types, choices } = request;
  const answer = useMutation({
    mutationFn: async ({ type, body }: { type: string; body: string }) =>
      client.runs.answer.mutate({ id, invocation_id, type, body: parseBody(body) }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Answer with a receipt"
      description="The agent’s code decides whether it answers the question. If not, the run asks again."
      action="Append the receipt"
      submission={answer}
      onClose={onClose}
      onSubmit={(value) => answer.mutate({ type: value("type"), body: value("body") })}
    >
      <SelectField label="Type" name="type" defaultValue={choices[0]?.type}>
        {receipt_types.map((type) => (
          <option key={type}>{type}</option>
        ))}
      </SelectField>
      <TextAreaField
        label="Body"
        name="body"
        help="A JSON object."
        rows={7}
        spellCheck={false}
        className="font-mono text-xs"
        defaultValue={JSON.stringify(choices[0]?.body ?? { invocationId: invocation_id }, null, 2)}
      />
    </FormDialog>
  );
}

/** A question from an agent in code, or from the loop, which asks before it repeats an effect. */
export function AnswerRequest(props: AnswerRequestProps): ReactNode {
  const { id, request, blocked } = props;
  const { invocation_id, action_id, question, choices, receipt_types } = request;
  const [isWriting, setWriting] = useState(false);
  const answer = useMutation(
    // It stays busy until the question is gone. An answer that does not satisfy the agent brings it back.
    api.runs.answer.mutationOptions({
      onSuccess: () => queryClient.invalidateQueries(api.runs.get.queryFilter({ id })),
    }),
  );
  const field = choices.find(({ textField }) => textField)?.textField;
  return (
    <div role="group" aria-label={`Question from ${action_id}`} className="flex max-w-3xl flex-col gap-2 px-4 py-3">
      <p className="font-medium wrap-anywhere whitespace-pre-wrap">
        {visible(question ?? `“${action_id}” is waiting for a person.`)}
      </p>
      <Answers
        field={field}
        answers={choices.map(({ label, textField }) => ({
          label,
          send: (text) => answer.mutate({ id, invocation_id, choice: label, ...(textField && text && { text }) }),
        }))}
        blocked={blocked}
        busy={answer.isPending}
      >
        {receipt_types.length > 0 && (
          <Button look={choices.length > 0 ? "ghost" : "primary"} blocked={blocked} onClick={() => setWriting(true)}>
            Answer with a receipt
          </Button>
        )}
      </Answers>
      <FormError submission={answer} />
      {isWriting && <ReceiptAnswer {...props} onClose={() => setWriting(false)} />}
    </div>
  );
}
