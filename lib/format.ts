export function formatNumber(value: number): string {
  return value.toLocaleString("en");
}

export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

let compact: Intl.NumberFormat | undefined;

/** 15.1M for 15,121,271. Unknown is a dash, never 0. */
export function formatCompact(value: number | null): string {
  compact ??= new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  return value === null ? "–" : compact.format(value);
}

/** US dollars, with enough digits to tell small amounts apart. */
export function formatCost(dollars: number | null): string {
  if (dollars === null) return "–";
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const [size, unit] = bytes < 1e6 ? [1e3, "kB"] : bytes < 1e9 ? [1e6, "MB"] : [1e9, "GB"];
  return `${(bytes / size).toFixed(1)} ${unit}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours === 0) return `${minutes}m ${seconds % 60}s`;
  return hours < 48 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" } as const;
const day = { year: "numeric", month: "short", day: "numeric" } as const;
const TIME_STYLES = {
  clock: { ...clock, second: "2-digit" },
  date: { ...day, ...clock },
  full: { ...day, ...clock, second: "2-digit" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export type TimeStyle = keyof typeof TIME_STYLES;

const timeFormats: Partial<Record<TimeStyle, Intl.DateTimeFormat>> = {};

/** In the reader's zone, which is always named: when clocks go back, one hour happens twice. */
export function formatTime(time: string | number, style: TimeStyle): string {
  return (timeFormats[style] ??= new Intl.DateTimeFormat("en-US", TIME_STYLES[style])).format(new Date(time));
}
