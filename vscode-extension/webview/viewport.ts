/** Pans and zooms a picture inside a frame, by pointer, wheel and keys. */

const MARGIN = 12;
const SCALES = { least: 0.005, legible: 0.45, comfortable: 0.75, natural: 1, most: 4 };
const ZOOM_STEP = 1.25;
const KEY_STEP = 60;
/** A pointer that moves less than this while pressed has clicked, not dragged. */
const DRAG_THRESHOLD = 4;

export class Viewport {
  private x = 0;
  private y = 0;
  private scale = 1;
  /** Until the user moves the picture, it is placed anew whenever its size or the frame's changes. */
  private moved = false;
  private revealed?: Element;

  constructor(
    private readonly frame: HTMLElement,
    private readonly picture: HTMLElement,
  ) {
    frame.addEventListener("pointerdown", (event) => this.drag(event));
    frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => this.key(event));
    new ResizeObserver(() => this.settle()).observe(frame);
  }

  reset(): void {
    this.moved = false;
    this.settle();
  }

  /** Shows the whole picture if it can then be made out, or else its top at a size for reading. */
  settle(): void {
    if (this.moved) return;
    this.place(this.whole >= SCALES.legible ? this.whole : SCALES.comfortable);
    if (this.revealed?.isConnected) this.reveal(this.revealed);
  }

  showAll(): void {
    this.place(this.whole);
    this.moved = true;
  }

  zoom(steps: number, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2): void {
    const scale = clamp(this.scale * ZOOM_STEP ** steps, SCALES.least, SCALES.most);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  /** Brings a part of the picture into view, moving as little as it can. */
  reveal(part: Element): void {
    this.revealed = part;
    const { left, right, top, bottom } = part.getBoundingClientRect();
    this.x += shift(left, right, this.frame.clientWidth);
    this.y += shift(top, bottom, this.frame.clientHeight);
    this.update();
  }

  /** The scale at which the whole picture fits. */
  private get whole(): number {
    const across = (this.frame.clientWidth - 2 * MARGIN) / this.picture.offsetWidth;
    const down = (this.frame.clientHeight - 2 * MARGIN) / this.picture.offsetHeight;
    return clamp(Math.min(across, down), SCALES.least, SCALES.natural);
  }

  private place(scale: number): void {
    this.scale = scale;
    this.x = (this.frame.clientWidth - this.picture.offsetWidth * scale) / 2;
    this.y = MARGIN;
    this.update();
  }

  private pan(dx: number, dy: number): void {
    this.x += dx;
    this.y += dy;
    this.moved = true;
    this.update();
  }

  private update(): void {
    this.picture.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }

  private drag(down: PointerEvent): void {
    let last = down;
    this.frame.onpointermove = (move) => {
      const [dx, dy] = [move.clientX - last.clientX, move.clientY - last.clientY];
      if (move.buttons !== 1) {
        this.frame.onpointermove = null;
      } else if (last !== down || Math.hypot(dx, dy) >= DRAG_THRESHOLD) {
        // The capture also takes the closing click away from the block under the pointer.
        this.frame.setPointerCapture(move.pointerId);
        this.pan(dx, dy);
        last = move;
      }
    };
  }

  /** A pinch on a touchpad arrives as the wheel with Ctrl. */
  private wheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      this.zoom(clamp(-event.deltaY / 20, -1, 1), event.clientX, event.clientY);
    } else {
      this.pan(-event.deltaX, -event.deltaY);
    }
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const actions: Record<string, () => void> = {
      "+": () => this.zoom(1),
      "=": () => this.zoom(1),
      "-": () => this.zoom(-1),
      "0": () => this.showAll(),
      ArrowLeft: () => this.pan(KEY_STEP, 0),
      ArrowRight: () => this.pan(-KEY_STEP, 0),
      ArrowUp: () => this.pan(0, KEY_STEP),
      ArrowDown: () => this.pan(0, -KEY_STEP),
    };
    actions[event.key]?.();
  }
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** How far to move `[start, end]` into `[0, size]`. If it does not fit, its start is shown. */
function shift(start: number, end: number, size: number): number {
  return Math.max(MARGIN - start, Math.min(0, size - MARGIN - end));
}
