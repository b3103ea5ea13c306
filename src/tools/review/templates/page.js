// Shows the games that follow in the page as JSON. Their text is only ever put into text nodes.

const SQUARE = 100;
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const MARKS = {
  inaccuracy: { name: "Inaccuracy", sign: "?!", colour: "#2b93cf" },
  mistake: { name: "Mistake", sign: "?", colour: "#e08a14" },
  blunder: { name: "Blunder", sign: "??", colour: "#d93a30" },
};
const LIGHT = "#ece6d6", DARK = "#8aa3ac", LAST_MOVE = "#f2d24b", BETTER = "#1c8a4b";

const $ = (id) => document.getElementById(id);
const sources = [...document.querySelectorAll("script.game")];
// `ply` counts the game's moves played. `side` is a line that branches off there, and how far into it we are.
let game, ply = 0, side = null, flipped = false;

function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS($("board").namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}

const setCurrent = (element, isCurrent) => isCurrent ? element.setAttribute("aria-current", "true") : element.removeAttribute("aria-current");
const sign = (move) => MARKS[move.mark]?.sign ?? "";
const title = (move) => `${move.number} ${move.san}${sign(move)}`;
const inLine = (move, index) => index === 0 || !move.number.endsWith("...") ? title(move) : move.san + sign(move);
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const mainStep = () => game.moves[ply - 1] ?? game.start;

function corner(square) {
  const file = square.charCodeAt(0) - "a".charCodeAt(0), rank = square[1] - 1;
  return (flipped ? [7 - file, rank] : [file, 7 - rank]).map((index) => index * SQUARE);
}

function arrow(squares, fill, kind) {
  const [[x, y], [toX, toY]] = [squares.slice(0, 2), squares.slice(2)].map(corner);
  const tip = Math.hypot(toX - x, toY - y), neck = tip - 38, degrees = Math.atan2(toY - y, toX - x) * 180 / Math.PI;
  const transform = `translate(${x + SQUARE / 2} ${y + SQUARE / 2}) rotate(${degrees})`;
  return svg("path", { d: `M22-9H${neck}v-15L${tip} 0L${neck} 24v-15H22z`, transform, fill, opacity: 0.82, class: kind });
}

function drawBoard(step) {
  const rows = step.fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count)).split("/");
  const squares = [], men = [], notes = [];
  rows.forEach((row, down) => [...row].forEach((letter, across) => {
    const name = "abcdefgh"[across] + (8 - down), [x, y] = corner(name), isLight = (across + down) % 2 === 0;
    const area = { x, y, width: SQUARE, height: SQUARE }, ink = isLight ? "#5f7a85" : "#f7f3e8";
    squares.push(svg("rect", { ...area, fill: isLight ? LIGHT : DARK, "shape-rendering": "crispEdges" }));
    if (step.squares?.includes(name)) squares.push(svg("rect", { ...area, fill: LAST_MOVE, opacity: 0.5 }));
    if (x === 0) squares.push(svg("text", { x: 3, y: y + 20, fill: ink }, name[1]));
    if (y === 7 * SQUARE) squares.push(svg("text", { x: x + 85, y: y + 95, fill: ink }, name[0]));
    const role = ROLES[letter.toLowerCase()];
    if (role) men.push(svg("use", { href: `#${letter < "a" ? "white" : "black"}-${role}`, x, y }));
  }));
  if (step.mark) {
    const { colour } = MARKS[step.mark], [x, y] = corner(step.squares.slice(2));
    if (step.punished && step.refutation.length) notes.push(arrow(step.refutation[0].squares, MARKS.blunder.colour, "reply"));
    if (step.better.length) notes.push(arrow(step.better[0].squares, BETTER, "better"));
    notes.push(svg("circle", { cx: x + 81, cy: y + 19, r: 18, fill: colour, stroke: "#fff", "stroke-width": 2 }));
    notes.push(svg("text", { x: x + 81, y: y + 27, fill: "#fff", "text-anchor": "middle" }, sign(step)));
  }
  $("board").replaceChildren(...squares, ...men, ...notes);
  $("board").setAttribute("aria-label", step.fen);
}

function drawGraph() {
  const { width, height } = $("graph").getBoundingClientRect(), steps = [game.start, ...game.moves];
  const x = (index) => index * width / Math.max(game.moves.length, 1);
  const y = (step) => 4 + (height - 8) * (1 - (step.points ?? 50) / 100);
  const curve = steps.map((step, index) => `${x(index)} ${y(step)}`).join("L");
  const dot = (step, index) => step.mark ? [svg("circle", { cx: x(index), cy: y(step), r: 4, fill: MARKS[step.mark].colour, stroke: "#fff" })] : [];
  $("graph").replaceChildren(
    svg("path", { d: `M0 ${height}L${curve}V${height}z`, fill: "#fdfcf8" }),
    svg("path", { d: `M0 ${height / 2}H${width}`, stroke: "#9a958a", "stroke-dasharray": "3 3" }),
    svg("path", { d: `M${x(ply)} 0V${height}`, stroke: "#4a90e2", "stroke-width": 2 }),
    ...steps.flatMap(dot),
  );
}

function lineOf(label, className, line) {
  const button = (step, index) => {
    const element = html("button", { onclick: () => show(ply, { line, index }) }, inLine(step, index));
    setCurrent(element, side?.line === line && side.index === index);
    return element;
  };
  return html("p", {}, html("b", { className }, `${label} `), ...line.map(button));
}

