// Drives the built page in headless Chromium. `cargo xtask test-web` serves it, and sets the variables below.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const { AIRLIGHT_URL, AIRLIGHT_SITE, AIRLIGHT_SHADER_DUMP, CHROMIUM } = process.env;
// The last three let a canvas show WebGPU where there is no GPU.
const args = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--disable-gpu-watchdog",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];
const browser = await chromium.launch({ executablePath: CHROMIUM, args });
after(() => browser.close());

function filesIn(folder) {
  return readdirSync(folder).map((name) => readFileSync(join(folder, name)));
}

/** Opens the page, with `prepare` run before its own script. What it logs as an error goes to `page.errors`. */
async function open(hash, prepare = () => {}) {
  const page = await browser.newPage({ viewport: { width: 96, height: 64 } });
  page.setDefaultTimeout(600_000);
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  await page.addInitScript(prepare);
  await page.goto(`${AIRLIGHT_URL}#${hash}`);
  return page;
}

async function drawFrames(page, count) {
  const last = Number(await page.locator("canvas").evaluate((canvas) => canvas.dataset.frame ?? 0));
  await page.waitForFunction(
    (wanted) => document.querySelector("canvas").dataset.frame >= wanted || /stopped/.test(document.body.textContent),
    last + count,
    { polling: 50 },
  );
  assert.equal(await page.textContent("#message"), "");
  assert.deepEqual(page.errors, []);
}

/** The mean colour of each band of 8 rows, in a screenshot without the panel. */
async function bands(page) {
  await page.locator("#panel").evaluate((panel) => panel.toggleAttribute("hidden", true));
  const png = [...(await page.screenshot())];
  return page.evaluate(async (png) => {
    const context = new OffscreenCanvas(96, 64).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(png)])), 0, 0);
    return Array.from({ length: 8 }, (_, band) => {
      const { data } = context.getImageData(0, 8 * band, 96, 8);
      return [0, 1, 2].map((channel) => data.reduce((sum, code, at) => sum + (at % 4 === channel) * code, 0) / 768);
    });
  }, png);
}

test("the site is at most 3 MB compressed", (context) => {
  const bytes = filesIn(AIRLIGHT_SITE).reduce((sum, file) => sum + gzipSync(file).length, 0);
  context.diagnostic(`${bytes} bytes with gzip`);
  assert.ok(bytes <= 3e6);
});

test("without WebGPU it says so, and every shader of the library compiles with it", async (context) => {
  const page = await open("", () => {
    window.hidden = navigator.gpu;
    delete Navigator.prototype.gpu;
  });
  await page.getByText("This page needs WebGPU").waitFor();
  const shaders = filesIn(AIRLIGHT_SHADER_DUMP).map(String);
  const mistakes = await page.evaluate(async (shaders) => {
    const device = await (await window.hidden.requestAdapter()).requestDevice();
    const compile = async (code) => {
      const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
      const errors = messages.filter((message) => message.type === "error");
      return errors.map((error) => `${error.message}: ${code.split("\n")[error.lineNum - 1]}`);
    };
    return [...new Set((await Promise.all(shaders.map(compile))).flat())];
  }, shaders);
  context.diagnostic(`${shaders.length} shaders`);
  assert.ok(shaders.length > 100);
  assert.deepEqual(mistakes, []);
  await page.close();
});

test("it draws a preset, follows a control, and keeps that in its link", async () => {
  const page = await open("scene=clear-day&at=-2600_1500_19300_250_4&wind=<b>1</b>");
  await drawFrames(page, 2);
  const { 0: sky, 7: land } = await bands(page);
  assert.ok(sky[2] > sky[0] + 20 && sky[2] > land[2] + 20 && land[1] > 20, `${sky} ${land}`);

  await page.locator("[name=time]").evaluate((slider) => {
    slider.value = 0.76;
    slider.dispatchEvent(new Event("input"));
  });
  await drawFrames(page, 3);
  const dusk = (await bands(page))[3];
  assert.ok(dusk[0] > dusk[2], `${dusk}`);
  await page.waitForFunction(() => location.hash === "#scene=clear-day&time=0.76&at=-2600_1500_19300_250_4");
  await page.close();
});

test("every preset's frame is valid, a link's text stays text, and a lost device is told", async () => {
  // The browser still compiles each shader and checks each command, but the software GPU is spared its part.
  const page = await open("scene=<img src=x onerror=alert(1)>&at=1e999_x", () => {
    GPUQueue.prototype.submit = () => {};
    const { createComputePipeline } = GPUDevice.prototype;
    GPUDevice.prototype.createComputePipeline = function ({ layout }) {
      window.device = this;
      const module = this.createShaderModule({ code: "@compute @workgroup_size(1) fn idle() {}" });
      return createComputePipeline.call(this, { layout, compute: { module } });
    };
  });
  await drawFrames(page, 1);
  assert.equal(await page.locator("img").count(), 0);
  const names = await page.locator("option").evaluateAll((options) => options.map((option) => option.value));
  assert.ok(names.includes("underwater"));
  for (const name of names) {
    await page.selectOption("#scene", name, { force: true });
    await page.waitForFunction((name) => location.hash === `#scene=${name}`, name, { polling: 50 });
    await drawFrames(page, 1);
  }
  await page.evaluate(() => window.device.destroy());
  await page.getByText("Drawing has stopped").waitFor();
  assert.match(await page.textContent("#message"), /the GPU was lost/);
  await page.close();
});
