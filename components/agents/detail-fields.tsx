import { useQuery } from "@tanstack/react-query";
import { useId, type ReactNode } from "react";
import { TARGET_PREFIX } from "@/lib/target-prefix";
import { api } from "../api/client";
import { TextAreaField, TextField } from "../ui/fields";

export interface Details {
  name: string;
  model: string;
  harness: string;
  description: string;
}

export function detailsFrom(value: (name: string) => string): Details {
  return {
    name: value("name").trim(),
    model: value("model").trim(),
    harness: value("harness").trim() || "model",
    description: value("description"),
  };
}

function HarnessField({ harness }: { harness: string }): ReactNode {
  const list = useId();
  const runners = useQuery(api.runners.list.queryOptions({})).data?.data ?? [];
  const ids = runners.flatMap(({ offers }) => offers.agents.map(({ id }) => id));
  const offered = new Set(ids.filter((id) => !id.startsWith(TARGET_PREFIX)));
  return (
    <>
      <TextField
        label="Harness"
        name="harness"
        // A browser suggests only what matches the text in the field.
        defaultValue={harness === "model" ? "" : harness}
        placeholder="model"
        help="For an agent in code, the id that its runner offers. Left empty, Docket calls the model."
        list={list}
        maxLength={256}
      />
      <datalist id={list}>
        {[...offered].map((id) => (
          <option key={id} value={id} />
        ))}
      </datalist>
    </>
  );
}

export function DetailFields({ name, model, harness, description }: Details): ReactNode {
  return (
    <>
      <TextField label="Name" name="name" defaultValue={name} maxLength={256} required autoFocus />
      <TextAreaField
        label="Description"
        name="description"
        defaultValue={description}
        placeholder="Optional"
        rows={2}
        maxLength={2048}
      />
      <TextField
        label="Model"
        name="model"
        defaultValue={model}
        help="A routing profile, or the id of a model."
        maxLength={256}
        required
      />
      <HarnessField harness={harness} />
    </>
  );
}