function drawVerdict() {
  const move = mainStep(), mark = MARKS[move.mark], parts = [];
  const time = move.clock == null ? [] : [`${clock(move.clock)} left${move.trouble ? ", time trouble" : ""}`];
  const score = mark ? `${move.best} → ${move.score}` : move.score ?? "";
  const name = ply === 0 ? "Start" : title(move) + (mark ? ` ${mark.name}` : "");
  parts.push(html("p", { className: "headline" }, html("span", { className: move.mark ?? "" }, name), html("span", { className: "soft" }, score)));
  if (move.reason) parts.push(html("p", {}, move.reason));
  if (mark) parts.push(lineOf("Better", "better", move.better));
  if (mark && move.refutation.length) parts.push(lineOf("Best reply", "", move.refutation));
  const hint = ply === 0 && game.moves.length ? ["Step with the buttons or the arrow keys, or click either half of the board, the graph or a move."] : [];
  [...time, move.comment, ...hint].filter(Boolean).forEach((text) => parts.push(html("p", { className: "soft" }, text)));
  $("verdict").replaceChildren(...parts);
}

function show(newPly, newSide = null) {
  [ply, side] = [Math.max(0, Math.min(newPly, game.moves.length)), newSide];
  drawBoard(side ? side.line[side.index] : mainStep());
  drawGraph();
  drawVerdict();
  document.querySelectorAll("[data-ply]").forEach((button) => setCurrent(button, Number(button.dataset.ply) === ply));
  const current = $("moves").querySelector("[aria-current]");
  $("moves").scrollTop = (current?.offsetTop ?? 0) - $("moves").clientHeight / 2;
  $("first").disabled = $("back").disabled = ply === 0;
  $("last").disabled = ply === game.moves.length && !side;
  $("forward").disabled = side ? side.index === side.line.length - 1 : $("last").disabled;
  $("next-mark").disabled = !game.moves.slice(ply).some((move) => move.mark);
}

// Within a side line, going back past its first move returns to the game.
function step(by) {
  if (!side) return show(ply + by);
  const index = Math.min(side.index + by, side.line.length - 1);
  show(ply, index < 0 ? null : { ...side, index });
}

function moveButton(index, className, ...children) {
  const onclick = () => {
    show(index + 1);
    $("board").scrollIntoView({ block: "nearest" });
  };
  const button = html("button", { className, onclick }, ...children);
  button.dataset.ply = index + 1;
  return button;
}

function playerRow({ name, rating, totals }, index) {
  const dot = html("span", { className: "dot" });
  dot.style.background = ["#fdfcf8", "#33302c"][index];
  const counts = [totals.inaccuracies, totals.mistakes, totals.blunders];
  return html("tr", {},
    html("th", {}, dot, name, html("span", { className: "soft" }, rating ? ` ${rating}` : "")),
    html("td", {}, html("b", {}, totals.accuracy == null ? "–" : `${totals.accuracy.toFixed(1)}%`)),
    ...Object.keys(MARKS).map((mark, at) => html("td", { className: counts[at] ? mark : "soft" }, String(counts[at]))));
}

function turningPoint(move, index) {
  if (move.mark !== "mistake" && move.mark !== "blunder") return [];
  const scores = html("span", { className: "soft" }, ` ${move.best} → ${move.score}`);
  const better = move.better.length ? `Better was ${title(move.better[0])}.` : "";
  return [moveButton(index, "", html("b", { className: move.mark }, title(move)), scores, html("br", {}), `${move.reason ?? ""} ${better}`)];
}

function load(index) {
  game = JSON.parse(sources[index].textContent);
  document.title = $("title").textContent = game.title;
  $("occasion").textContent = [game.result === "*" ? "" : game.result, game.occasion].filter(Boolean).join(" · ");
  $("fault").textContent = game.error ? `Reviewed only as far as it could be read. At ${game.error}` : "";
  $("players").replaceChildren(...game.sides.map(playerRow));
  const hurried = game.sides.filter(({ totals }) => totals.moves_in_time_trouble > 0);
  const trouble = ({ name, totals }) => `Time trouble for ${name}: ${totals.marks_in_time_trouble} marked of ${totals.moves_in_time_trouble} made in it.`;
  $("trouble").textContent = hurried.map(trouble).join(" ");
  $("moves").replaceChildren(...game.moves.map((move, at) => moveButton(at, move.mark ?? "", inLine(move, at))));
  const points = game.moves.flatMap(turningPoint);
  $("turning-points").replaceChildren(...(points.length ? points : ["No mistakes or blunders."]));
  show(0);
}

const actions = {
  first: () => show(0),
  back: () => step(-1),
  forward: () => step(1),
  last: () => show(game.moves.length),
  "next-mark": () => show(game.moves.findIndex((move, index) => index >= ply && move.mark) + 1 || ply),
  flip: () => { flipped = !flipped; show(ply, side); },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", n: "next-mark", f: "flip" };
const fractionAcross = (event) => {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  return (event.clientX - left) / width;
};

Object.entries(actions).forEach(([id, action]) => $(id).addEventListener("click", action));
addEventListener("keydown", (event) => {
  const action = actions[KEYS[event.key] ?? KEYS[event.key.toLowerCase()]];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target === $("games")) return;
  event.preventDefault();
  action();
});
addEventListener("resize", drawGraph);
$("board").addEventListener("click", (event) => step(fractionAcross(event) < 0.5 ? -1 : 1));
$("graph").addEventListener("click", (event) => show(Math.round(fractionAcross(event) * game.moves.length)));
$("games").addEventListener("change", () => {
  load($("games").selectedIndex);
  $("games").blur();
});
$("games").hidden = sources.length < 2;
sources.forEach((source, index) => $("games").append(html("option", {}, `${index + 1}. ${JSON.parse(source.textContent).title}`)));
load(0);
