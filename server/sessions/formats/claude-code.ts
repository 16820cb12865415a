import { isObject, printJson, type JsonObject } from "@/lib/text/json";
import { bodyOf, type Body, type Fact, type Image, type Reading } from "./reading";
import { anthropicTokens, objectOr, stringOr } from "./values";

export function blocksOf(content: unknown): JsonObject[] {
  if (content === undefined || content === null) return [];
  return (Array.isArray(content) ? content : [content]).map((block: unknown) =>
    isObject(block) ? block : { type: "text", text: stringOr(block, printJson(block)) },
  );
}

export function joinBlocks(blocks: JsonObject[]): Body {
  const texts: string[] = [];
  const images: Image[] = [];
  for (const block of blocks) {
    const { data, media_type } = objectOr(block.source);
    if (block.type === "image" && typeof data === "string")
      images.push({ mediaType: stringOr(media_type, "image/png"), base64: data });
    else texts.push(stringOr(block.text, printJson(block, 2)));
  }
  return bodyOf(texts.join("\n\n"), images);
}

function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start === -1 || end === -1 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** Claude Code files its own notes as user messages, wrapped in these tags. */
const NOTE_TAGS = new Map([
  ["local-command-stdout", "Command output"],
  ["local-command-stderr", "Command output"],
  ["local-command-caveat", "Context"],
  ["bash-stdout", "Command output"],
  ["task-notification", "Task notification"],
  ["system-reminder", "Context"],
]);

function userFact(record: JsonObject, body: Body): Fact {
  const { text } = body;
  if (record.isCompactSummary === true) return { kind: "compaction", body };
  if (text.startsWith("[Request interrupted by user")) return { kind: "note", name: "Interrupted", body };

  const tag = /^\s*<([a-z-]+)>/.exec(text)?.[1] ?? "";
  const command = tag.startsWith("command-") ? tagged(text, "command-name") : undefined;
  if (command)
    return {
      kind: "user",
      name: "Command",
      body: { ...body, text: `${command} ${tagged(text, "command-args") ?? ""}`.trim() },
    };
  // A person's own words can follow a reminder in the same message. What follows a notification is Claude Code's.
  const isNote = tag === "task-notification" || text.trimEnd().endsWith(">");
  const name = (isNote ? NOTE_TAGS.get(tag) : undefined) ?? (record.isMeta === true ? "Context" : undefined);
  if (!name) return { kind: "user", body };
  const isOneElement = text.indexOf(`</${tag}>`) === text.trimEnd().length - tag.length - 3;
  return { kind: "note", name, body: isOneElement ? { ...body, text: tagged(text, tag) ?? text } : body };
}

const REFUSED = /^(The user doesn't want to (proceed|take this action)|\[Request interrupted by user)/;

function blockFact(block: JsonObject): Fact | undefined {
  const type = stringOr(block.type, "");
  if (type === "thinking") return { kind: "thinking", body: bodyOf(stringOr(block.thinking, "")) };
  if (type === "redacted_thinking") return { kind: "thinking", body: bodyOf("(redacted by the provider)") };
  if (type.endsWith("tool_use") && typeof block.id === "string") {
    return { kind: "tool_call", callId: block.id, name: stringOr(block.name, "Unnamed tool"), input: block.input };
  }
  if (type.endsWith("tool_result") && typeof block.tool_use_id === "string") {
    const body = joinBlocks(blocksOf(block.content));
    if (body.text.startsWith("<tool_use_error>")) body.text = body.text.replace(/<\/?tool_use_error>/g, "");
    const failed = block.is_error === true;
    return { kind: "tool_result", callId: block.tool_use_id, failed, refused: failed && REFUSED.test(body.text), body };
  }
  return undefined;
}

/** One fact for each call, result and thought, and one for each run of text and images between them. */
function messageFacts(content: unknown, prose: (body: Body) => Fact): Fact[] {
  const facts: Fact[] = [];
  let run: JsonObject[] = [];
  const endRun = (): void => {
    if (run.length > 0) facts.push(prose(joinBlocks(run)));
    run = [];
  };
  for (const block of blocksOf(content)) {
    const fact = blockFact(block);
    if (fact) {
      endRun();
      facts.push(fact);
    } else run.push(block);
  }
  endRun();
  return facts.filter((fact) => "callId" in fact || fact.body.images.length > 0 || fact.body.text.trim() !== "");
}

function modelCallOf(record: JsonObject, message: JsonObject): Reading["modelCall"] {
  const id = message.id ?? record.requestId ?? record.uuid;
  // Claude Code writes its own error messages under this name. No model was called.
  if (typeof id !== "string" || message.model === "<synthetic>") return undefined;
  return {
    id,
    model: typeof message.model === "string" ? message.model : null,
    tokens: anthropicTokens(message.usage),
  };
}

function systemFacts(record: JsonObject): Fact[] {
  // A compaction is shown by the summary that follows its boundary.
  if (record.subtype === "compact_boundary") return [];
  if (record.subtype === "api_error")
    return [{ kind: "error", name: "API error", body: bodyOf(stringOr(record.content, printJson(record.error, 2))) }];
  if (typeof record.content !== "string") return [];
  return messageFacts(record.content, (body) =>
    record.subtype === "local_command" ? userFact(record, body) : { kind: "note", name: "System", body },
  );
}

export function readClaudeCodeRecord(record: JsonObject): Reading {
  const message = objectOr(record.message);
  // A subagent with an id has a session of its own, in which it is the main speaker.
  const sidechain = record.isSidechain === true && typeof record.agentId !== "string";
  switch (record.type) {
    case "user":
      return { sidechain, facts: messageFacts(message.content, (body) => userFact(record, body)) };
    case "assistant": {
      const prose = (body: Body): Fact =>
        record.isApiErrorMessage === true ? { kind: "error", name: "API error", body } : { kind: "assistant", body };
      return { sidechain, facts: messageFacts(message.content, prose), modelCall: modelCallOf(record, message) };
    }
    case "system":
      return { sidechain, facts: systemFacts(record) };
    case "custom-title":
      return { facts: [], title: stringOr(record.customTitle, "") };
    default:
      return { facts: [] };
  }
}
