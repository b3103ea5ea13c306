// Buttons, keys and the address, and the page's start.

const enter = (kind) => mainStep()[kind]?.length && show(ply, { kind, index: 0 });
const actions = {
  first: () => show(0),
  back: () => step(-1),
  forward: () => step(1),
  last: () => show(game.moves.length),
  "previous-mark": () => show(markedPlies().findLast((marked) => marked < ply) ?? ply),
  "next-mark": () => show(markedPlies().find((marked) => marked > ply) ?? ply),
  flip: () => { board.flipped = !board.flipped; show(ply, branch); },
};
const KEYS = {
  home: actions.first, arrowleft: actions.back, arrowright: actions.forward, end: actions.last,
  p: actions["previous-mark"], n: actions["next-mark"], f: actions.flip,
  b: () => enter("better"), r: () => enter("refutation"), escape: () => show(ply), t: () => $("try")?.click(),
};
const PRACTICE_KEYS = { n: () => $("next-exercise")?.click(), escape: () => $("leave-practice")?.click() };

function fractionAcross(event) {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  return (event.clientX - left) / width;
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1)), number = (key) => Math.max(parseInt(place.get(key)) || 0, 0);
  if (games.length) {
    stopPractice();
    load(Math.min(Math.max(number("game"), 1), games.length) - 1);
    if (place.has("side")) board.flipped = place.get("side") === "black";
    show(number("ply"));
  }
  if (wanted.length && (place.has("practice") || !games.length)) practiseHabit(place.get("practice") ?? "");
}

Object.entries(actions).forEach(([id, act]) => $(id).addEventListener("click", act));
addEventListener("keydown", (event) => {
  const act = (drill || !game ? PRACTICE_KEYS : KEYS)[event.key.toLowerCase()];
  if (!act || event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT") return;
  event.preventDefault();
  act();
});
addEventListener("resize", () => game && drawGraph());
addEventListener("hashchange", followAddress);
$("board").addEventListener("click", (event) => drill || step(fractionAcross(event) < 0.5 ? -1 : 1));
$("graph").addEventListener("click", (event) => show(Math.round(fractionAcross(event) * game.moves.length)));
$("games").addEventListener("change", () => {
  stopPractice();
  load($("games").selectedIndex);
  show(0);
  $("games").blur();
});
$("games").hidden = games.length < 2;
$("practise").hidden = !wanted.length;
$("nothing").hidden = !(document.querySelector("main").hidden = !games.length && !wanted.length);
games.forEach((source, index) => $("games").append(html("option", {}, `${index + 1}. ${JSON.parse(source.textContent).title}`)));
drawProgress();
followAddress();
