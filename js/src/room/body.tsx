import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Props } from "../blocks/types";
import { Gained } from "./gained";
import { Grip } from "./grip";

/** As in screen.css. Whatever scrolls has a limit that suits this height. */
const USUAL_HEIGHT = 540;
const HEIGHTS = { least: 380, most: 2400 };
const LEAST_SIDEBAR = 300;
const LEAST_PANEL = 380;

/** The sidebar and the panel, with grips for their divider and their height. */
export function Body({ hasSidebar, children }: Props<{ hasSidebar: boolean }>) {
  const body = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState<number | null>(null);
  const [share, setShare] = useState<number | null>(null);
  const [now, setNow] = useState({ width: 0, height: 0, sidebar: 0, gained: 0 });

  useLayoutEffect(() => {
    const element = body.current as HTMLElement;
    const sidebar = element.firstElementChild as HTMLElement;
    const observer = new ResizeObserver(() => {
      const { offsetWidth: width, offsetHeight: height } = element;
      // A height that follows from the content must not make the content grow.
      const isGiven = getComputedStyle(element).getPropertyValue("--cw-height-is-given");
      const gained = isGiven ? Math.max(height - USUAL_HEIGHT, 0) : 0;
      setNow({ width, height, sidebar: sidebar.offsetWidth, gained });
    });
    for (const each of [element, sidebar]) observer.observe(each);
    return () => observer.disconnect();
  }, [hasSidebar]);

  const style = {
    "--cw-height": height === null ? undefined : `${height}px`,
    "--cw-sidebar": share === null ? undefined : `${100 * share}%`,
    "--cw-more": `${now.gained}px`,
  };
  const [sidebar, panel] = children as ComponentChildren[];
  return (
    <div class="cw-body" ref={body} style={style} data-sized={height === null ? undefined : ""}>
      {sidebar}
      {hasSidebar && (
        <Grip
          label="Width of the partition"
          axis="x"
          size={now.sidebar}
          least={LEAST_SIDEBAR}
          most={Math.max(now.width - LEAST_PANEL, LEAST_SIDEBAR)}
          onResize={(size) => setShare(size && size / now.width)}
        />
      )}
      <Gained.Provider value={now.gained}>{panel}</Gained.Provider>
      {hasSidebar && (
        <Grip label="Height" axis="y" size={now.height} {...HEIGHTS} onResize={setHeight} />
      )}
    </div>
  );
}
