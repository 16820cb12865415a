import { MASK, maskCredentials } from "@/lib/credentials";

/** Where the text holds keys in the formats that providers publish, in order. */
export async function findProviderKeys(text: string): Promise<(readonly [number, number])[]> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import("@secretlint/core"),
    import("@secretlint/secretlint-rule-preset-recommend"),
    import("@secretlint/profiler"),
  ]);
  // Secretlint times every scan and searches all earlier timings, so each would be slower than the last. It has no switch.
  secretLintProfiler.mark = () => {};
  // The comment filter would let a transcript turn the scan off with `secretlint-disable`.
  const scanners = rules.filter((rule) => rule.meta.type === "scanner").map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content: text, filePath: "session.txt", contentType: "text" },
    options: { config: { rules: scanners } },
  });
  return messages.map(({ range }) => range).sort((a, b) => a[0] - b[0]);
}

/** Replaces what looks like a credential. Mask before clipping: half a key no longer looks like one. */
export async function maskSecrets(text: string): Promise<string> {
  let [masked, position] = ["", 0];
  for (const [start, end] of await findProviderKeys(text)) {
    if (start >= position) masked += text.slice(position, start) + MASK;
    position = Math.max(position, end);
  }
  // Secretlint knows providers' key formats. Ours add Docket's keys, and secrets that only their context gives away.
  return maskCredentials(masked + text.slice(position));
}
