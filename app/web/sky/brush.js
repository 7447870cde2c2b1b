/** The few marks that the map is made of. Places are the map's, and sizes are in pixels. */

/** The canvas is larger than the screen by this on each side, so that a pan can slide it without painting. */
export const OVERHANG_PIXELS = 200;

export class Brush {
  /**
   * @param {CanvasRenderingContext2D} pen @param {d3.ZoomTransform} view @param {Box} screen
   * @param {ReturnType<typeof import("./palette.js").readPalette>} palette
   */
  constructor(pen, view, screen, palette) {
    this.pen = pen;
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
    this.pen.globalAlpha = Math.min(1, alpha * (this.palette.dark ? 1 : 0.6));
    this.pen.drawImage(this.palette.glows[colour], x - radius, y - radius, 2 * radius, 2 * radius);
  }

  /** @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  dot(point, radius, colour, alpha) {
    const [x, y] = this.at(point);
    this.pen.globalAlpha = alpha;
    this.pen.fillStyle = this.palette.colours[colour];
    if (radius < 0.9) return this.pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** A four-pointed star. @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  sparkle(point, radius, colour, alpha) {
    const [x, y] = this.at(point);
    const waist = 0.16 * radius;
    this.pen.globalAlpha = alpha;
    this.pen.fillStyle = this.palette.colours[colour];
    this.pen.beginPath();
    this.pen.moveTo(x, y - radius);
    this.pen.quadraticCurveTo(x + waist, y - waist, x + radius, y);
    this.pen.quadraticCurveTo(x + waist, y + waist, x, y + radius);
    this.pen.quadraticCurveTo(x - waist, y + waist, x - radius, y);
    this.pen.quadraticCurveTo(x - waist, y - waist, x, y - radius);
    this.pen.fill();
  }

  /** @param {Point} point @param {number} radius @param {string} colour @param {number} alpha */
  ring(point, radius, colour, alpha, width = 1) {
    this.#stroke(this.palette.colours[colour], alpha, width, () =>
      this.pen.arc(...this.at(point), radius, 0, 2 * Math.PI),
    );
  }

  /** @param {Spark[]} sparks @param {string} colour @param {number} alpha */
  lines(sparks, colour, alpha) {
    this.#stroke(this.palette.colours[colour], alpha, 1, () => {
      for (const spark of sparks) {
        this.pen.moveTo(...this.at(spark));
        this.pen.lineTo(...this.at(spark.from ?? spark));
      }
    });
  }

  /** @param {Point} from @param {Point} to @param {[string, string]} colours At each end. @param {number} alpha */
  arc(from, to, colours, alpha, width = 1) {
    const blend = this.pen.createLinearGradient(...this.at(from), ...this.at(to));
    colours.forEach((colour, end) => blend.addColorStop(end, this.palette.colours[colour]));
    const side = from.x < to.x ? 0.16 : -0.16;
    const bend = {
      x: (from.x + to.x) / 2 + side * (to.y - from.y),
      y: (from.y + to.y) / 2 - side * (to.x - from.x),
    };
    this.#stroke(blend, alpha, width, () => {
      this.pen.moveTo(...this.at(from));
      this.pen.quadraticCurveTo(...this.at(bend), ...this.at(to));
    });
  }

  /** @param {string | CanvasGradient} style @param {number} alpha @param {number} width @param {() => void} trace */
  #stroke(style, alpha, width, trace) {
    this.pen.globalAlpha = alpha;
    this.pen.strokeStyle = style;
    this.pen.lineWidth = width;
    this.pen.beginPath();
    trace();
    this.pen.stroke();
  }
}
