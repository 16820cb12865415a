import { useState, type PointerEvent, type ReactNode, type Ref } from "react";
import { formatDuration, formatTime } from "@/lib/format";
import { Time } from "../../ui/time";
import type { Gap, TimeScale } from "./time-scale";
import type { Zoom } from "./use-zoom";

const percent = (share: number): string => `${100 * share}%`;

/** The left and width of a stretch, cut to the screen so that deep zoom makes nothing huge. */
export function boxOf(from: number, to: number): { left: string; width: string } {
  const [left, right] = [Math.max(0, from), Math.min(1, to)];
  return { left: percent(left), width: percent(right - left) };
}

interface ScaleProps {
  scale: TimeScale;
  zoom: Zoom;
}

const TICKS = [0.25, 0.5, 0.75];

/** The gaps on screen that are wide enough to see, in shares of the screen. */
function gapsShown({ scale, zoom }: ScaleProps): Gap[] {
  return scale.gaps
    .map((gap) => ({ ...gap, from: zoom.across(gap.from), to: zoom.across(gap.to) }))
    .filter(({ from, to }) => to > 0 && from < 1 && to - from > 0.002);
}

/** Lies behind the bars. */
export function Grid(props: ScaleProps): ReactNode {
  return (
    <>
      {TICKS.map((tick) => (
        <div key={tick} className="absolute inset-y-0 border-l" style={{ left: percent(tick) }} />
      ))}
      {gapsShown(props).map(({ from, to, milliseconds }) => (
        <div key={from} className="hatched absolute inset-y-0 flex justify-center pt-2" style={boxOf(from, to)}>
          {to - from > 0.025 && (
            <span className="text-[11px]/3 text-muted [writing-mode:vertical-rl] @max-lg:hidden">
              {formatDuration(milliseconds)} idle
            </span>
          )}
        </div>
      ))}
    </>
  );
}

/** Dragging across it zooms to that stretch. */
export function Ruler({ scale, zoom, ref }: ScaleProps & { ref: Ref<HTMLDivElement> }): ReactNode {
  const [drag, setDrag] = useState<[number, number] | null>(null);
  const shareOf = ({ clientX, currentTarget }: PointerEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.min(1, Math.max(0, (clientX - left) / width));
  };
  const [from, to] = drag ? [Math.min(...drag), Math.max(...drag)] : [0, 0];
  const start = scale.timeAt(zoom.from);
  const labelAt = (tick: number): string => {
    const time = scale.timeAt(zoom.from + tick * zoom.width);
    // Past an hour a duration drops its seconds, and neighbouring labels would read the same.
    return time - start < 3_600_000 ? `+${formatDuration(time - start)}` : formatTime(time, "clock");
  };
  return (
    <div
      ref={ref}
      title="Drag to zoom, or hold Ctrl and scroll"
      className="@container relative flex h-full cursor-col-resize touch-none items-center text-[11px] whitespace-nowrap text-muted tabular-nums select-none"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag([shareOf(event), shareOf(event)]);
      }}
      onPointerMove={(event) => drag && setDrag([drag[0], shareOf(event)])}
      onPointerCancel={() => setDrag(null)}
      onPointerUp={() => {
        if (to - from > 0.01) zoom.show(zoom.from + from * zoom.width, (to - from) * zoom.width);
        setDrag(null);
      }}
    >
      {drag && <div className="absolute inset-y-0 bg-accent-soft" style={boxOf(from, to)} />}
      <Time at={start} style="clock" className="relative" />
      {[...TICKS, 1].map((tick) => (
        <span
          key={tick}
          className={`absolute -translate-x-full pr-1 ${tick === 1 ? "@max-[11rem]:hidden" : tick === 0.25 ? "@max-2xl:hidden" : "@max-sm:hidden"}`}
          style={{ left: percent(tick) }}
        >
          {labelAt(tick)}
        </span>
      ))}
    </div>
  );
}
