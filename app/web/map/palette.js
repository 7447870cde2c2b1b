/** The theme's colours, and a ready-made glow for each, since a gradient a star would be slow. */

import { GALAXIES } from "./layout.js";

const GLOW_PIXELS = 128;

export function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const names = [...GALAXIES, "core", "ink", "soft", "warm", "ground"];
  const colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  const glows = Object.fromEntries(names.map((name) => [name, glowOf(colours[name])]));
  return { colours, glows, dark: document.documentElement.dataset.theme === "dark" };
}

/** @param {string} colour */
function glowOf(colour) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = GLOW_PIXELS;
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const middle = GLOW_PIXELS / 2;
  const gradient = ctx.createRadialGradient(middle, middle, 0, middle, middle, middle);
  for (const share of d3.ticks(0, 1, 10)) {
    gradient.addColorStop(
      share,
      d3
        .rgb(colour)
        .copy({ opacity: (1 - share) ** 2.2 })
        .formatRgb(),
    );
  }
  ctx.fillStyle = gradient;
  ctx.fillRect(0, 0, GLOW_PIXELS, GLOW_PIXELS);
  return canvas;
}
