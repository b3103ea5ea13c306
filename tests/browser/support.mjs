// What the browser tests share. PASSANT names the binary, CHROMIUM the browser, and SCREENSHOTS a folder for pictures and
// PDFs to look at.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const DESKTOP = { width: 1280, height: 800 }, PHONE = { width: 360, height: 740 };
export const HOSTILE = "<script>alert(1)</script>";

const binary = resolve(process.env.PASSANT ?? fileURLToPath(new URL("../../target/debug/passant", import.meta.url)));
export const folder = mkdtempSync(join(tmpdir(), "passant-"));
export const keep = (name) => join(process.env.SCREENSHOTS ?? folder, name);
export const passant = (...words) => execFileSync(binary, words, { cwd: folder, stdio: "pipe" });
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// Any error, dialog or request for more than the files themselves fails the test.
export async function visit(file, viewport, check, options = {}) {
  const page = await browser.newPage({ viewport, ...options }), faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() && request.url().startsWith("file:") || faults.push(request.url()));
  page.setDefaultTimeout(20_000);
  await page.goto(new URL(file, pathToFileURL(`${folder}/`)).href);
  await check(page);
  assert.deepEqual(faults, []);
  await page.close();
}
