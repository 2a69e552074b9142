// The bars are written straight into pixels: the time that takes depends on the canvas, and hardly on the events.
import type { Stretch } from '../../html/data.js';
import { colour } from '../theme.js';
import { bandsOf, rowTop, type Scene, visibleRows } from './scene.js';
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
  const period = Math.round(STRIPE_PERIOD * ratio);

  function paintLane(
    lane: Lane<Stretch>,
    base: number,
    fullHeight: number,
    direction: 1 | -1,
    fill: number,
    stripe = fill,
  ): void {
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
  const [estimate, unrecorded] = [pixelOf('estimate'), pixelOf('unrecorded')];
  for (const [row, track] of visibleRows(scene)) {
    const [rowStart, rowEnd] = [
      Math.round((rowTop(scene, row) + 1) * ratio),
      Math.round((rowTop(scene, row + 1) - 1) * ratio),
    ];
    if (track.unrecorded.spans.length > 0) paintLane(track.unrecorded, rowStart, rowEnd - rowStart, 1, unrecorded);
    for (const band of bandsOf(scene, row)) {
      const [top, bottom] = [Math.round(band.top * ratio), Math.round((band.top + band.height) * ratio)];
      if (band.timed !== band.lane) paintLane(band.lane, top, bottom - top, 1, estimate);
      if (band.kind === 'wait') paintLane(band.lane, bottom - 1, bottom - top, -1, wait, stripe);
      else paintLane(band.timed, top, bottom - top, 1, hold);
    }
  }
}
