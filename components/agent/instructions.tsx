import clsx from "clsx";
import { FileUp, FlaskConical, Search, Undo2 } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useDeferredValue, useRef, useState, type ReactNode } from "react";
import { toast } from "sonner";
import type { Agent } from "@/lib/contracts/agents";
import { formatNumber } from "@/lib/format";
import { limits } from "@/lib/limits";
import { countCharacters } from "@/lib/text/characters";
import { chooseInstructionFile } from "../agents/instruction-file";
import { EvaluateButton } from "../evals/evaluate-button";
import { LazyTryDraft } from "../run/lazy";
import { Button } from "../ui/button";
import { useCommands } from "../ui/commands";
import MarkdownEditor, { type EditorHandle } from "../ui/markdown-editor";
import { Toolbar } from "../ui/page";
import { Switcher } from "../ui/switcher";
import { EditorStatus } from "./editor-status";
import { NewerVersion } from "./newer-version";
import { useWriteRefusal } from "./ownership";
import { Preview } from "./preview";
// Not loaded on demand: until it opened, the first keys of the message would be typed into the instructions.
import { SaveDraft } from "./save-draft";
import { useInstructionDraft } from "./use-instruction-draft";

const modeParser = parseAsStringLiteral(["write", "split", "preview"]).withDefault("write");

export function Instructions({ latest }: { latest: Agent }): ReactNode {
  const state = useInstructionDraft(latest);
  const { draft, text, setDraft } = state;
  const [mode, setMode] = useQueryState("mode", modeParser);
  const [isSaving, setSaving] = useState(false);
  if (isSaving && !draft) setSaving(false);
  const [isTrying, setTrying] = useState(false);
  const editor = useRef<EditorHandle>(null);
  const [topLine, setTopLine] = useState(1);
  const undoOffer = useRef<string | number>(null);
  const settledText = useDeferredValue(text);

  const refusal = useWriteRefusal(latest, "draft");
  const excess = countCharacters(text) - limits.instructionCharacters;
  const cannotSave =
    refusal ??
    (!draft
      ? "There are no changes to save."
      : excess > 0 && `The text is ${formatNumber(excess)} characters over the limit.`);

  const cannotTry = refusal ?? (draft ? cannotSave : "Change the instructions, then try them here before you save.");

  const save = (): void => {
    state.saving.reset();
    setSaving(true);
  };
  const find = (): void => void setMode(mode === "preview" ? "write" : mode).then(() => editor.current?.find());
  const withdrawUndo = (): void => {
    if (undoOffer.current !== null) toast.dismiss(undoOffer.current);
    undoOffer.current = null;
  };
  const offerUndo = (message: string): void => {
    withdrawUndo();
    undoOffer.current = toast(message, { duration: 10_000, action: { label: "Undo", onClick: () => setDraft(draft) } });
  };
  const edit = (typed: string): void => {
    // Bringing the earlier draft back would now replace new work.
    withdrawUndo();
    state.edit(typed);
  };
  const discard = (): void => {
    setDraft(null);
    offerUndo("Draft discarded");
  };
  const loadFile = (): void =>
    chooseInstructionFile((file) => {
      state.edit(file.text);
      offerUndo(`Loaded ${file.name}`);
    });
  useCommands("Instructions", [
    { label: "Review and save", keys: "mod+s", blocked: cannotSave, run: save },
    { label: "Find in the instructions", keys: "mod+f", run: find },
    {
      label: "Switch between writing and preview",
      keys: "mod+e",
      run: () => void setMode(mode === "preview" ? "write" : "preview").then(() => editor.current?.focus()),
    },
    { label: "Replace the text with a file", blocked: refusal, run: loadFile },
    { label: "Try the draft beside the current version", blocked: cannotTry, run: () => setTrying(true) },
    { label: "Discard the draft", blocked: !draft, run: discard },
  ]);

  return (
    <>
      <Toolbar>
        <Switcher
          label="View"
          value={mode}
          onChange={(value) => void setMode(value)}
          options={[
            { value: "write", label: refusal ? "Source" : "Write" },
            { value: "split", label: "Split", className: "max-lg:hidden" },
            { value: "preview", label: "Preview" },
          ]}
        />
        <div className="ml-auto flex items-center gap-1">
          <Button look="ghost" icon={Search} hint="Find" keys="mod+f" onClick={find} />
          <Button
            look="ghost"
            icon={FileUp}
            hint="Replace the text with a file"
            blocked={refusal}
            onClick={loadFile}
            className="max-sm:hidden"
          />
          <Button
            look="ghost"
            icon={Undo2}
            hint="Discard the draft"
            blocked={!draft && "There is no draft to discard."}
            onClick={discard}
          />
          <Button
            icon={FlaskConical}
            aria-label="Try the draft"
            hint="Run it beside the current version"
            blocked={cannotTry}
            onClick={() => setTrying(true)}
            className="ml-1 max-sm:px-0"
          >
            <span className="max-sm:hidden">Try the draft</span>
          </Button>
          <EvaluateButton
            latest={latest}
            version={draft?.baseVersion}
            draft={draft ? { system: text } : undefined}
            blocked={draft ? cannotSave : false}
          />
          <Button
            look="primary"
            hint="See the changes, then save"
            keys="mod+s"
            blocked={cannotSave}
            onClick={save}
            className="ml-1"
          >
            {latest.owner ? "Make a patch" : "Review and save"}
          </Button>
        </div>
      </Toolbar>
      <NewerVersion latest={latest} state={state} onMerge={save} />
      <div className="flex min-h-0 flex-1">
        <div className={clsx("flex min-w-0 flex-1", mode === "preview" && "hidden")}>
          <MarkdownEditor
            ref={editor}
            label="Instructions"
            value={text}
            basis={draft?.baseVersion ?? latest.version}
            undoKey={latest.id}
            placeholder={
              refusal ? "This agent has no instructions." : "Tell the agent who it is and how to work, in Markdown."
            }
            readOnly={Boolean(refusal)}
            autoFocus={!refusal && text === ""}
            onChange={edit}
            onScroll={setTopLine}
          />
        </div>
        {mode !== "write" && <Preview text={text} line={mode === "split" ? topLine : undefined} />}
      </div>
      <EditorStatus latest={latest} text={settledText} hasDraft={draft !== null} refusal={refusal} />
      {isTrying && <LazyTryDraft latest={latest} text={text} onClose={() => setTrying(false)} />}
      {isSaving && draft && <SaveDraft latest={latest} draft={draft} state={state} onClose={() => setSaving(false)} />}
    </>
  );
}
