import { expect, test } from "vitest";
import { pairEvents } from "./pair-events";

const side = (...names) => ({
  from: 0,
  looks: names.map((name) => ({ kind: name ? "note" : "assistant", name, failed: false, sidechain: false })),
});

test("a fork lines up with its parent, and differs where a person chose otherwise", () => {
  expect(pairEvents(side("Question", "Approve", null), side("Forked", "Question", "Reject", null))).toEqual([
    { a: 0, b: 1, diverges: false },
    { a: 1, b: 2, diverges: true },
    { a: 2, b: 3, diverges: false },
  ]);
});

test("forking is no difference in itself", () => {
  expect(pairEvents(side("Question"), side("Forked", "Question"))).toEqual([{ a: 0, b: 1, diverges: false }]);
  expect(pairEvents(side("Question"), side("Forked"))).toEqual([{ a: 0, b: undefined, diverges: true }]);
});

test("answers face each other when only the fork's question follows the fork", () => {
  expect(pairEvents(side("Approve"), side("Forked", "Question", "Reject"))).toEqual([
    { a: undefined, b: 1, diverges: true },
    { a: 0, b: 2, diverges: true },
  ]);
});
