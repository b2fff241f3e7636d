// While an explorer fills the window it is enlarged. Pointers and bounding boxes then count the
// window's pixels, and styles, offsets and scroll positions the element's own.

export const CAN_ZOOM = "currentCSSZoom" in Element.prototype;

/** How many of the window's pixels make one of the element's own. */
export const zoomOf = (element: Element) => element.currentCSSZoom ?? 1;

/** The element's box and the window's size, in the element's own pixels. */
export function measure(element: Element) {
  const zoom = zoomOf(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    box: new DOMRect(x / zoom, y / zoom, width / zoom, height / zoom),
    windowWidth: innerWidth / zoom,
    windowHeight: innerHeight / zoom,
  };
}
