import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { Button } from "../ui/button";
import { controlClass } from "../ui/fields";

interface Answer {
  label: string;
  send(text: string): void;
}

interface AnswersProps {
  /** The name of the text box, if an answer takes text. */
  field: string | undefined;
  answers: Answer[];
  blocked: string | undefined;
  busy: boolean;
  children?: ReactNode;
}

/** The buttons with which a person answers a waiting run, the usual one first. */
export function Answers({ field, answers, blocked, busy, children }: AnswersProps): ReactNode {
  const [text, setText] = useState("");
  return (
    <div className="flex flex-wrap items-start gap-2">
      {field && (
        <textarea
          aria-label={field}
          placeholder={field}
          rows={1}
          value={text}
          onChange={(event) => setText(event.target.value)}
          className={clsx(
            controlClass,
            "field-sizing-content max-h-32 flex-1 basis-full resize-none py-0.75 sm:basis-56",
          )}
        />
      )}
      {answers.map(({ label, send }, index) => (
        <Button
          key={index}
          look={index === 0 ? "primary" : "plain"}
          blocked={blocked}
          busy={busy}
          // The second click of a double click comes before the button is busy, or lands on the next question.
          onClick={({ detail }) => detail < 2 && send(text)}
        >
          {label}
        </Button>
      ))}
      {children}
    </div>
  );
}
