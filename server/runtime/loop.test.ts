import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MemoryRun } from "../testing/memory-run";
import { action, assistant, defineAgent, human, merge, receipt, tool } from "./sdk";
import { select } from "./select";
import { Interrupted } from "./store";

const receipts = { "task.requested": receipt(), step: receipt(), answer: receipt(), "task.completed": receipt() };
const view = ({ on }) => ({
  steps: on("step").all(),
  answer: on("answer").last(),
  done: on("task.completed").exists(),
});
const agent = (actions, more = {}) =>
  defineAgent({
    id: "test",
    version: "1",
    receipts,
    view,
    actions: () => actions,
    goal: ({ view }) => view.done,
    ...more,
  });
const finish = (options = {}, build = action) =>
  build("finish", {
    sideEffects: "receipt_only",
    run: ({ emit }) => emit("task.completed", { output: "ok" }),
    ...options,
  });
const killAfter = (run, count) =>
  (run.afterAppend = (appends) => {
    if (appends === count) throw new Interrupted("killed");
  });

describe("selection", () => {
  const run = () => {};
  const pick = (actions, cap) => {
    const { actions: chosen, reason } = select(actions, cap);
    return [chosen.map(({ id }) => id).join(" "), reason];
  };
  test("has four reasons", () => {
    const all = [
      tool("t", { run }),
      action("a", { run }),
      action("b", { run }),
      assistant("s", { run }),
      human("h", {}),
    ];
    expect(pick([])).toEqual(["", "settled"]);
    expect(pick(all)).toEqual(["h s a b t", "priority-order"]);
    expect(pick(all, 2)).toEqual(["h s", "concurrency-cap"]);
    expect(pick([...all, tool("narrow", { run, maxConcurrency: 0.5 })])).toEqual(["h", "concurrency-cap"]);
    expect(pick([...all, tool("alone", { run, exclusive: true })])).toEqual(["alone", "exclusive"]);
  });
});

test("an action leaves the whole trail, and a finished run is left alone", async () => {
  const run = new MemoryRun();
  expect(await run.drive(agent([finish()]))).toMatchObject({ status: "completed" });
  expect(await run.drive(agent([finish()]))).toMatchObject({ status: "completed" });
  expect(run.types.join(" ")).toBe(
    "task.requested run.started action.selected action.started action.output.manifest task.completed action.completed run.completed",
  );
  expect(run.bodies("action.started")[0]).toMatchObject({
    invocationId: expect.stringMatching(/^agent_action_invocation_[0-9a-f]{32}$/),
    selectionId: expect.stringMatching(/^agent_selection_[0-9a-f]{32}$/),
  });
  expect(run.bodies("action.output.manifest")[0]).toMatchObject({ outputCount: 1 });
  expect(run.bodies("run.completed")[0].note).toBe("goal satisfied");
});

