// Practice, the season's index and the worksheet. `pages.mjs` runs these too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, HOSTILE, PHONE, folder, keep, passant, visit } from "./support.mjs";

const game = (white, black, rest) => `[White "${white}"]\n[Black "${black}"]\n${rest}\n\n`;
writeFileSync(join(folder, "ada.pgn"), [
  // Either pawn takes the queen.
  game("Ada", HOSTILE, '[FEN "4k3/pppp4/8/3q4/2P1P3/8/PP3PPP/4K3 w - - 0 1"]\n\n1. h3 0-1'),
  // A new queen or rook mates.
  game("Ada", "Ben", '[FEN "6k1/1P3ppp/8/8/8/8/5PPP/6K1 w - - 0 1"]\n\n1. h3 1/2-1/2'),
  // So does castling.
  game("Cem", "Ada", '[FEN "4k2r/8/8/8/8/8/4P1P1/4RKR1 b k - 0 1"]\n\n1... Kd8 1-0'),
  game("Dan", "Ada", "\n1. e4 d5 2. Qg4 Bxg4 0-1"),
].join(""));
passant("review", "ada.pgn", "--nodes", "5000", "--player", "Ada", "--html", "ada.html", "--out-dir", "ada", "--exercises", "homework.pgn");

async function middleOf(page, square) {
  const { x, y, width } = await page.locator("#board").boundingBox();
  const isFlipped = (await page.getAttribute("#board", "aria-label")).includes(" b ");
  const [file, rank] = [square.charCodeAt(0) - 97, square[1] - 1];
  const [across, down] = isFlipped ? [7 - file, rank] : [file, 7 - rank];
  return [x + (across + 0.5) * width / 8, y + (down + 0.5) * width / 8];
}

const WAYS = {
  click: async (page, from, to) => { await page.mouse.click(...from); await page.mouse.click(...to); },
  touch: async (page, from, to) => { await page.touchscreen.tap(...from); await page.touchscreen.tap(...to); },
  drag: async (page, from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  },
};
const move = async (page, path, way = "click") => WAYS[way](page, await middleOf(page, path.slice(0, 2)), await middleOf(page, path.slice(2)));
const assertSays = async (page, words, part = "#verdict") => assert.match(await page.innerText(part), words);

for (const way of Object.keys(WAYS)) {
  test(`an exercise is failed, and then solved by the second-best move, by ${way}`, () => visit("ada.html#ply=1", PHONE, async (page) => {
    const second = (await page.innerText("#verdict .line button >> nth=0")).includes("cxd5") ? "e4d5" : "c4d5";
    await page.click("#try");
    await assertSays(page, /White to move[^]*<script>alert/);
    await move(page, "e4e6", way);
    await assertSays(page, /Find a better move/);
    await move(page, "a2a3", way);
    await assertSays(page, /1\. a3 falls short[^]*The answer to it is 1\.\.\. Q/);
    await page.click("#retry");
    await move(page, second, way);
    await assertSays(page, /xd5 is good too[^]*In the game, 1\. h3\?\? It misses that the queen on d5 is hanging/);
    await page.screenshot({ path: keep("solved.png") });
    await page.click("#leave-practice");
    await assertSays(page, /1\. h3\?\? Blunder/);
  }, { hasTouch: true }));
}

test("a promotion asks for its piece", () => visit("ada.html#game=2&ply=1", DESKTOP, async (page) => {
  await page.keyboard.press("t");
  for (const [role, words] of [["knight", /b8=N falls short/], ["rook", /b8=R# is/]]) {
    await move(page, "b7b8", "drag");
    await page.click(`#promote-${role}`);
    await assertSays(page, words);
    if (role === "knight") await page.click("#retry");
  }
}));

for (const path of ["e8g8", "e8h8"]) {
  test(`castling is entered as ${path}`, () => visit("ada.html#game=3&ply=1", DESKTOP, async (page) => {
    await page.click("#try");
    await move(page, path);
    await assertSays(page, /1\.\.\. O-O# is/);
    assert.match(await page.getAttribute("#board", "aria-label"), /^5rk1\//);
  }));
}

test("a season's drill goes by motif, and remembers what was solved at the first try", () => visit("ada/practice.html#practice=mate missed", DESKTOP, async (page) => {
  await assertSays(page, /White to move\s+1 of 2/);
  await page.click("#reveal");
  await page.click("#retry");
  await page.selectOption("#verdict select", "b8=Q#");
  await page.click("#play");
  await page.click("#next-exercise");
  await move(page, "h8f8");
  await page.screenshot({ path: keep("drill.png") });
  await page.reload();
  await assertSays(page, /All mistakes: 1 of 3 solved\s+Mate missed: 1 of 2 solved/, "#habit");
  await page.click("#forget");
  await assertSays(page, /All mistakes: 0 of 3 solved/, "#habit");
  await page.getByRole("link", { name: "Open the game" }).click();
  await page.waitForSelector("#try");
  await assertSays(page, /Ada - Ben/, "h1");
}));

test("the index leads from each figure to what is behind it", () => visit("ada/index.html", PHONE, async (page) => {
  const shown = (list) => page.locator(`${list} [data-item]:visible a >> nth=0`).innerText();
  const count = async (list, wanted) => {
    await page.waitForFunction(([list, wanted]) => document.querySelectorAll(`${list} [data-item]:not([hidden])`).length === wanted, [list, wanted]);
  };
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  await page.screenshot({ path: keep("index.png"), fullPage: true });
  assert.deepEqual(await page.$$eval(".own", (cells) => cells.map((cell) => cell.cellIndex)), [2, 2, 3, 3]);
  await page.getByRole("link", { name: "Scandinavian Defense, as Black" }).click();
  await count("#games", 1);
  assert.equal(await shown("#games"), "Dan - Ada");
  await page.click("#games .filter a");
  await count("#games", 4);

  await page.getByRole("button", { name: "Own" }).click();
  const accuracies = await page.$$eval("#game-rows td:last-child", (cells) => cells.map((cell) => parseFloat(cell.textContent)));
  assert.deepEqual(accuracies, accuracies.toSorted((a, b) => a - b));
  assert.equal(await page.getAttribute("#worst", "href"), await page.getAttribute("#game-rows a", "href"));

  await page.getByRole("link", { name: "Mate missed" }).click();
  await count("#positions", 2);
  await page.getByRole("link", { name: "Kd8" }).click();
  await page.waitForSelector("#try");
  // Ada had Black, so the board opens with h1 at the top left.
  assert.equal(await page.getAttribute("#board [data-square=g1]", "y"), "0");
}));

test("a worksheet prints six boards to a page, and the answers on another", async () => {
  writeFileSync(join(folder, "many.epd"), "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n".repeat(12));
  for (const [input, paper, pages] of [["homework.pgn", "a4", 2], ["many.epd", "letter", 3]]) {
    passant("diagram", input, "--worksheet", "--paper", paper, "--out", "worksheet.html");
    await visit("worksheet.html", DESKTOP, (page) => page.pdf({ path: keep(`worksheet-${paper}.pdf`), preferCSSPageSize: true }));
    const text = execFileSync("pdftotext", [keep(`worksheet-${paper}.pdf`), "-"], { encoding: "utf8" }).split("\f");
    assert.equal(text.findIndex((page) => page.includes("Answers")), pages - 1);
  }
});
