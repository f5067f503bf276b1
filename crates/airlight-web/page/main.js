// Joins the page's controls to the renderer.

import load, { Demo, preset_names } from "./airlight_web.js";
import { readLink, writeLink } from "./link.js";
import { steer } from "./steering.js";

const FIRST_SCENE = "coast";
const NO_WEBGPU =
  "This page needs WebGPU, and this browser does not offer it. Try a current Chrome, Edge, Firefox or Safari, " +
  "with hardware acceleration on. The page must also come from https or from localhost.";

const canvas = find("canvas", HTMLCanvasElement);
const panel = find("#panel", HTMLDetailsElement);
const chooser = find("#scene", HTMLSelectElement);
const sliders = [...document.querySelectorAll("input")];
let hasFailed = false;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function find(selector, kind) {
  const element = document.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/**
 * @param {string} selector
 * @param {string} text
 * @returns {void}
 */
function say(selector, text) {
  const element = find(selector, HTMLElement);
  element.textContent = text;
  element.hidden = text === "";
}

/**
 * Nothing replaces the message of a failure.
 *
 * @param {string} text
 * @returns {void}
 */
function announce(text) {
  if (!hasFailed) say("#message", text);
}

/**
 * @param {unknown} cause
 * @returns {void}
 */
function fail(cause) {
  announce(`Drawing has stopped. Reload the page to start again. The cause: ${cause}`);
  hasFailed = true;
}

/** @returns {Promise<number>} */
function nextFrame() {
  return new Promise(requestAnimationFrame);
}

/**
 * @param {Demo} demo
 * @returns {Promise<void>}
 */
async function run(demo) {
  const names = preset_names();
  const controls = sliders.map((slider) => slider.name);
  let settings = readLink(controls);
  let [isNew, isPaused] = [true, false];

  /** @type {(wanted: import("./link.js").Settings) => void} */
  const open = (wanted) => {
    [settings, isNew] = [wanted, true];
  };
  chooser.append(...names.map((name) => new Option(name[0].toUpperCase() + name.slice(1).replaceAll("-", " "), name)));
  const restart = () => open({ scene: chooser.value, shares: new Map(), pose: [] });
  chooser.addEventListener("change", () => {
    restart();
    // Or the keys that fly would choose scenes.
    chooser.blur();
  });
  addEventListener("hashchange", () => open(readLink(controls)));
  find("#reset", HTMLElement).addEventListener("click", restart);
  find("#pause", HTMLElement).addEventListener("click", () => {
    isPaused = !isPaused;
    find("#pause", HTMLElement).ariaPressed = String(isPaused);
  });
  find("#share", HTMLElement).addEventListener("click", () => {
    writeLink(settings);
    navigator.clipboard.writeText(location.href).then(
      () => say("#summary", "The link is copied."),
      () => say("#summary", "The link is in the address bar."),
    );
  });
  for (const slider of sliders)
    slider.addEventListener("input", () => settings.shares.set(slider.name, slider.valueAsNumber));
  const fly = steer(canvas, demo, () => {
    if (!isNew) settings.pose = [...demo.pose()];
  });
  setInterval(() => isNew || writeLink(settings), 500);
  panel.open = innerWidth > 700;
  panel.hidden = false;

  let [seconds, last] = [0, performance.now()];
  for (let frame = 1; !hasFailed; frame++) {
    if (isNew) {
      announce("Making the landscape…");
      // The message is painted between these two.
      await nextFrame();
      await nextFrame();
      isNew = false;
      if (!names.includes(settings.scene)) settings = { ...settings, scene: FIRST_SCENE, pose: [] };
      chooser.value = settings.scene;
      say("#summary", demo.show(settings.scene));
      announce("Compiling shaders…");
      demo.set_pose(Float64Array.from(settings.pose));
      for (const slider of sliders)
        slider.valueAsNumber = settings.shares.get(slider.name) ?? demo.read(slider.name) ?? 0;
    }
    await nextFrame();
    const start = performance.now();
    const step = Math.min((start - last) / 1000, 0.1);
    last = start;
    seconds += isPaused ? 0 : step;
    fly(step);
    for (const [name, share] of settings.shares) demo.set(name, share);
    await demo.draw(seconds, canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio);
    const took = performance.now() - start;
    demo.observe(took);
    canvas.dataset.frame = String(frame);
    announce("");
    if (frame % 30 === 1)
      say("#speed", `${canvas.width} × ${canvas.height}, ${demo.quality()} quality, ${took.toFixed(0)} ms`);
  }
}

if (await navigator.gpu?.requestAdapter()) {
  await load({ module_or_path: new URL("airlight_web_bg.wasm", import.meta.url) })
    .then(() => Demo.open(canvas, fail))
    .then(run)
    .catch(fail);
} else {
  say("#message", NO_WEBGPU);
}
