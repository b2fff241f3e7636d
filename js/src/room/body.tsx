import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Props } from "../blocks/types";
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
  const [now, setNow] = useState({ width: 0, height: 0, sidebar: 0 });

  useLayoutEffect(() => {
    const element = body.current as HTMLElement;
    const sidebar = element.firstElementChild as HTMLElement;
    const observer = new ResizeObserver(() => {
      const { offsetWidth: width, offsetHeight: height } = element;
      setNow({ width, height, sidebar: sidebar.offsetWidth });
    });
    for (const each of [element, sidebar]) observer.observe(each);
    return () => observer.disconnect();
  }, [hasSidebar]);

  const style = {
    "--cw-height": height === null ? undefined : `${height}px`,
    "--cw-sidebar": share === null ? undefined : `${100 * share}%`,
    "--cw-gained": `${now.height - USUAL_HEIGHT}px`,
  };
  const [sidebar, panel] = children as unknown[];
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
      {panel}
      {hasSidebar && (
        <Grip label="Height" axis="y" size={now.height} {...HEIGHTS} onResize={setHeight} />
      )}
    </div>
  );
}
