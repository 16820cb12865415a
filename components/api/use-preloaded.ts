import { useEffectEvent, useLayoutEffect, useState } from "react";

/** Data that came with the document. `data` is never there: it carries the type. */
export type Preloaded<Data> = { json: string; data?: Data } | null;

const used = new WeakSet<object>();

/**
 * Has `remember` put the data in the cache, and returns true when the page can draw from it. That happens only in the
 * browser, whose cache is one person's, and only once, since Back would bring the same data again.
 */
export function usePreloaded<Data>(preloaded: Preloaded<Data>, remember: (data: Data) => void): boolean {
  const [isReady, setReady] = useState(() => !preloaded || used.has(preloaded));
  const take = useEffectEvent(() => {
    if (!preloaded || used.has(preloaded)) return;
    used.add(preloaded);
    remember(JSON.parse(preloaded.json) as Data);
    setReady(true);
  });
  useLayoutEffect(() => take(), []);
  return isReady;
}
