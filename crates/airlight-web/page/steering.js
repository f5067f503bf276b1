// Pointers and keys, for the free camera.

/** @typedef {import("./airlight_web.js").Demo} Demo */

/** Along the right, upward and ahead. */
const KEYS = [
  ["KeyA", "KeyD"],
  ["KeyQ", "KeyE"],
  ["KeyS", "KeyW"],
];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Demo} demo
 * @param {() => void} onMove
 * @returns {(seconds: number) => void} What to call in each frame, for the keys that are held.
 */
export function steer(canvas, demo, onMove) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || held.add(event.code));
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    const height = canvas.clientHeight;
    if (other) demo.fly(0, 0, (4 * (distance(event, other) - distance(last, other))) / height);
    else demo.turn((last.clientX - event.clientX) / height, (event.clientY - last.clientY) / height);
    onMove();
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    demo.fly(0, 0, -0.002 * Math.max(-120, Math.min(event.deltaY, 120)));
    onMove();
  });
  return (seconds) => {
    const strides = seconds * (held.has("ShiftLeft") || held.has("ShiftRight") ? 5 : 1);
    const [right, rise, ahead] = KEYS.map(
      ([less, more]) => strides * (Number(held.has(more)) - Number(held.has(less))),
    );
    if (right || rise || ahead) {
      demo.fly(right, rise, ahead);
      onMove();
    }
  };
}

/**
 * @param {PointerEvent} one
 * @param {PointerEvent} other
 * @returns {number}
 */
function distance(one, other) {
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
}
