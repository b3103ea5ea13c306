// Stepping through the games that follow in the page as JSON.

const games = [...document.querySelectorAll("script.game")];
const LINES = { better: "Better line", refutation: "Best reply" };
// `ply` counts the game's moves played. `branch` is a line that leaves the game there, and how far into it we are.
let game, gameIndex = 0, ply = 0, branch = null;

const setCurrent = (element, isCurrent) => isCurrent ? element.setAttribute("aria-current", "true") : element.removeAttribute("aria-current");
const mainStep = () => game.moves[ply - 1] ?? game.start;
const markedPlies = () => game.moves.flatMap((move, index) => move.mark ? [index + 1] : []);

function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, seconds / 60 % 60, seconds % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${two(minutes)}:${two(rest)}` : `${minutes}:${two(rest)}`;
}

// The address holds the place, so that a reload or a link comes back to it.
function remember(place) {
  // Safari refuses more than a hundred of these in ten seconds, which a held key would reach.
  try { history.replaceState(null, "", `#${new URLSearchParams(place)}`); } catch { /* The next step will do it. */ }
}

function drawGraph() {
  const { width, height } = $("graph").getBoundingClientRect(), steps = [game.start, ...game.moves];
  const x = (index) => index * width / Math.max(game.moves.length, 1);
  const y = (step) => 4 + (height - 8) * (1 - (step.points ?? 50) / 100);
  const curve = steps.map((step, index) => `${x(index)} ${y(step)}`).join("L");
  const dot = (step, index) => step.mark ? [svg("circle", { cx: x(index), cy: y(step), r: 4, fill: SIGNS[step.mark].colour, stroke: "#fff" })] : [];
  $("graph").replaceChildren(
    svg("path", { d: `M0 ${height}L${curve}V${height}z`, fill: "#fdfcf8" }),
    svg("path", { d: `M0 ${height / 2}H${width}`, stroke: "#9a958a", "stroke-dasharray": "3 3" }),
    svg("path", { d: `M${x(ply)} 0V${height}`, stroke: "#4a90e2", "stroke-width": 2 }),
    ...steps.flatMap(dot),
  );
}

// A line whose moves can be clicked. `arrow` names the colour of its arrow, if the board has one.
function lineOf(label, className, line, current, onPick, arrow) {
  const button = (step, index) => {
    const element = html("button", { onclick: () => onPick(index) }, inLine(step, index));
    setCurrent(element, index === current);
    return element;
  };
  const legend = arrow && html("span", { className: "soft" }, ` (${arrow} arrow)`);
  return html("p", { className: "line" }, html("b", { className }, label), legend, " ", ...line.map(button));
}

function branchOf(move, kind, arrow) {
  const current = branch?.kind === kind ? branch.index : null, className = kind === "better" ? "better" : "blunder";
  return move[kind].length > 0 && lineOf(LINES[kind], className, move[kind], current, (index) => show(ply, { kind, index }), arrow);
}

function branchVerdict(move) {
  const isBetter = branch.kind === "better";
  return [
    headline(isBetter ? "better" : "", `${LINES[branch.kind]}: ${title(move[branch.kind][branch.index])}`, isBetter ? move.best : move.score),
    html("p", {}, `This was not played. It is ${isBetter ? "in place of" : "the answer to"} ${title(move)}`),
    branchOf(move, branch.kind),
    html("p", {}, action("Back to the game (Esc)", () => show(ply), "leave-line")),
  ];
}

function moveVerdict(move) {
  const name = ply === 0 ? "Start" : `${title(move)} ${SIGNS[gradeOf(move)]?.name ?? ""}`, exercise = exerciseAt(gameIndex, ply);
  const head = headline(gradeOf(move), name, move.mark ? `${move.best} → ${move.score}` : move.score ?? "");
  const label = html("span", {}, "Try it", html("span", { className: "wide" }, " yourself (T)"));
  if (exercise) head.append(action(label, () => practise([exercise]), "try"));
  const notes = [
    ply === 0 && game.opening,
    !move.mark && move.theory && `Theory: ${move.theory}`,
    move.leaves_theory && "It leaves the named lines.",
    move.clock != null && `${clock(move.clock)} left${move.trouble ? ", time trouble" : ""}`,
    ply === 0 && game.moves.length > 0 && "Step with the buttons or the arrow keys, or click either half of the board, the graph or a move.",
  ];
  return [
    head,
    move.reason && html("p", { id: "reason" }, move.reason),
    move.mark && branchOf(move, "better", "green"),
    move.mark && branchOf(move, "refutation", move.punished && "red"),
    ...notes.map((text) => text && html("p", { className: "soft" }, text)),
  ];
}

