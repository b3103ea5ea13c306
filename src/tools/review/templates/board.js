// The board: drawing it, and taking a move by click, drag or touch. Users' text is only ever put into text nodes.

const SQUARE = 100;
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SIGNS = {
  inaccuracy: { name: "Inaccuracy", sign: "?!", colour: "#2b93cf" },
  mistake: { name: "Mistake", sign: "?", colour: "#e08a14" },
  blunder: { name: "Blunder", sign: "??", colour: "#d93a30" },
  only_move: { name: "Only move", sign: "!", colour: "#1c8a4b" },
  sacrifice: { name: "Sound sacrifice", sign: "!!", colour: "#14938a" },
};
const LIGHT = "#ece6d6", DARK = "#8aa3ac", LAST_MOVE = "#f2d24b";
const ARROWS = { better: "#1c8a4b", reply: "#d93a30" };

const $ = (id) => document.getElementById(id);
// `picked` is the square of the piece in hand. `input` is set while a move is asked for.
const board = { flipped: false, step: null, arrows: {}, picked: null, input: null };

function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS($("board").namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

const gradeOf = (move) => move.mark ?? move.praise ?? "";
const sign = (move) => SIGNS[gradeOf(move)]?.sign ?? "";
const title = (move) => `${move.number} ${move.san}${sign(move)}`;
const inLine = (move, index) => index === 0 || !move.number.endsWith("...") ? title(move) : move.san + sign(move);
const action = (label, onclick, id) => html("button", { className: "action", onclick, ...id && { id } }, label);
const headline = (className, name, aside) =>
  html("p", { className: "headline" }, html("span", { className }, name), html("span", { className: "soft" }, aside));

function corner(square) {
  const file = square.charCodeAt(0) - "a".charCodeAt(0), rank = square[1] - 1;
  return (board.flipped ? [7 - file, rank] : [file, 7 - rank]).map((index) => index * SQUARE);
}

function arrow([kind, squares]) {
  const [[x, y], [toX, toY]] = [squares.slice(0, 2), squares.slice(2)].map(corner);
  const tip = Math.hypot(toX - x, toY - y), neck = tip - 38, degrees = Math.atan2(toY - y, toX - x) * 180 / Math.PI;
  const transform = `translate(${x + SQUARE / 2} ${y + SQUARE / 2}) rotate(${degrees})`;
  return svg("path", { d: `M22-9H${neck}v-15L${tip} 0L${neck} 24v-15H22z`, transform, fill: ARROWS[kind], opacity: 0.82, class: kind });
}

// Castling is entered as the king's step or as the king onto its rook. In Chess960 the step may be a move of its own.
function choicesFor(path) {
  const plain = board.input.choices.filter((choice) => !choice.castling && choice.squares.startsWith(path));
  const castles = board.input.choices.filter(({ castling, squares }) => castling?.startsWith(path) || castling && squares.startsWith(path));
  return path.length > 2 && plain.length ? plain : [...plain, ...castles];
}

function drawBoard(step = board.step, arrows = step === board.step ? board.arrows : {}) {
  Object.assign(board, { step, arrows });
  const rows = step.fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count)).split("/");
  const squares = [], pieces = [], notes = Object.entries(arrows).filter(([, path]) => path).map(arrow);
  const targets = board.picked ? choicesFor(board.picked).map((choice) => choice.squares.slice(2)) : [];
  rows.forEach((row, down) => [...row].forEach((letter, across) => {
    const name = "abcdefgh"[across] + (8 - down), [x, y] = corner(name), isLight = (across + down) % 2 === 0;
    const area = { x, y, width: SQUARE, height: SQUARE }, ink = isLight ? "#5f7a85" : "#f7f3e8";
    squares.push(svg("rect", { ...area, fill: isLight ? LIGHT : DARK, "shape-rendering": "crispEdges" }));
    if (name === board.picked) squares.push(svg("rect", { ...area, fill: ARROWS.better, opacity: 0.45 }));
    else if (step.squares?.includes(name)) squares.push(svg("rect", { ...area, fill: LAST_MOVE, opacity: 0.5 }));
    if (x === 0) squares.push(svg("text", { x: 3, y: y + 20, fill: ink }, name[1]));
    if (y === 7 * SQUARE) squares.push(svg("text", { x: x + 85, y: y + 95, fill: ink }, name[0]));
    const role = ROLES[letter.toLowerCase()];
    if (role) pieces.push(svg("use", { href: `#${letter < "a" ? "white" : "black"}-${role}`, x, y, "data-square": name }));
    if (targets.includes(name)) notes.push(svg("circle", { cx: x + 50, cy: y + 50, r: 15, fill: ARROWS.better, opacity: 0.7, class: "target" }));
  }));
  if (gradeOf(step)) {
    const [x, y] = corner(step.squares.slice(2));
    notes.push(svg("circle", { cx: x + 81, cy: y + 19, r: 18, fill: SIGNS[gradeOf(step)].colour, stroke: "#fff", "stroke-width": 2 }));
    notes.push(svg("text", { x: x + 81, y: y + 27, fill: "#fff", "text-anchor": "middle" }, sign(step)));
  }
  $("drawing").replaceChildren(...squares, ...pieces, ...notes);
  $("board").setAttribute("aria-label", step.fen);
}

// Asks for one of `choices`. `onMove` gets all that have the squares chosen, which for a promotion is four.
function askForMove(choices, onMove) {
  Object.assign(board, { picked: null, input: choices && { choices, onMove } });
  $("board").classList.toggle("asking", Boolean(choices));
}

function pointerAt(event) {
  const { left, top, width } = $("board").getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top].map((pixels) => pixels * 8 * SQUARE / width);
  const [across, down] = [x, y].map((units) => Math.floor(units / SQUARE)).map((index) => board.flipped ? 7 - index : index);
  return { x, y, square: `${"abcdefgh"[across] ?? "?"}${8 - down}` };
}

function moveTo(square) {
  const isSquare = /^[a-h][1-8]$/.test(square) && board.picked && square !== board.picked;
  const found = isSquare ? choicesFor(board.picked + square) : [];
  if (found.length) board.input.onMove(found);
  return found.length > 0;
}

$("board").addEventListener("pointerdown", (event) => {
  const { square } = pointerAt(event);
  if (!board.input || moveTo(square)) return;
  board.picked = choicesFor(square).length ? square : null;
  drawBoard();
  $("board").setPointerCapture(event.pointerId);
});
$("board").addEventListener("pointermove", (event) => {
  const piece = event.buttons && board.picked && $("board").querySelector(`[data-square="${board.picked}"]`);
  if (!piece) return;
  const { x, y } = pointerAt(event);
  piece.setAttribute("x", x - SQUARE / 2);
  piece.setAttribute("y", y - SQUARE / 2);
  $("drawing").append(piece);
});
// A piece that is let go where it cannot move stays in hand, so that two clicks do as well as a drag.
$("board").addEventListener("pointerup", (event) => board.picked && (moveTo(pointerAt(event).square) || drawBoard()));
$("board").addEventListener("pointercancel", () => drawBoard());
