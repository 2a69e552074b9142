// The mouse, its wheel and the finger.
import { bandsOf, type Scene, shareAt } from './scene.js';
import { lengthOf, type Span } from './spans.js';
import type { Surface } from './surface.js';

/** Turning the wheel by this many pixels doubles the scale. */
const WHEEL_PER_DOUBLING = 150;
const PIXELS_PER_WHEEL_LINE = 33;

/** In pixels: how far from a span a pointer still finds it, and how far a press may move without being a drag. */
function toleranceOf({ pointerType }: PointerEvent): number {
  return pointerType === 'mouse' ? 3 : 12;
}

/** The span at a point of the canvas, or else the longest within `reach`. The nearest of a row's lanes goes first. */
function spanAt(scene: Scene, { offsetX: x, offsetY: y }: MouseEvent, reach: number): Span | undefined {
  const row = Math.floor((y + scene.scrollTop) / scene.rowHeight);
  if (scene.tracks[row] === undefined || x < scene.gutter) return undefined;
  const timeAt = (offset: number): number => scene.view.timeAt(shareAt(scene, x + offset));
  const distance = ({ top, height }: { top: number; height: number }): number => Math.max(top - y, y - top - height);
  for (const { lane } of bandsOf(scene, row).sort((a, b) => distance(a) - distance(b))) {
    const span =
      lane.within(timeAt(0), timeAt(0)).at(-1) ??
      lane.within(timeAt(-reach), timeAt(reach)).sort((a, b) => lengthOf(b) - lengthOf(a))[0];
    if (span) return span;
  }
  return undefined;
}

/** The plain wheel is left to the page. A pinch on a touchpad arrives as the wheel with Ctrl. */
function followWheel({ scene, canvas, hover }: Surface): void {
  const onWheel = (event: WheelEvent): void => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE;
    if (event.ctrlKey || event.metaKey) {
      scene.view.zoom(2 ** ((-event.deltaY * unit) / WHEEL_PER_DOUBLING), Math.max(0, shareAt(scene, event.offsetX)));
      event.preventDefault();
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      scene.view.pan(((event.deltaX || event.deltaY) * unit) / scene.width);
      event.preventDefault();
    }
    hover(undefined);
  };
  canvas.addEventListener('wheel', onWheel, { passive: false });
}

export function followPointer(surface: Surface): void {
  const { scene, canvas, scroller, mark, hover } = surface;
  const { view } = scene;
  let press: { x: number; y: number; timeNs: number; scrollTop: number; isDrag: boolean } | undefined;
  followWheel(surface);
  canvas.addEventListener('pointerdown', ({ button, isPrimary, pointerId, offsetX: x, offsetY: y }) => {
    if (button !== 0 || !isPrimary) return;
    canvas.setPointerCapture(pointerId);
    press = { x, y, timeNs: view.timeAt(shareAt(scene, x)), scrollTop: scroller.scrollTop, isDrag: false };
  });
  canvas.addEventListener('pointermove', (event) => {
    const { offsetX: x, offsetY: y, isPrimary } = event;
    if (!isPrimary) return;
    if (press === undefined) return hover(spanAt(scene, event, toleranceOf(event)), x);
    press.isDrag ||= Math.hypot(x - press.x, y - press.y) > toleranceOf(event);
    if (!press.isDrag) return;
    hover(undefined);
    view.place(press.timeNs, shareAt(scene, x));
    scroller.scrollTop = press.scrollTop + press.y - y;
  });
  canvas.addEventListener('pointerup', (event) => {
    if (press?.isDrag !== false) return;
    mark(spanAt(scene, event, toleranceOf(event)), event.offsetX);
    if (event.pointerType !== 'mouse') surface.revealTip();
  });
  canvas.addEventListener('lostpointercapture', () => {
    press = undefined;
  });
  canvas.addEventListener('pointerleave', () => hover(undefined));
  // Its two presses have marked the span.
  canvas.addEventListener('dblclick', () => scene.marked && view.centre(scene.marked, 3));
}