test("a run that is killed after any append, or after every one, gives the same outputs, each once", async () => {
  const shapes = fc.array(fc.record({ emits: fc.nat(3), after: fc.nat(3), exclusive: fc.boolean() }), { maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(shapes, async (shape) => {
      const has = (view, id) => view.steps.some((step) => step.id === id);
      const spec = agent([
        ...shape.map(({ emits, after, exclusive }, id) =>
          action(`step-${id}`, {
            sideEffects: "query",
            exclusive,
            when: ({ view }) => !has(view, id) && (after >= id || has(view, after)),
            run({ view, emit }) {
              for (let n = 0; n <= emits; n++) emit("step", { id, n, saw: view.steps.length });
            },
          }),
        ),
        finish({ when: ({ view }) => shape.every((_, id) => has(view, id)) }),
      ]);
      const clean = new MemoryRun();
      await clean.drive(spec);
      for (let count = 1; count <= clean.appends; count++) {
        const run = new MemoryRun();
        killAfter(run, count);
        await expect(run.drive(spec)).rejects.toThrow("killed");
        const selected = run.bodies("action.selected");
        expect(await run.drive(spec)).toMatchObject({ status: "completed" });
        expect(run.bodies("step")).toEqual(clean.bodies("step"));
        expect(run.bodies("task.completed")).toHaveLength(1);
        expect(selected).toEqual(clean.bodies("action.selected").slice(0, selected.length));
        expect(run.bodies("action.selected")).toHaveLength(clean.bodies("action.selected").length);
      }
      // Each worker lives for two appends: one to start the open actions again, and one to get further.
      const run = new MemoryRun();
      do killAfter(run, run.appends + 2);
      while (!(await run.drive(spec).catch(() => null)));
      expect(run.bodies("step")).toEqual(clean.bodies("step"));
    }),
    { seed: 3, numRuns: 60 },
  );
});

describe("an unfinished action", () => {
  async function killedMidAction(options) {
    const calls = [];
    const perform = ({ emit, invocationId }) => (calls.push(invocationId), emit("task.completed", {}));
    const [spec, run] = [agent([finish({ ...options, run: perform })]), new MemoryRun()];
    killAfter(run, 2);
    await expect(run.drive(spec)).rejects.toThrow("killed");
    return { spec, run, calls, stop: await run.drive(spec) };
  }

  test.each([{ sideEffects: "query" }, { sideEffects: "external", idempotent: true }])(
    "%o is repeated",
    async (options) => {
      const { run, calls, stop } = await killedMidAction(options);
      expect(stop.status).toBe("completed");
      expect(run.bodies("action.started").map(({ invocationId }) => invocationId)).toEqual([calls[0], calls[0]]);
    },
  );

  test.each(["local", "remote"])("one that keeps ending its %s runner is left to a person", async (execution) => {
    const [spec, run] = [agent([finish({ sideEffects: "query", execution })]), new MemoryRun()];
    let isFatal = true;
    const remote = async () => (isFatal ? { lost: true } : { outputs: [{ type: "task.completed", body: "{}" }] });
    run.afterAppend = () => {
      if (isFatal && execution === "local" && run.types.at(-1) === "action.started") throw new Interrupted("killed");
    };
    const atRest = () => run.drive(spec, { remote }).catch(atRest);
    for (const attempts of [3, 6]) {
      expect([(await atRest()).status, run.bodies("action.started").length]).toEqual(["blocked", attempts]);
      const { question, choices } = run.bodies("human.requested").at(-1);
      expect(question).toContain(`was started ${attempts} times, and each time its runner stopped`);
      run.give(choices[0].type, choices[0].body);
    }
    isFatal = false;
    expect((await atRest()).status).toBe("completed");
  });

  test.each([{ sideEffects: "external" }, { sideEffects: undefined }])("%o waits for a person", async (options) => {
    const { spec, run, calls, stop } = await killedMidAction(options);
    expect([stop.status, calls]).toEqual(["blocked", []]);
    const [again, refuse] = run.bodies("human.requested")[0].choices;
    const refused = run.fork(Infinity);
    refused.give(refuse.type, refuse.body);
    expect([(await refused.drive(spec)).status, calls]).toEqual(["failed", []]);
    run.give(again.type, again.body);
    expect([(await run.drive(spec)).status, calls.length]).toEqual(["completed", 1]);
  });
});

test("a human action blocks until a correlated receipt arrives", async () => {
  const responseWhen = ({ view, invocationId }) => view.answer?.invocationId === invocationId;
  const perform = ({ view, emit }) => emit("task.completed", { output: view.answer.text });
  const [spec, run] = [agent([finish({ responseWhen, run: perform }, human)]), new MemoryRun()];
  const reason = "waiting for a correlated response to human action 'finish'";
  expect(await run.drive(spec)).toMatchObject({ status: "blocked", reason });
  await run.drive(spec);
  expect(run.bodies("run.blocked")).toHaveLength(1);
  run.give("answer", { invocationId: "another", text: "no" });
  expect((await run.drive(spec)).status).toBe("blocked");
  run.give("answer", { invocationId: run.bodies("human.requested")[0].invocationId, text: "yes" });
  expect((await run.drive(spec)).status).toBe("completed");
  expect([run.bodies("human.responded").length, run.bodies("task.completed")[0].output]).toEqual([1, "yes"]);
});

test("commitWhen drops outputs that a newer receipt has overtaken", async () => {
  const run = new MemoryRun();
  const spec = agent([
    finish({
      commitWhen: ({ view, selectedView }) => view.steps.length === selectedView.steps.length,
      run({ view, emit }) {
        if (view.steps.length === 0) run.give("step", {});
        emit("task.completed", { saw: view.steps.length });
      },
    }),
  ]);
  await run.drive(spec);
  expect(run.bodies("action.superseded")[0].reason).toBe("commit predicate rejected the current receipt-derived view");
  expect(run.bodies("task.completed")).toEqual([{ type: "task.completed", saw: 1 }]);
});

test.each([
  ["an undeclared receipt", ({ emit }) => emit("other", {}), /'other' is not among the receipts/],
  [
    "a refusal that is swallowed",
    async ({ emit }) =>
      Promise.resolve()
        .then(() => emit("other", {}))
        .catch(() => {}),
    /'other'/,
  ],
  ["a number that JSON would lose", ({ emit }) => emit("step", { n: NaN }), /`n` is NaN/],
  ["a throw", () => Promise.reject(new Error("boom")), /'finish' failed: boom/],
  ["no progress", () => {}, /not met in 200 iterations/],
])("%s fails the run", async (_, perform, reason) => {
  const run = new MemoryRun();
  expect(await run.drive(agent([finish({ run: perform })]))).toMatchObject({
    status: "failed",
    reason: expect.stringMatching(reason),
  });
  expect(run.types.at(-1)).toBe("run.failed");
});

test("nothing runnable blocks, and another version is refused untouched", async () => {
  const run = new MemoryRun();
  expect((await run.drive(agent([]))).status).toBe("blocked");
  expect(run.bodies("run.blocked")[0].selection).toBe("settled");
  await expect(run.drive(agent([finish()], { version: "2" }))).rejects.toThrow("belongs to test 1");
  expect(run.types.at(-1)).toBe("run.blocked");
});

test("a fork at any receipt has its own ids, and asks before an external action", async () => {
  const parent = new MemoryRun();
  let effects = 0;
  const perform = ({ emit }) => (effects++, emit("task.completed", {}));
  const spec = agent([finish({ sideEffects: "external", idempotent: true, run: perform })]);
  await parent.drive(spec);
  for (let at = 0; at <= parent.receipts.length; at++) {
    const fork = parent.fork(at);
    const { status } = await fork.drive(spec, { runId: "run_2", isFork: true });
    expect(status).toBe(at > parent.types.indexOf("task.completed") ? "completed" : "blocked");
    for (const { invocationId } of fork.bodies("human.requested"))
      expect(invocationId).not.toBe(parent.bodies("action.started")[0].invocationId);
  }
  expect(effects).toBe(1);
});

test("a merge applies the best candidate once, and records a failure", async () => {
  const policy = {
    id: "longest",
    version: "1",
    candidates: ({ view }) => view.steps.map(({ text }) => ({ id: text })),
    evidence: () => null,
    score: ({ id }) => ({ length: id.length }),
  };
  const texts = ["bb", "a", "ccc"];
  const write = action("write", {
    sideEffects: "receipt_only",
    run: ({ view, emit }) => emit("step", { text: texts[view.steps.length] }),
  });
  const more = {
    onMergeResult: ({ result, emit }) => emit("answer", result.decision),
    goal: ({ view }) => view.steps.length === 3,
  };
  const run = new MemoryRun();
  await run.drive(agent([write], { ...more, mergePolicy: merge(policy) }));
  expect(run.bodies("answer").map(({ candidateId }) => candidateId)).toEqual(["bb", "ccc"]);
  expect(
    run.types
      .filter((type) => type.startsWith("merge."))
      .slice(0, 8)
      .join(" ")
      .replaceAll("merge.", ""),
  ).toBe("started output.manifest selected applied started output.manifest selected skipped");
  const broken = merge({ ...policy, choose: () => ({ candidateId: "nobody" }) });
  expect((await new MemoryRun().drive(agent([write], { ...more, mergePolicy: broken }))).reason).toMatch(
    /'nobody' is not one/,
  );
});
