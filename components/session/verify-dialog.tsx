import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { formatCount } from "@/lib/format";
import { describeExportFault, ExportCheck, type ExportVerdict } from "@/lib/receipts/export-check";
import { Copyable } from "../ui/copy";
import { TextAreaField, TextField } from "../ui/fields";
import { FormDialog } from "../ui/form";
import { Notice } from "../ui/notice";

async function exportOf(id: string): Promise<ReadableStream<BufferSource>> {
  const response = await fetch(`/v1/sessions/${id}/export`);
  if (!response.ok) throw new Error(((await response.json()) as { error: Error }).error.message);
  return response.body!;
}

async function verify(
  bytes: ReadableStream<BufferSource>,
  key: string,
  onProgress: (lines: number) => void,
): Promise<ExportVerdict> {
  const check = new ExportCheck((text) => bytesToHex(sha256(utf8ToBytes(text))));
  const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, count] = ["", 0];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) check.addLine(line);
    onProgress((count += lines.length));
    // Lets the page draw between chunks.
    await new Promise((resolve) => setTimeout(resolve));
  }
  check.addLine(rest);
  return check.verdict(key.trim() || undefined);
}

function Outcome({ verdict, isKeyTrusted }: { verdict: ExportVerdict; isKeyTrusted: boolean }): ReactNode {
  if (!verdict.ok) return <Notice tone="bad">Not verified. {describeExportFault(verdict)}</Notice>;
  return (
    <>
      <Notice tone="good">
        Verified {formatCount(verdict.count, "receipt")} and the signed head.{" "}
        {isKeyTrusted
          ? "Your key signed it."
          : "To rule out a forgery, compare its signer below with a key that you trust."}
      </Notice>
      {!isKeyTrusted && <Copyable what="the signer’s key" text={verdict.public_key.trim()} />}
    </>
  );
}

/** The check of `docket verify`, run by the browser on a session's export, or with no `id` on a file. */
export function VerifyDialog({ id, onClose }: { id?: string; onClose(): void }): ReactNode {
  const [lines, setLines] = useState(0);
  const submission = useMutation({
    mutationFn: async ({ file, key }: { file: File; key: string }) =>
      verify(id ? await exportOf(id) : file.stream(), key, setLines),
  });
  return (
    <FormDialog
      title={id ? "Verify in this browser" : "Verify an export"}
      description={
        id
          ? "Your browser downloads the receipts and checks every hash and the signature itself."
          : "Your browser checks every hash and the signature itself. The file is sent nowhere."
      }
      action="Verify"
      submission={submission}
      onClose={onClose}
      onSubmit={(value, data) => submission.mutate({ file: data.get("file") as File, key: value("key") })}
    >
      {!id && (
        <TextField
          label="Export"
          name="file"
          type="file"
          required
          onChange={submission.reset}
          style={{ paddingBlock: 5 }}
        />
      )}
      <TextAreaField
        label="Public key that you trust"
        name="key"
        help="Optional, in PEM. An earlier export’s last line holds it."
        spellCheck={false}
        onChange={submission.reset}
        className="font-mono text-xs"
      />
      {submission.isPending && <p className="text-muted tabular-nums">{formatCount(lines, "line")} read…</p>}
      {submission.data && <Outcome verdict={submission.data} isKeyTrusted={submission.variables.key.trim() !== ""} />}
    </FormDialog>
  );
}
