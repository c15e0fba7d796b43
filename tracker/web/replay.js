// Steps through the fights that are stored in the page.

const fights = JSON.parse(byId("data").textContent);
const PAUSE = 1400;
let fight;
let step = 0;
let timer = null;

function line(classes, points) {
  const element = document.createElementNS(byId("chart").namespaceURI, "polyline");
  element.setAttribute("class", classes);
  element.setAttribute("points", points.join(" "));
  return element;
}

const across = (at) => (1000 * at) / Math.max(1, fight.steps.length - 1);

function drawChart() {
  const charted = new Set(fight.steps.flatMap((each) => Object.keys(each.strengths)));
  const sides = new Map(fight.rows.filter((row) => charted.has(row.side)).map((row) => [row.side, row]));
  const rounds = fight.steps.flatMap((each, at) =>
    at && each.round !== fight.steps[at - 1].round ? [line("rule", [across(at), 0, across(at), 100])] : [],
  );
  const lines = [...sides].map(([side, row]) =>
    line(
      row.colour,
      fight.steps.flatMap((each, at) =>
        Object.hasOwn(each.strengths, side) ? [across(at), 100 - each.strengths[side]] : [],
      ),
    ),
  );
  byId("chart").replaceChildren(...rounds, ...lines, line("here", []));
  byId("legend").replaceChildren(
    "Strength",
    ...[...sides].map(([side, row]) => make("span", row.colour, make("i", ""), mark(row), " ", make("bdi", "", side))),
  );
}

function go(to) {
  const last = fight.steps.length - 1;
  step = Math.max(0, Math.min(last, to));
  const news = fight.steps.slice(0, step + 1).flatMap((each) => each.news);
  const frame = fight.steps[step];
  const rows = frame.rows.map((number) => fight.rows[number]);
  draw({ ...frame, title: fight.title, rows, news: news.slice(-Math.max(4, frame.news.length)) });
  byId("chart").lastChild.setAttribute("points", [across(step), -4, across(step), 104].join(" "));
  byId("scrub").value = step;
  say("step", `${step} of ${last}`);
  if (step === last) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  say("play", "Play");
}

function play() {
  if (step === fight.steps.length - 1) go(0);
  showBoard();
  timer = setInterval(() => go(step + 1), PAUSE);
  say("play", "Pause");
}

// On a phone, the recap may fill the screen.
function showBoard() {
  if (byId("player").getBoundingClientRect().top > 0) byId("player").scrollIntoView();
}

function jump(to) {
  pause();
  go(to);
  showBoard();
}

function choose() {
  fight = fights[byId("fight").selectedIndex];
  byId("scrub").max = fight.steps.length - 1;
  drawChart();
  pause();
  go(0);
}

if (fights.length) {
  byId("player").hidden = false;
  byId("choice").hidden = fights.length < 2;
  byId("fight").append(...fights.map((each) => new Option(each.title)));
  byId("fight").onchange = choose;
  byId("play").onclick = () => (timer ? pause() : play());
  byId("back").onclick = () => jump(step - 1);
  byId("on").onclick = () => jump(step + 1);
  byId("scrub").oninput = () => jump(byId("scrub").valueAsNumber);
  document.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way && !event.target.matches("input, select")) jump(step + way);
  };
  choose();
}
