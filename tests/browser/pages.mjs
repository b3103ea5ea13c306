// The review's pages and the printed sheets, in Chromium: `node --test tests/browser/pages.mjs`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, HOSTILE, PHONE, folder, keep, passant, visit } from "./support.mjs";
import "./practice.mjs";

const GAMES = `[Event "</script><img src=x onerror=alert(2)>"]
[White "${HOSTILE}"]
[Black "Defender"]

1. e4 {<b>bold</b> <!--} e5 2. Bc4 Nc6 3. Qh5 {[%clk 1:30:10]} Nf6 {Best by test.} 4. Qxf7# 1-0

[Event "Second"]
[White "Anna"]
[Black "Ben"]

1. d4 d5 2. Ke3 *

[Event "Forfeit"]

1-0

[Event "Unread"]
[Variant "Atomic"]

1. e4 *
`;

writeFileSync(join(folder, "games.pgn"), GAMES);
// The second game has an illegal move.
const review = ["review", "games.pgn", "--nodes", "5000", "--html", "page.html", "--out-dir", "season", "--player", HOSTILE];
assert.throws(() => passant(...review), { status: 1 });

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
    await page.click("#verdict .line button >> nth=0");
    assert.notEqual(await page.getAttribute("#board", "aria-label"), played);
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.getAttribute("#board", "aria-label"), played);
  }));
}

for (const [width, height] of [[375, 553], [390, 664]]) {
  for (const colorScheme of ["light", "dark"]) {
    test(`the board and the verdict are seen together at ${width} by ${height}, ${colorScheme}`, () => visit("page.html#ply=6", { width, height }, async (page) => {
      const assertInView = async (...parts) => {
        for (const part of parts) {
          const box = await page.locator(part).boundingBox();
          assert.ok(box.y >= 0 && box.y + box.height <= height && box.x + box.width <= width, `${part}: ${JSON.stringify(box)}`);
        }
      };
      await assertInView("#board", "#controls", "#panel", "#reason", "#try");
      assert.ok((await page.locator("#board").boundingBox()).width > 260);
      await page.screenshot({ path: keep(`verdict-${width}-${colorScheme}.png`) });
      await page.click("#try");
      await assertInView("#board", "#actions", "#verdict");
    }, { colorScheme }));
  }
}

test("a line is entered and left by key, and the headline says where we are", () => visit("page.html#ply=6", DESKTOP, async (page) => {
  assert.match(await page.innerText("#verdict"), /Better line \(green arrow\)[^]*Best reply \(red arrow\)/);
  for (const [key, headline] of [["b", /^Better line: 3\.\.\./], ["ArrowRight", /^Better line: 4\./], ["Escape", /Nf6\?\? Blunder/], ["r", /^Best reply: 4\. Qxf7#/]]) {
    await page.keyboard.press(key);
    assert.match(await page.innerText(".headline"), headline);
  }
  await page.click("#leave-line");
  assert.equal(await plyOf(page), 6);
}));

test("the move list holds still, and a reload keeps the move and the side", () => visit("page.html", DESKTOP, async (page) => {
  const before = await page.locator("#moves").boundingBox();
  for (const key of ["End", "p", "f"]) await page.keyboard.press(key);
  assert.deepEqual(await page.locator("#moves").boundingBox(), before);
  await page.reload();
  assert.equal(await plyOf(page), 6);
  assert.equal(await page.getAttribute("#board [data-square=h1]", "x"), "0");
  await page.keyboard.press("ArrowLeft");
  assert.match(await page.innerText("#verdict"), /1:30:10 left/);
}));

test("a game with nothing to review is not said to be free of mistakes", () => visit("page.html", DESKTOP, async (page) => {
  for (const [index, words] of [[1, /could be read/], [2, /has no moves/], [3, /could not be read/]]) {
    await page.selectOption("#games", { index });
    assert.match(await page.innerText("#turning-points"), words);
  }
}));

test("names and comments are shown as text", () => visit("page.html", DESKTOP, async (page) => {
  assert.equal(await page.innerText("h1"), `${HOSTILE} - Defender`);
  await page.keyboard.press("ArrowRight");
  assert.match(await page.innerText("#comment"), /Comment in the file\s+<b>bold<\/b> <!--/i);
  assert.doesNotMatch(await page.innerText("#verdict"), /bold/);
  await page.selectOption("#games", { index: 1 });
  assert.match(await page.innerText("#fault"), /2\. Ke3 is illegal/);
}));

test("the index leads to each game and back", () => visit("season/index.html", PHONE, async (page) => {
  assert.equal(await page.textContent("h1"), `${HOSTILE}: 1 game`);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  await page.getByRole("link", { name: `${HOSTILE} - Defender` }).first().click();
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
