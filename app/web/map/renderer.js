/** The few marks that the map is made of. Places are the map's, and sizes are in pixels. */

/** The canvas is larger than the screen by this on each side, so that a pan can slide it without painting. */
export const OVERHANG_PIXELS = 200;

export class Renderer {
  /**
   * @param {CanvasRenderingContext2D} ctx @param {d3.ZoomTransform} view @param {Box} screen
   * @param {ReturnType<typeof import("./palette.js").readPalette>} palette
   */
  constructor(ctx, view, screen, palette) {
    this.ctx = ctx;
    this.view = view;
    this.screen = screen;
    this.palette = palette;
  }

  /** @param {Point} point @returns {[number, number]} */
  at({ x, y }) {
    return [this.view.applyX(x), this.view.applyY(y)];
  }

  /** @param {Point} point @param {number} margin */
  sees(point, margin) {
    const x = this.view.applyX(point.x);
    const y = this.view.applyY(point.y);
    return x > -margin && y > -margin && x < this.screen.w + margin && y < this.screen.h + margin;
  }

  /** Whether it is on the canvas. @param {Point} point @param {number} margin */
  reaches(point, margin) {
    return this.sees(point, margin + OVERHANG_PIXELS);
  }

  /** @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  glow(point, radius, colour, alpha) {
    if (alpha < 0.01 || !this.reaches(point, radius)) return;
    const [x, y] = this.at(point);
    this.ctx.globalAlpha = Math.min(1, alpha * (this.palette.dark ? 1 : 0.6));
    this.ctx.drawImage(this.palette.glows[colour], x - radius, y - radius, 2 * radius, 2 * radius);
  }

  /** @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  dot(point, radius, colour, alpha) {
    const [x, y] = this.at(point);
    this.ctx.globalAlpha = alpha;
    this.ctx.fillStyle = this.palette.colours[colour];
    if (radius < 0.9) return this.ctx.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    this.ctx.beginPath();
    this.ctx.arc(x, y, radius, 0, 2 * Math.PI);
    this.ctx.fill();
  }

  /** A four-pointed star. @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  sparkle(point, radius, colour, alpha) {
    const [x, y] = this.at(point);
    const waist = 0.16 * radius;
    this.ctx.globalAlpha = alpha;
    this.ctx.fillStyle = this.palette.colours[colour];
    this.ctx.beginPath();
    this.ctx.moveTo(x, y - radius);
    this.ctx.quadraticCurveTo(x + waist, y - waist, x + radius, y);
    this.ctx.quadraticCurveTo(x + waist, y + waist, x, y + radius);
    this.ctx.quadraticCurveTo(x - waist, y + waist, x - radius, y);
    this.ctx.quadraticCurveTo(x - waist, y - waist, x, y - radius);
    this.ctx.fill();
  }

  /** @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  ring(point, radius, colour, alpha, width = 1) {
    this.#stroke(this.palette.colours[colour], alpha, width, () =>
      this.ctx.arc(...this.at(point), radius, 0, 2 * Math.PI),
    );
  }

  /** @param {Dot[]} dots @param {string} colour @param {number} alpha */
  lines(dots, colour, alpha) {
    this.#stroke(this.palette.colours[colour], alpha, 1, () => {
      for (const dot of dots) {
        this.ctx.moveTo(...this.at(dot));
        this.ctx.lineTo(...this.at(dot.from ?? dot));
      }
    });
  }

  /** @param {Point} from @param {Point} to @param {[string, string]} colours At each end. @param {number} alpha */
  arc(from, to, colours, alpha, width = 1) {
    const blend = this.ctx.createLinearGradient(...this.at(from), ...this.at(to));
    colours.forEach((colour, end) => blend.addColorStop(end, this.palette.colours[colour]));
    const side = from.x < to.x ? 0.16 : -0.16;
    const bend = {
      x: (from.x + to.x) / 2 + side * (to.y - from.y),
      y: (from.y + to.y) / 2 - side * (to.x - from.x),
    };
    this.#stroke(blend, alpha, width, () => {
      this.ctx.moveTo(...this.at(from));
      this.ctx.quadraticCurveTo(...this.at(bend), ...this.at(to));
    });
  }

  /** @param {string | CanvasGradient} style @param {number} alpha @param {number} width @param {() => void} trace */
  #stroke(style, alpha, width, trace) {
    this.ctx.globalAlpha = alpha;
    this.ctx.strokeStyle = style;
    this.ctx.lineWidth = width;
    this.ctx.beginPath();
    trace();
    this.ctx.stroke();
  }
}
