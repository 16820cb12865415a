import clsx from "clsx";
import Link from "next/link";
import { useLayoutEffect, useRef, useState, type ReactNode } from "react";
import type { Pages } from "../api/use-pages";
import { Button } from "./button";
import { Notice } from "./notice";
import { Failure, Loading } from "./states";
import { useStepping } from "./use-stepping";
import { VirtualList } from "./virtual-list";

interface ListProps<Item> {
  label: string;
  noun: string;
  pages: Pages<Item>;
  rowHeight: number;
  empty: ReactNode;
  children(item: Item): ReactNode;
}

interface PagedListProps<Item> extends Omit<ListProps<Item>, "children"> {
  current: number | null;
  goTo(index: number): void;
  children(item: Item, index: number): ReactNode;
}

const ROWS_AHEAD = 20;
const rowClass = "w-full border-b px-4 text-left hover:bg-subtle focus-visible:-outline-offset-2";

function PagedList<Item>({
  label,
  noun,
  pages,
  rowHeight,
  empty,
  current,
  goTo,
  children,
}: PagedListProps<Item>): ReactNode {
  const { items, error } = pages;
  const step = useStepping(noun, items?.length ?? 0, current, goTo);
  if (!items) return error ? <Failure error={error} onRetry={pages.retry} /> : <Loading />;
  return (
    <>
      {error && (
        <Notice tone="bad" banner actions={<Button onClick={pages.retry}>Try again</Button>}>
          {error.message}
        </Notice>
      )}
      {items.length === 0 ? (
        empty
      ) : (
        <VirtualList
          label={label}
          count={items.length}
          rowHeight={rowHeight}
          current={current}
          onStep={step}
          onRange={(_, last) => last >= items.length - ROWS_AHEAD && pages.loadMore()}
        >
          {(index) => children(items[index]!, index)}
        </VirtualList>
      )}
    </>
  );
}

/** A list whose rows each open a page. */
export function LinkList<Item>({
  hrefOf,
  children,
  ...list
}: ListProps<Item> & { hrefOf(item: Item): string }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [current, setCurrent] = useState<number | null>(null);
  const scroller = (): HTMLElement | null | undefined => frame.current?.querySelector("section");
  const goTo = (index: number): void => {
    const link = frame.current?.querySelector<HTMLElement>(`[data-index="${index}"] a`);
    (link ?? scroller())?.focus({ preventScroll: true });
    setCurrent(index);
  };
  // The browser restores only the document's own scroll position, so Back finds this one in its history entry.
  const keepPlace = (listTop = 0): void => history.replaceState({ ...history.state, listTop }, "");
  const hasItems = list.pages.items !== undefined;
  useLayoutEffect(() => {
    const top = (history.state as { listTop?: number } | null)?.listTop;
    if (!hasItems || !top) return;
    scroller()?.scrollTo({ top });
    keepPlace();
  }, [hasItems]);
  return (
    <div ref={frame} className="flex min-h-0 flex-1 flex-col">
      <PagedList {...list} current={current} goTo={goTo}>
        {(item, index) => (
          <Link
            href={hrefOf(item)}
            prefetch={false}
            onFocus={() => setCurrent(index)}
            onNavigate={() => keepPlace(scroller()?.scrollTop)}
            className={clsx(rowClass, "block")}
          >
            {children(item)}
          </Link>
        )}
      </PagedList>
    </div>
  );
}

interface ChoiceListProps<Item> extends ListProps<Item> {
  isChosen(item: Item): boolean;
  onChoose(item: Item): void;
}

/** A list whose chosen row fills the pane beside it. */
export function ChoiceList<Item>({ isChosen, onChoose, children, ...list }: ChoiceListProps<Item>): ReactNode {
  const items = list.pages.items ?? [];
  const chosen = items.findIndex(isChosen);
  return (
    <PagedList {...list} current={chosen < 0 ? null : chosen} goTo={(index) => onChoose(items[index]!)}>
      {(item, index) => (
        <button
          type="button"
          aria-current={index === chosen}
          onClick={() => onChoose(item)}
          className={clsx(rowClass, "flex flex-col gap-0.5 py-2.5 *:max-w-full lg:aria-[current=true]:bg-selected")}
        >
          {children(item)}
        </button>
      )}
    </PagedList>
  );
}
