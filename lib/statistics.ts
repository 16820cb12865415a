/** Passes out of trials. */
export interface Tally {
  passed: number;
  trials: number;
}

export type Interval = [low: number, high: number];

const Z = 1.959964;

/** Wilson's 95% interval for a rate. */
export function rateInterval({ passed, trials }: Tally): Interval {
  if (trials === 0) return [0, 1];
  const centre = passed + Z ** 2 / 2;
  const reach = Z * Math.sqrt((passed * (trials - passed)) / trials + Z ** 2 / 4);
  return [Math.max(0, (centre - reach) / (trials + Z ** 2)), Math.min(1, (centre + reach) / (trials + Z ** 2))];
}

export const rateOf = ({ passed, trials }: Tally): number => (trials === 0 ? 0 : passed / trials);

/** Newcombe's 95% interval for the rate of `a` less that of `b`. */
export function differenceInterval(a: Tally, b: Tally): Interval {
  const [[aLow, aHigh], [bLow, bHigh]] = [rateInterval(a), rateInterval(b)];
  const [p, q] = [rateOf(a), rateOf(b)];
  return [p - q - Math.hypot(p - aLow, bHigh - q), p - q + Math.hypot(aHigh - p, q - bLow)];
}

/** The chance of each count from `first` on. */
interface Distribution {
  first: number;
  chances: number[];
}

/** How many of the passes would fall to `a` if the trials were dealt out between the two at random. */
function dealt(a: Tally, b: Tally): Distribution {
  const passes = a.passed + b.passed;
  const [first, last] = [Math.max(0, passes - b.trials), Math.min(passes, a.trials)];
  const weights = [1];
  for (let k = first; k < last; k++)
    weights.push((weights.at(-1)! * (a.trials - k) * (passes - k)) / ((k + 1) * (b.trials - passes + k + 1)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first, chances: weights.map((weight) => weight / total) };
}

const NEGLIGIBLE = 1e-18;

function sumOf(x: Distribution, y: Distribution): Distribution {
  const chances = new Array<number>(x.chances.length + y.chances.length - 1).fill(0);
  x.chances.forEach((p, i) => y.chances.forEach((q, j) => (chances[i + j]! += p * q)));
  const matters = (chance: number): boolean => chance > NEGLIGIBLE;
  const start = chances.findIndex(matters);
  return { first: x.first + y.first + start, chances: chances.slice(start, chances.findLastIndex(matters) + 1) };
}

/**
 * An exact, one-sided permutation test: the chance that the first of each pair would pass at least this often in
 * all, if trials were dealt at random within each pair. For one pair it is Fisher's test.
 */
export function chanceOfLead(pairs: [Tally, Tally][]): number {
  const { first, chances } = pairs.map(([a, b]) => dealt(a, b)).reduce(sumOf, { first: 0, chances: [1] });
  const seen = pairs.reduce((sum, [a]) => sum + a.passed, 0);
  return Math.min(
    1,
    chances.slice(Math.max(0, seen - first)).reduce((sum, chance) => sum + chance, 0),
  );
}

export type Direction = "better" | "worse";

export interface Change {
  /** Over all scenarios together, and its two-sided p. */
  overall: Direction | null;
  p: number;
  /** For each scenario by itself. */
  each: (Direction | null)[];
}

const LEVEL = 0.05;
export const OVERALL_LEVEL = LEVEL / 2;

function twoSided(pairs: [Tally, Tally][]): [Direction, number] {
  const [better, worse] = [chanceOfLead(pairs.map(([before, after]) => [after, before])), chanceOfLead(pairs)];
  return [better < worse ? "better" : "worse", Math.min(1, 2 * Math.min(better, worse))];
}

/**
 * What can be claimed of pairs of `[before, after]`. Half of the 5% goes to the test of all scenarios together, and
 * the other half is shared among those whose trials were not all alike, so it holds over the whole report.
 */
export function claimChange(pairs: [Tally, Tally][]): Change {
  const isMixed = ([a, b]: [Tally, Tally]): boolean =>
    a.passed + b.passed > 0 && a.passed + b.passed < a.trials + b.trials;
  const mixed = pairs.filter(isMixed);
  const [direction, p] = twoSided(mixed);
  const each = pairs.map((pair) => {
    const [own, chance] = twoSided([pair]);
    return isMixed(pair) && chance <= LEVEL / 2 / mixed.length ? own : null;
  });
  return { overall: p <= OVERALL_LEVEL ? direction : null, p, each };
}
