// The bars are written straight into pixels: the time that takes depends on the canvas, and hardly on the events.
import { colour } from '../theme.js';
import { LINE_HALF, laneHeight, middleOf, type Scene, visibleRows } from './scene.js';
import type { Lane } from './spans.js';

/** However brief a span is, its column gets this share of the lane's height. */
const LEAST_HEIGHT = 0.18;
const STRIPE_PERIOD = 6;

/** A `#rrggbb` colour of the theme as one opaque pixel. */
function pixelOf(name: string): number {
  const rgb = Number.parseInt(colour(name).slice(1), 16);
  return new Uint32Array(Uint8Array.of(rgb >> 16, rgb >> 8, rgb, 255).buffer)[0] as number;
}

/** Replaces all of `image` with the waits and holds. A column is as high as the share of its time that they cover. */
export function paintBars(image: ImageData, scene: Scene): void {
  const { width, height } = image;
  const pixels = new Uint32Array(image.data.buffer).fill(pixelOf('card'));
  const ratio = height / scene.height;
  const left = Math.round(scene.gutter * ratio);
  const shares = new Float32Array(Math.max(width - left, 1));
  const fullHeight = Math.round(laneHeight(scene) * ratio);
  const period = Math.round(STRIPE_PERIOD * ratio);

  function paintLane(lane: Lane, base: number, direction: 1 | -1, fill: number, stripe: number): void {
    lane.addShares(scene.view.fromNs, scene.view.toNs, shares.fill(0));
    for (let level = 0; level < fullHeight; level++) {
      const y = base + level * direction;
      if (y < 0 || y >= height) continue;
      const needed = level < LEAST_HEIGHT * fullHeight ? 0 : (level + 0.5) / fullHeight;
      for (let x = 0, at = y * width + left; x < shares.length; x++, at++) {
        if ((shares[x] as number) > needed) pixels[at] = (x + y) % period < period / 3 ? stripe : fill;
      }
    }
  }

  const [wait, stripe, hold] = [pixelOf('wait'), pixelOf('wait-stripe'), pixelOf('hold')];
  for (const [row, { waits, holds }] of visibleRows(scene)) {
    const middle = middleOf(scene, row);
    paintLane(waits, Math.round((middle - LINE_HALF) * ratio) - 1, -1, wait, stripe);
    paintLane(holds, Math.round((middle + LINE_HALF) * ratio), 1, hold, hold);
  }
}
