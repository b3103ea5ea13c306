// Finding a better move than the game's. Each exercise brings every legal move, already judged.

const STORE = "passant-solved";
const exercises = [];
{
  let index = -1;
  for (const element of document.querySelectorAll("script.game, script.exercise")) {
    if (element.className === "game") index += 1;
    else exercises.push({ ...JSON.parse(element.textContent), gameIndex: index });
  }
}
const wanted = exercises.filter((exercise) => exercise.wanted);
// The exercises in hand, which of them is set, and whether it has needed a second try or a look at the answer.
let drill = null;
// What is known to be solved, for a browser that keeps nothing.
let unstored = [];

const exerciseAt = (index, at) => exercises.find((exercise) => exercise.gameIndex === index && exercise.ply === at);
const current = () => drill.list[drill.at];

function solvedIds() {
  try {
    return new Set(JSON.parse(localStorage.getItem(STORE)) ?? unstored);
  } catch {
    return new Set(unstored);
  }
}

function setSolved(ids, isSolved) {
  const solved = solvedIds();
  ids.forEach((id) => isSolved ? solved.add(id) : solved.delete(id));
  unstored = [...solved];
  try { localStorage.setItem(STORE, JSON.stringify(unstored)); } catch { /* It lasts for this visit. */ }
  drawProgress();
}

function drawProgress() {
  const solved = solvedIds(), count = (list) => `${list.filter(({ id }) => solved.has(id)).length} of ${list.length} solved`;
  const habits = [...Map.groupBy(wanted, ({ habit }) => habit)].sort(([, a], [, b]) => b.length - a.length);
  const option = (value, label, list) => html("option", { value }, `${label}: ${count(list)}`);
  $("habit").replaceChildren(option("", "All mistakes", wanted), ...habits.map(([habit, list]) => option(habit, habit[0].toUpperCase() + habit.slice(1), list)));
  $("habit").value = drill?.habit ?? "";
  $("practise").textContent = `Practise the mistakes: ${count(wanted)}`;
}

function stopPractice() {
  if (drill) board.flipped = drill.wasFlipped;
  drill = null;
  askForMove(null);
  document.body.classList.remove("practising");
}

function leavePractice() {
  const { gameIndex: index, ply: at } = current();
  stopPractice();
  if (index !== gameIndex) load(index);
  show(at);
}

// `habit` is given for a drill: a label, or empty for all.
function practise(list, habit) {
  drill = { list, habit, at: -1, wasFlipped: drill?.wasFlipped ?? board.flipped };
  document.body.classList.add("practising");
  $("drill").hidden = habit === undefined;
  $("board").classList.remove("branch");
  if (habit !== undefined) remember({ practice: habit });
  drawProgress();
  nextExercise();
  scrollTo(0, 0);
}

function practiseHabit(habit) {
  const list = wanted.filter((exercise) => exercise.habit === habit);
  practise(list.length ? list : wanted, list.length ? habit : "");
}

// Those that are solved are passed over, until all are.
function nextExercise() {
  const solved = solvedIds(), order = drill.list.map((_, offset) => (drill.at + 1 + offset) % drill.list.length);
  Object.assign(drill, { at: order.find((at) => !solved.has(drill.list[at].id)) ?? order[0], hadHelp: false });
  ask();
}

function footer(...actions) {
  const { link, ply: at } = current();
  const exit = link ? html("a", { className: "action", href: `${link}#ply=${at}` }, "Open the game") : action("To the game", leavePractice, "leave-practice");
  $("actions").replaceChildren(...actions, ...drill.list.length > 1 ? [action("Next", nextExercise, "next-exercise")] : [], exit);
}

function ask() {
  const { start, played, choices, title: source } = current(), isBlack = start.fen.split(" ")[1] === "b";
  const byName = choices.toSorted((a, b) => a.san.localeCompare(b.san));
  const list = html("select", { ariaLabel: "Your move" }, html("option", {}, "Move on the board, or choose here"), ...byName.map(({ san }) => html("option", {}, san)));
  const play = action("Play", () => list.selectedIndex && judge(byName[list.selectedIndex - 1]), "play");
  board.flipped = isBlack;
  askForMove(choices, (found) => found.length > 1 ? askForPiece(found) : judge(found[0]));
  drawBoard(start, {});
  const place = `${drill.at + 1} of ${drill.list.length}${solvedIds().has(current().id) ? ", solved" : ""}`;
  setVerdict([
    headline("", `${isBlack ? "Black" : "White"} to move`, drill.list.length > 1 ? place : ""),
    html("p", {}, "The game went ", html("b", { className: played.mark }, title(played)), " Find a better move."),
    html("p", { className: "choose" }, list, play),
    html("p", { className: "soft" }, source),
  ]);
  footer(action("Answer", reveal, "reveal"));
}

function askForPiece(choices) {
  const button = (role) => action(role[0].toUpperCase() + role.slice(1), () => judge(choices.find(({ promotion }) => promotion === role)), `promote-${role}`);
  board.picked = null;
  drawBoard();
  setVerdict([headline("", "Promote to", ""), html("p", { className: "choose" }, ...["queen", "rook", "bishop", "knight"].map(button))]);
}

const replay = (label, className, line) => lineOf(label, className, line, null, (index) => drawBoard(line[index], {}));

// What is said once the answer is out: the best line, the other good moves, and why the game's move failed.
function lesson(found) {
  const { played, choices, merit } = current(), best = played.better[0].san;
  const others = choices.filter(({ good, san }) => good && san !== best && san !== found?.san);
  return [
    merit && html("p", {}, found && found.san !== best ? `The best is ${best}. ${merit}` : merit),
    html("p", {}, "In the game, ", html("b", { className: played.mark }, title(played)), ` ${played.reason ?? ""}`),
    replay("Best", "better", played.better),
    replay("Game", played.mark, [played, ...played.refutation]),
    others.length > 0 && html("p", { className: "soft" }, `Also good: ${others.map(({ san }) => san).join(", ")}`),
  ];
}

function reveal() {
  const { start, played } = current();
  drill.hadHelp = true;
  askForMove(null);
  drawBoard(start, { better: played.better[0].squares });
  setVerdict([headline("better", `The answer is ${title(played.better[0])}`, played.best), ...lesson()]);
  footer(action("Try again", ask, "retry"));
}

function judge(choice) {
  const { id, played } = current(), isBest = choice.san === played.better[0].san;
  askForMove(null);
  drawBoard(choice, choice.good ? {} : { reply: choice.reply?.squares });
  // It counts as solved only at the first try.
  setSolved([id], choice.good && !drill.hadHelp);
  drill.hadHelp = true;
  if (choice.good) {
    setVerdict([headline("better", `${title(choice)} is ${isBest ? "the best move" : "good too"}`, choice.score), ...lesson(choice)]);
    return footer();
  }
  const answer = choice.reply ? `The answer to it is ${title(choice.reply)} (red arrow).` : "It ends the game in a draw.";
  const why = choice.san === played.san ? `That was the game's move. ${played.reason ?? ""}` : `${answer} The best move keeps ${played.best}.`;
  setVerdict([headline("blunder", `${title(choice)} falls short`, choice.score), html("p", {}, why)]);
  footer(action("Try again", ask, "retry"), action("Answer", reveal, "reveal"));
}

$("practise").addEventListener("click", () => practiseHabit(""));
$("habit").addEventListener("change", () => practiseHabit($("habit").value));
$("forget").addEventListener("click", () => {
  setSolved(drill.list.map(({ id }) => id), false);
  practiseHabit(drill.habit);
});
