import { isDeepStrictEqual } from "node:util";
import { runContracts, type HumanRequest } from "@/lib/contracts/runs";
import { DocketError } from "@/lib/errors";
import type { Choice } from "@/lib/receipts/control";
import { write } from "../access/operation";
import { ANSWER_FIELD } from "../sessions/formats/run";
import { answerKey, openRequests } from "./requests";
import { appendToRun, entryOf, findRun, lockRun, MODEL, wake } from "./run-stream";

interface Answer {
  choice?: string | undefined;
  text?: string | undefined;
  type?: string | undefined;
  body?: object | undefined;
}

function receiptFor({ choices, receipt_types }: HumanRequest, { choice, text, type, body }: Answer): [string, object] {
  const chosen = choices.find(({ label }) => label.toLowerCase() === choice?.toLowerCase());
  if (chosen) {
    if (text && !chosen.textField)
      throw new DocketError("invalid_request", `The choice '${chosen.label}' takes no \`text\`.`);
    return [
      chosen.type,
      { ...chosen.body, ...(chosen.textField && text !== undefined && { [chosen.textField]: text }) },
    ];
  }
  if (choice === undefined && type !== undefined && receipt_types.includes(type)) return [type, { ...body, type }];
  const ways = [
    choices.length > 0 && `a \`choice\` (${choices.map(({ label }) => label).join(", ")})`,
    receipt_types.length > 0 && `a \`type\` (${receipt_types.join(", ")}) with its \`body\``,
  ];
  throw new DocketError("invalid_request", `Answer with ${ways.filter(Boolean).join(" or ")}.`);
}

/** The choice that a receipt amounts to, even if it was written out by hand. */
function choiceOf(choices: Choice[], type: string, body: object): { choice?: string; text?: string } {
  for (const { label, textField, ...offered } of choices) {
    const text: unknown = textField && (body as Record<string, unknown>)[textField];
    const hasText = typeof text === "string" && textField;
    const expected = { ...offered.body, ...(hasText && { [textField]: text }), type: offered.type };
    if (isDeepStrictEqual({ ...body, type }, expected)) return { choice: label, ...(hasText && { text }) };
  }
  return {};
}

export const answerRun = write(runContracts.answer, async (context, input) => {
  const locked = await lockRun(context.db, await findRun(context, input.id));
  if (locked.run.harness === MODEL)
    throw new DocketError("invalid_request", "A model-backed session is answered with events.");
  const { id: streamId, head } = locked.stream;
  const request = (await openRequests(context.db, streamId)).find((each) => each.invocation_id === input.invocation_id);
  if (!request || (locked.session.forkAt ?? 0) >= request.seq)
    throw new DocketError("conflict", "The run is not waiting for this answer. Someone may have given it already.");
  const [type, body] = receiptFor(request, input);
  // Two choices can append the same receipt, so the one that was named goes first.
  const named = request.choices.filter(({ label }) => label.toLowerCase() === input.choice?.toLowerCase());
  const by = { id: context.actor.principalId, name: context.actor.name };
  const about = { by, ...choiceOf([...named, ...request.choices], type, body) };
  const [stored] = await appendToRun(context, locked, [
    entryOf(type, { ...body, [ANSWER_FIELD]: about }, answerKey(request.invocation_id) + head.count),
  ]);
  await wake(context, locked);
  return { seq: stored!.seq };
});

export const resumeRun = write(runContracts.resume, async (context, { id }) => {
  const locked = await lockRun(context.db, await findRun(context, id));
  if (locked.session.isTrial) throw new DocketError("conflict", "A trial takes no input. Fork it to go on from it.");
  await wake(context, locked);
  return { id };
});
