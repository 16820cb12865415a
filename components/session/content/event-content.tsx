import { useMemo, type ReactNode } from "react";
import type { EventDetail } from "@/lib/contracts/sessions";
import { formatNumber } from "@/lib/format";
import { visible, withoutAnsi } from "@/lib/text/characters";
import { CopyButton } from "../../ui/copy";
import { Markdown } from "../../ui/markdown";
import { Properties, Section } from "../../ui/page";
import { DownloadBody } from "../detail-pane";
import { isMessage } from "../event-kinds";
import { CollapsedImage } from "./collapsed-image";
import { DataSection } from "./data-section";
import { Replacements } from "./file-changes";
import { toolSections, type ToolSection } from "./tool-sections";

type Part = Omit<ToolSection, "style"> & { style: ToolSection["style"] | "prose"; seq: number; failed: boolean };

function partsOf({ event, fields, result }: EventDetail): Part[] {
  const { kind, seq, failed } = event;
  const style = isMessage(event) || kind === "thinking" || kind === "compaction" ? "prose" : "data";
  const isSpan = event.span_key !== null && (kind === "span" || kind === "model" || kind === "error");
  const parts: Part[] =
    kind === "tool"
      ? toolSections(fields).map((section) => ({ ...section, seq, failed: false }))
      : fields.map(({ content }) => ({
          title: isSpan ? "Span" : "Text",
          content,
          style,
          seq,
          failed: failed && !isSpan,
        }));
  if (isSpan && failed) {
    const content = { text: event.preview, length: event.preview.length, images: [] };
    parts.unshift({ title: "Error", content, style: "data", seq, failed });
  }
  if (result)
    parts.push({ title: failed ? "Error" : "Result", content: result, style: "data", seq: event.result!.seq, failed });
  return parts;
}

function drawingOf({ style, edits, content: { text } }: Part): ReactNode {
  if (edits) return <Replacements edits={edits} />;
  if (style === "prose") return <Markdown kind="message" text={withoutAnsi(text)} />;
  if (style !== "command") return undefined;
  return (
    <pre className="verbatim flex gap-2 rounded-md border bg-subtle px-3 py-2">
      <span aria-hidden className="text-muted select-none">
        $
      </span>
      <span className="min-w-0 font-medium">{visible(text)}</span>
    </pre>
  );
}

/** A message's text, or a call's arguments and result. */
export function EventContent({ id, detail }: { id: string; detail: EventDetail }): ReactNode {
  const all = useMemo(() => partsOf(detail), [detail]);
  const brief = all.filter(({ style }) => style === "brief");
  const parts = all.filter(({ style }) => style !== "brief");
  // Under a long argument, such as an edit that was never made, the error would be out of sight.
  const isErrorFirst = parts.some(({ style, failed }) => !failed && style !== "command");
  const shown = isErrorFirst ? parts.toSorted((a, b) => Number(b.failed) - Number(a.failed)) : parts;
  return (
    <>
      {brief.length > 0 && (
        <Section title="Arguments">
          <Properties
            rows={Object.fromEntries(
              brief.map(({ title, content }) => [
                title,
                <code key={title} className="verbatim">
                  {visible(content.text)}
                </code>,
              ]),
            )}
          />
        </Section>
      )}{" "}
      {shown.map((part) => {
        const index = parts.indexOf(part);
        const {
          title,
          seq,
          failed,
          content: { text, length, images },
        } = part;
        const isClipped = length > text.length;
        const firstImage = parts.slice(0, index).reduce((count, { content }) => count + content.images.length, 0);
        return (
          <DataSection
            key={index}
            {...{ title, text, failed }}
            drawn={drawingOf(part)}
            aside={text && !isClipped && <CopyButton text={text} what={title.toLowerCase()} />}
          >
            {isClipped && (
              <p className="text-xs text-muted">
                The first {formatNumber(text.length)} of {formatNumber(length)} characters.{" "}
                <DownloadBody id={id} seq={seq}>
                  Download the whole receipt
                </DownloadBody>
              </p>
            )}
            {images.map((image, n) => (
              <CollapsedImage key={n} {...{ id, image }} position={detail.event.position} index={firstImage + n} />
            ))}
            {!text && images.length === 0 && <p className="text-muted">Empty</p>}
          </DataSection>
        );
      })}
    </>
  );
}
