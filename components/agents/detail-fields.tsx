import { useId, useState, type ReactNode } from "react";
import { SPEC_ID } from "@/lib/harness-ids";
import { useOffered } from "../run/use-offered";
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
  // A browser suggests only what matches the text in the field, so the default stays out of it.
  const [text, setText] = useState(harness === "model" ? "" : harness);
  const { agents, lacksRunner } = useOffered();
  return (
    <>
      <TextField
        label="Harness"
        name="harness"
        value={text}
        onChange={({ target }) => setText(target.value)}
        placeholder="model"
        help={
          lacksRunner(text.trim() || "model") ? (
            <span className="text-warn">No runner offers this id now. Its sessions will wait for one.</span>
          ) : (
            "For an agent in code, its id. Left empty, Docket calls the model."
          )
        }
        list={list}
        pattern={text === harness ? undefined : ` *${SPEC_ID} *`}
        title="Lower-case letters, digits and hyphens, as in hello-agent"
      />
      <datalist id={list}>
        {agents.map((id) => (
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
