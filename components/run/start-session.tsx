import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import type { Agent } from "@/lib/contracts/agents";
import { EXAMPLE } from "@/lib/example";
import { api } from "../api/client";
import { SelectField, TextAreaField } from "../ui/fields";
import { FormDialog } from "../ui/form";
import { MissingProfile, useProfileRefusal } from "./missing-profile";
import { messageEvent } from "./use-run";

export function StartSession({ latest, onClose }: { latest: Agent; onClose(): void }): ReactNode {
  const { id, name, version, harness } = latest;
  const router = useRouter();
  const refusal = useProfileRefusal(latest);
  const isModel = harness === "model";
  // An agent in code has no chat, and its trace does not show the answer.
  const view = isModel ? "" : "?view=timeline";
  const create = useMutation(
    api.sessions.create.mutationOptions({ onSuccess: (session) => router.push(`/sessions/${session.id}${view}`) }),
  );
  return (
    <FormDialog
      title={`Start a session of ${name}`}
      description="It keeps the version that it begins with, whatever is saved later."
      action="Start"
      blocked={refusal}
      submission={{ error: create.error, isPending: create.isPending || create.isSuccess }}
      onClose={onClose}
      onSubmit={(value) =>
        create.mutate({
          agent: { type: "agent", id, version: Number(value("version")) },
          initial_events: value("text").trim() ? [messageEvent(value("text"))] : [],
        })
      }
    >
      <MissingProfile refusal={refusal} />
      <TextAreaField
        label={isModel ? "First message" : "Task"}
        name="text"
        placeholder={isModel ? "Optional" : undefined}
        defaultValue={harness === EXAMPLE.harness ? EXAMPLE.task : ""}
        rows={4}
        required={!isModel}
        autoFocus
      />
      <SelectField label="Version" name="version">
        {Array.from({ length: version }, (_, n) => (
          <option key={n} value={version - n}>
            v{version - n}
            {n === 0 && ", the current one"}
          </option>
        ))}
      </SelectField>
    </FormDialog>
  );
}
