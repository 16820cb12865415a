import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { Agent } from "@/lib/contracts/agents";
import { withLineFeeds } from "@/lib/text/characters";
import { DetailFields, detailsFrom, type Details } from "../agents/detail-fields";
import { api } from "../api/client";
import { FormDialog } from "../ui/form";
import { Notice } from "../ui/notice";
import { rememberVersion } from "./use-version";

const FIELDS = ["name", "description", "model", "harness"] as const;

function detailsOf({ name, model, harness, description }: Agent): Details {
  return { name, model: model.id, harness, description: withLineFeeds(description ?? "") };
}

export function EditDetails({ latest, onClose }: { latest: Agent; onClose(): void }): ReactNode {
  const [opened] = useState(detailsOf(latest));
  const now = detailsOf(latest);
  const theirs = FIELDS.filter((field) => now[field] !== opened[field]);
  const update = useMutation(
    api.agents.update.mutationOptions({
      onSuccess(saved) {
        rememberVersion(saved);
        onClose();
      },
    }),
  );
  const submit = (mine: Details): void => {
    // Only what I changed is sent, so that a colleague's change to another field stays.
    const changes = Object.fromEntries(
      FIELDS.filter((field) => mine[field] !== opened[field]).map((field) => [field, mine[field]]),
    );
    update.mutate({ id: latest.id, version: latest.version, ...changes });
  };
  return (
    <FormDialog
      title="Agent details"
      action={`Save as v${latest.version + 1}`}
      submission={update}
      onClose={onClose}
      onSubmit={(value) => submit(detailsFrom(value))}
    >
      <DetailFields {...opened} />
      {theirs.map((field) => (
        <Notice key={field} tone="warn">
          The {field} has just been changed to “{now[field]}”. If you change it too, yours replaces that.
        </Notice>
      ))}
    </FormDialog>
  );
}
