// The wheel, the pointer and the keyboard. They change the scene and ask for it to be drawn.
import { type Scene, shareAt } from './scene.js';
import { spanAt } from './tip.js';
import { type Located, lengthOf, longestWait, stepFrom } from './tracks.js';

/** The timeline's parts, as its input needs them. */
export interface Surface {
  readonly scene: Scene;
  readonly canvas: HTMLCanvasElement;
  /** Scrolls the rows, and has the focus. */
  readonly scroller: HTMLElement;
  /** Outlines a span and describes it, at `x` or else at its middle. */
  mark(located: Located | undefined, x?: number): void;
}

export const ZOOM_STEP = 2;
const PAN_STEP = 0.2;
/** Turning the wheel by this many pixels doubles the scale. */
const WHEEL_PER_DOUBLING = 150;
const PIXELS_PER_WHEEL_LINE = 33;

export function followPointer({ scene, canvas, scroller, mark }: Surface): void {
  const { view } = scene;
  let grip: { timeNs: number; y: number } | undefined;
  canvas.addEventListener(
    'wheel',
    (event) => {
      const share = shareAt(scene, event.offsetX);
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE;
      const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      // Over the names, and when there is no more to zoom out, the wheel scrolls as usual.
      if (share < 0 || (view.isWhole && event.deltaY > 0 && !event.ctrlKey)) return;
      event.preventDefault();
      if (isSideways) view.pan(((event.deltaX || event.deltaY) * unit) / scene.width);
      else view.zoom(2 ** ((-event.deltaY * unit) / WHEEL_PER_DOUBLING), share);
      mark(undefined);
    },
    { passive: false },
  );
  canvas.addEventListener('pointerdown', ({ button, pointerId, offsetX, offsetY }) => {
    if (button !== 0) return;
    canvas.setPointerCapture(pointerId);
    grip = { timeNs: view.timeAt(shareAt(scene, offsetX)), y: offsetY + scroller.scrollTop };
    mark(spanAt(scene, offsetX, offsetY), offsetX);
  });
  canvas.addEventListener('pointermove', ({ offsetX, offsetY }) => {
    mark(grip ? undefined : spanAt(scene, offsetX, offsetY), offsetX);
    if (grip === undefined) return;
    view.place(grip.timeNs, shareAt(scene, offsetX));
    scroller.scrollTop = grip.y - offsetY;
  });
  canvas.addEventListener('lostpointercapture', () => {
    grip = undefined;
  });
  canvas.addEventListener('pointerleave', ({ pointerType }) => pointerType === 'mouse' && mark(undefined));
  canvas.addEventListener('dblclick', ({ offsetX, offsetY }) => {
    const located = spanAt(scene, offsetX, offsetY);
    if (located) view.centre(located.span, 3);
    mark(located);
  });
}

function goToRow({ scene, scroller, mark }: Surface, wanted: number): void {
  const row = Math.min(Math.max(wanted, 0), scene.tracks.length - 1);
  const top = row * scene.rowHeight;
  scene.activeRow = row;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + scene.rowHeight - scene.height), top);
  mark(undefined);
}

export function showLongestWait(surface: Surface): void {
  const longest = longestWait(surface.scene.tracks);
  if (longest === undefined) return;
  goToRow(surface, longest.row);
  surface.scene.view.centre(longest.span, 2);
  surface.mark(longest);
}

function step(surface: Surface, direction: 1 | -1): void {
  const { tracks, view, marked, activeRow } = surface.scene;
  const row = marked?.row ?? activeRow ?? 0;
  const span = tracks[row] && stepFrom(tracks[row], marked?.span, direction, view.fromNs);
  if (span === undefined) return;
  goToRow(surface, row);
  if (span.startNs < view.fromNs || span.endNs > view.toNs)
    view.centre(span, lengthOf(span) > view.lengthNs ? 2 : undefined);
  surface.mark({ row, span });
}

export function followKeys(surface: Surface): void {
  const { scene, scroller, mark } = surface;
  const { view } = scene;
  const zoom = (factor: number) => (): void => {
    view.zoom(factor);
    if (scene.marked) view.centre(scene.marked.span);
  };
  const pan = (share: number) => (): void => {
    view.pan(share);
    mark(undefined);
  };
  const actions: Record<string, () => void> = {
    '+': zoom(ZOOM_STEP),
    '=': zoom(ZOOM_STEP),
    '-': zoom(1 / ZOOM_STEP),
    0: () => view.showAll(),
    arrowleft: pan(-PAN_STEP),
    arrowright: pan(PAN_STEP),
    arrowup: () => goToRow(surface, (scene.activeRow ?? 0) - 1),
    arrowdown: () => goToRow(surface, (scene.activeRow ?? -1) + 1),
    n: () => step(surface, 1),
    p: () => step(surface, -1),
    l: () => showLongestWait(surface),
    escape: () => mark(undefined),
  };
  scroller.addEventListener('keydown', (event) => {
    const action = actions[event.key.toLowerCase()];
    if (action === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
