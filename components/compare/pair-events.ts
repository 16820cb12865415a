import { diffTokens } from "@/lib/text/edits";
import { isPlumbing } from "../session/event-filters";
import type { Look } from "../session/use-outline";

/** The position of each side's event, if it has one here. */
export interface Pair {
  a: number | undefined;
  b: number | undefined;
  /** One side took a step that the other did not, or only one failed. */
  diverges: boolean;
}

export interface Side {
  looks: Look[];
  from: number;
}

const isNote = (look: Look, name: string): boolean => look.kind === "note" && look.name === name;

/** Lines up two timelines by their steps, so that one extra call does not set all the rest askew. */
export function pairEvents(first: Side, second: Side): Pair[] {
  const [left, right] = [first, second].map(({ looks, from }) => {
    // The mark at the start of a fork is not a step that it took.
    const positions = [...looks.keys()].slice(from).filter((position) => !isNote(looks[position]!, "Forked"));
    const told = positions.filter((position) => !isPlumbing(looks[position]!));
    return told.length > 0 ? told : positions;
  }) as [number[], number[]];
  const stepsOf = (positions: number[], { looks }: Side): string[] =>
    positions.map((position) => `${looks[position]!.kind} ${looks[position]!.name}`);

  const pairs: Pair[] = [];
  let [l, r] = [0, 0];
  const keepUntil = (end: number): void => {
    while (l < end) {
      const [a, b] = [left[l++]!, right[r++]!];
      pairs.push({ a, b, diverges: first.looks[a]!.failed !== second.looks[b]!.failed });
    }
  };
  for (const { from, to, newTo } of diffTokens(stepsOf(left, first), stepsOf(right, second))) {
    keepUntil(from);
    // A fork asks again what its parent had already asked. That stands alone, so that the answers face each other.
    if (l < to && isNote(first.looks[left[l]!]!, "Question"))
      pairs.push({ a: left[l++], b: undefined, diverges: true });
    if (r < newTo && isNote(second.looks[right[r]!]!, "Question"))
      pairs.push({ a: undefined, b: right[r++], diverges: true });
    while (l < to || r < newTo)
      pairs.push({ a: l < to ? left[l++] : undefined, b: r < newTo ? right[r++] : undefined, diverges: true });
  }
  keepUntil(left.length);
  return pairs;
}
