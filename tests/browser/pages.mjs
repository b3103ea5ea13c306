// The review's pages and the printed sheets, in Chromium: `node --test tests/browser/pages.mjs`.
// PASSANT names the binary, CHROMIUM the browser, and SCREENSHOTS a folder for pictures and PDFs to look at.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = "<script>alert(1)</script>";
const GAMES = `[Event "</script><img src=x onerror=alert(2)>"]
[White "${HOSTILE}"]
[Black "Defender"]

1. e4 {<b>bold</b> <!--} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[Event "Second"]
[White "Anna"]
[Black "Ben"]

1. d4 d5 2. Ke3 *
`;
const DESKTOP = { width: 1280, height: 800 }, PHONE = { width: 360, height: 740 };

const binary = resolve(process.env.PASSANT ?? fileURLToPath(new URL("../../target/debug/passant", import.meta.url)));
const folder = mkdtempSync(join(tmpdir(), "passant-"));
const keep = (name) => join(process.env.SCREENSHOTS ?? folder, name);
const passant = (...words) => execFileSync(binary, words, { cwd: folder, stdio: "pipe" });
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

writeFileSync(join(folder, "games.pgn"), GAMES);
// The second game has an illegal move.
const review = ["review", "games.pgn", "--nodes", "5000", "--html", "page.html", "--out-dir", "season", "--player", HOSTILE];
assert.throws(() => passant(...review), { status: 1 });

// Any error, dialog or request for more than the files themselves fails the test.
async function visit(file, viewport, check) {
  const page = await browser.newPage({ viewport }), faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.isNavigationRequest() && request.url().startsWith("file:") || faults.push(request.url()));
  await page.goto(pathToFileURL(join(folder, file)).href);
  await check(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const plyOf = async (page) => {
  const [, turn, , , , move] = (await page.getAttribute("#board", "aria-label")).split(" ");
  return 2 * (move - 1) + (turn === "b" ? 1 : 0);
};

async function clickAcross(page, selector, fraction) {
  const { width, height } = await page.locator(selector).boundingBox();
  await page.click(selector, { position: { x: width * fraction, y: height / 2 } });
}

for (const [name, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`the game can be stepped through on a ${name}`, () => visit("page.html", viewport, async (page) => {
    for (const [act, ply] of [
      [() => page.keyboard.press("ArrowRight"), 1],
      [() => page.click("#forward"), 2],
      [() => clickAcross(page, "#board", 0.8), 3],
      [() => page.keyboard.press("ArrowLeft"), 2],
      [() => page.keyboard.press("End"), 7],
      [() => clickAcross(page, "#graph", 3 / 7), 3],
      [() => page.click("#moves button >> nth=0"), 1],
      [() => page.click("#turning-points button:has-text('Nf6??')"), 6],
    ]) {
      await act();
      assert.equal(await plyOf(page), ply, act.toString());
    }
    assert.match(await page.innerText("#verdict"), /It allows mate in 1/);
    assert.equal(await page.locator("#board .better, #board .reply").count(), 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    await page.screenshot({ path: keep(`${name}.png`), fullPage: true });

    const played = await page.getAttribute("#board", "aria-label");
    await page.click("#verdict button >> nth=0");
    assert.notEqual(await page.getAttribute("#board", "aria-label"), played);
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.getAttribute("#board", "aria-label"), played);
  }));
}

test("names and comments are shown as text", () => visit("page.html", DESKTOP, async (page) => {
  assert.equal(await page.innerText("h1"), `${HOSTILE} - Defender`);
  await page.keyboard.press("ArrowRight");
  assert.match(await page.innerText("#verdict"), /<b>bold<\/b> <!--/);
  await page.selectOption("#games", { index: 1 });
  assert.match(await page.innerText("#fault"), /2\. Ke3 is illegal/);
}));

test("the index leads to each game and back", () => visit("season/index.html", PHONE, async (page) => {
  assert.equal(await page.textContent("h2 >> nth=0"), `${HOSTILE}: 1 game`);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  await page.getByRole("link", { name: `${HOSTILE} - Defender` }).click();
  await page.waitForSelector("#moves button");
  assert.equal(await page.locator("#moves button").count(), 7);
  await page.getByRole("link", { name: "All games" }).click();
  await page.waitForURL(/index\.html$/);
}));

// The board as it lies in a PDF: its first page is rendered at 160 dots an inch, where a square has 140.
function measureBoard(pdf) {
  execFileSync("pdftoppm", ["-r", "160", "-l", "1", "-gray", "-singlefile", "-aaVector", "no", pdf, join(folder, "sheet")]);
  const image = readFileSync(join(folder, "sheet.pgm"));
  const [width, height] = image.toString("latin1", 0, 20).split(/\s+/).slice(1, 3).map(Number);
  const grey = (x, y) => image[image.length - (height - y) * width + x];
  const darkRuns = (length, shade) => {
    const line = Array.from({ length }, (_, at) => shade(at) > 150 && shade(at) < 220 ? "d" : " ").join("");
    return [...line.matchAll(/d{100,}/g)].map((run) => ({ start: run.index, length: run[0].length }));
  };
  // Down the e-file, whose last dark square is e1, and then along that rank.
  const columns = darkRuns(height, (y) => grey(Math.round(width / 2) + 70, y));
  const bottom = columns.at(-1).start + 70;
  return { columns, rows: darkRuns(width, (x) => grey(x, bottom)), width };
}

for (const [paper, size] of [["a4", /A4/], ["letter", /letter/]]) {
  test(`the sheets print at true size on ${paper}`, async () => {
    passant("diagram", "--print", "--paper", paper, "--out", "sheets.html");
    await visit("sheets.html", DESKTOP, async (page) => {
      assert.deepEqual([await page.locator(".tile").count(), await page.locator(".checker").count()], [34, 24]);
      assert.ok(await page.$$eval("section", (sheets) => sheets.every((sheet) => sheet.scrollHeight <= sheet.clientHeight)));
      await page.pdf({ path: keep(`${paper}.pdf`), preferCSSPageSize: true });
    });
    const info = execFileSync("pdfinfo", [keep(`${paper}.pdf`)], { encoding: "utf8" });
    assert.match(info, /Pages: +3\n/);
    assert.match(info, size);
    const { columns, rows, width } = measureBoard(keep(`${paper}.pdf`));
    for (const runs of [columns, rows]) {
      assert.equal(runs.length, 4);
      assert.ok(runs.every((run) => Math.abs(run.length - 140) <= 1), JSON.stringify(runs));
      assert.ok(Math.abs(runs[3].start - runs[0].start - 6 * 140) <= 1, JSON.stringify(runs));
    }
    // On White's first rank the dark squares start at the left edge, so the right corner is light.
    assert.ok(Math.abs(rows[0].start - (width / 2 - 4 * 140)) < 10, JSON.stringify(rows));
  });
}