function setVerdict(parts, comment) {
  $("verdict").replaceChildren(...parts.filter(Boolean));
  $("comment").hidden = !comment;
  $("comment-text").textContent = comment ?? "";
  $("panel").scrollTop = 0;
}

function show(newPly, newBranch = null) {
  [ply, branch] = [Math.max(0, Math.min(newPly, game.moves.length)), newBranch];
  stopPractice();
  const move = mainStep(), line = branch && move[branch.kind];
  const arrows = { reply: move.punished && move.refutation[0]?.squares, better: move.better?.[0]?.squares };
  drawBoard(line ? line[branch.index] : move, line ? {} : arrows);
  $("board").classList.toggle("branch", Boolean(line));
  drawGraph();
  setVerdict(line ? branchVerdict(move) : moveVerdict(move), line ? "" : move.comment);
  document.querySelectorAll("[data-ply]").forEach((button) => setCurrent(button, Number(button.dataset.ply) === ply));
  // The list scrolls only if it must, so that a move stays under the pointer that chose it.
  const list = $("moves"), { offsetTop: top = 0, offsetHeight: height = 0 } = list.querySelector("[aria-current]") ?? {};
  if (top + height <= list.scrollTop || top >= list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 2;
  $("first").disabled = $("back").disabled = ply === 0;
  $("last").disabled = ply === game.moves.length && !line;
  $("forward").disabled = line ? branch.index === line.length - 1 : $("last").disabled;
  $("previous-mark").disabled = !markedPlies().some((marked) => marked < ply);
  $("next-mark").disabled = !markedPlies().some((marked) => marked > ply);
  remember({ ...games.length > 1 && { game: gameIndex + 1 }, ply, side: board.flipped ? "black" : "white" });
}

// Within a line, going back past its first move returns to the game.
function step(by) {
  if (!branch) return show(ply + by);
  const index = Math.min(branch.index + by, mainStep()[branch.kind].length - 1);
  show(ply, index < 0 ? null : { ...branch, index });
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
  const counts = Object.entries({ inaccuracy: totals.inaccuracies, mistake: totals.mistakes, blunder: totals.blunders });
  return html("tr", {},
    html("th", {}, dot, name, html("span", { className: "soft" }, rating ? ` ${rating}` : "")),
    html("td", {}, html("b", {}, totals.accuracy == null ? "–" : `${totals.accuracy.toFixed(1)}%`)),
    ...counts.map(([mark, count]) => html("td", { className: count ? mark : "soft" }, String(count))));
}

function turningPoint(move, index) {
  if (move.mark !== "mistake" && move.mark !== "blunder") return [];
  const scores = html("span", { className: "soft" }, ` ${move.best} → ${move.score}`);
  const better = move.better.length ? `Better was ${title(move.better[0])}.` : "";
  return [moveButton(index, "", html("b", { className: move.mark }, title(move)), scores, html("br", {}), `${move.reason ?? ""} ${better}`)];
}

function withoutTurningPoints() {
  if (!game.moves.length) return game.error ? "The game could not be read, so nothing was reviewed." : "The game has no moves to review.";
  return game.error ? "None in the moves that could be read." : "No mistakes or blunders.";
}

function load(index) {
  [game, gameIndex] = [JSON.parse(games[index].textContent), index];
  board.flipped = game.flipped;
  $("games").selectedIndex = index;
  document.title = $("title").textContent = game.title;
  $("occasion").textContent = [game.result === "*" ? "" : game.result, game.occasion].filter(Boolean).join(" · ");
  $("opening").textContent = game.opening ?? "";
  $("fault").textContent = game.error ? `Reviewed only as far as it could be read. At ${game.error}` : "";
  $("players").replaceChildren(...game.sides.map(playerRow));
  const hurried = game.sides.filter(({ totals }) => totals.moves_in_time_trouble > 0);
  const trouble = ({ name, totals }) => `Time trouble for ${name}: ${totals.marks_in_time_trouble} marked of ${totals.moves_in_time_trouble} made in it.`;
  $("trouble").textContent = hurried.map(trouble).join(" ");
  $("moves").replaceChildren(...game.moves.map((move, at) => moveButton(at, gradeOf(move) || (move.theory ? "soft" : ""), inLine(move, at))));
  const points = game.moves.flatMap(turningPoint);
  $("turning-points").replaceChildren(...(points.length ? points : [withoutTurningPoints()]));
}
