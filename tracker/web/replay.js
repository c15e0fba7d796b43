// Steps through the fights that are stored in the page.

const fights = JSON.parse(byId("data").textContent);
const PAUSE = 1400;
const PAUSE_A_LINE = 500;
const EARLIER_COMMANDS = 4;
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
  const [points, rounds] = [new Map(), []];
  fight.steps.forEach((each, at) => {
    if (at && each.round !== fight.steps[at - 1].round) rounds.push(line("rule", [across(at), 0, across(at), 100]));
    for (const [side, strength] of Object.entries(each.strengths)) {
      if (!points.has(side)) points.set(side, []);
      points.get(side).push(across(at), 100 - strength);
    }
  });
  const sides = [...new Map(fight.rows.filter((row) => points.has(row.side)).map((row) => [row.side, row])).values()];
  put(byId("chart"), ...rounds, ...sides.map((row) => line(row.colour, points.get(row.side))), line("here", []));
  put(
    byId("legend"),
    "Strength",
    ...sides.map((row) => make("span", row.colour, make("i", ""), mark(row), " ", make("bdi", "", row.side))),
  );
}

// The list moves, and the page does not, so that a blow and its victim are in view together.
function showVictim() {
  const box = byId("order");
  const row = box.querySelector(".struck") || box.querySelector("[aria-current]");
  if (!row) return;
  const top = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < 0 || top + row.offsetHeight > box.clientHeight) box.scrollTop += top - (box.clientHeight - row.offsetHeight) / 2;
}

function choose(index) {
  fight = fights[index];
  byId("fight").selectedIndex = index;
  byId("scrub").max = fight.steps.length - 1;
  drawChart();
}

// Past either end of a fight is its neighbour.
function go(to) {
  const index = fights.indexOf(fight);
  if (to >= fight.steps.length && fights[index + 1]) {
    choose(index + 1);
    to = 0;
  } else if (to < 0 && index) {
    choose(index - 1);
    to = Infinity;
  }
  step = Math.max(0, Math.min(fight.steps.length - 1, to));
  const frame = fight.steps[step];
  const news = [frame.news];
  for (let at = step - 1; at >= 0 && news.length <= EARLIER_COMMANDS; at--) {
    if (fight.steps[at].news.length) news.unshift(fight.steps[at].news);
  }
  draw({ ...frame, title: "", rows: frame.rows.map((number) => fight.rows[number]), news }, -1);
  showVictim();
  byId("chart").lastChild.setAttribute("points", [across(step), -4, across(step), 104].join(" "));
  byId("scrub").value = step;
  say("step", `${step} of ${fight.steps.length - 1}`);
}

const atTheEnd = () => fight === fights[fights.length - 1] && step === fight.steps.length - 1;

function pause() {
  clearTimeout(timer);
  timer = null;
  say("play", "Play");
}

function playOn() {
  if (atTheEnd()) return pause();
  const more = Math.min(10, Math.max(0, fight.steps[step].news.length - 1));
  timer = setTimeout(() => {
    go(step + 1);
    playOn();
  }, PAUSE + PAUSE_A_LINE * more);
}

function play() {
  if (atTheEnd()) {
    choose(0);
    go(0);
  }
  say("play", "Pause");
  playOn();
}

function jump(to) {
  pause();
  go(to);
}

if (fights.length) {
  byId("player").hidden = false;
  put(byId("fight"), ...fights.map((each) => new Option(each.title)));
  byId("fight").disabled = fights.length < 2;
  byId("fight").onchange = () => {
    choose(byId("fight").selectedIndex);
    jump(0);
  };
  byId("play").onclick = () => (timer ? pause() : play());
  byId("back").onclick = () => jump(step - 1);
  byId("on").onclick = () => jump(step + 1);
  byId("scrub").oninput = () => jump(byId("scrub").valueAsNumber);
  document.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way && !event.target.matches("input, select")) jump(step + way);
  };
  // After the browser's Back button, it may put back a choice of its own.
  addEventListener("pageshow", () => (byId("fight").selectedIndex = fights.indexOf(fight)));
  choose(0);
  go(0);
}
