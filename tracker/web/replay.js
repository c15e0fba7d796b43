// Steps through the fights that are stored in the page.

const fights = JSON.parse(byId("data").textContent);
const STEP_MS = 1400;
const EXTRA_MS_PER_LINE = 500;
const EARLIER_COMMANDS = 4;
let fight;
let step = 0;
let timer = null;

function polyline(classes, points) {
  const element = document.createElementNS(byId("chart").namespaceURI, "polyline");
  element.setAttribute("class", classes);
  element.setAttribute("points", points.join(" "));
  return element;
}

const chartX = (at) => (1000 * at) / Math.max(1, fight.steps.length - 1);

function drawChart() {
  const [points, rounds] = [new Map(), []];
  fight.steps.forEach((each, at) => {
    if (at && each.round !== fight.steps[at - 1].round) rounds.push(polyline("rule", [chartX(at), 0, chartX(at), 100]));
    for (const [side, strength] of Object.entries(each.strengths)) {
      if (!points.has(side)) points.set(side, []);
      points.get(side).push(chartX(at), 100 - strength);
    }
  });
  const sides = [...new Map(fight.rows.filter((row) => points.has(row.side)).map((row) => [row.side, row])).values()];
  setChildren(byId("chart"), ...rounds, ...sides.map((row) => polyline(row.colour, points.get(row.side))), polyline("here", []));
  setChildren(
    byId("legend"),
    "Strength",
    ...sides.map((row) => make("span", row.colour, make("i", ""), sideSymbol(row), " ", make("bdi", "", row.side))),
  );
}

// Scrolls the list and not the page, so that the news of a blow and its target are both in view.
function scrollToTarget() {
  const box = byId("order");
  const row = box.querySelector(".struck") || box.querySelector("[aria-current]");
  if (!row) return;
  const top = row.getBoundingClientRect().top - box.getBoundingClientRect().top;
  if (top < 0 || top + row.offsetHeight > box.clientHeight) box.scrollTop += top - (box.clientHeight - row.offsetHeight) / 2;
}

function chooseFight(index) {
  fight = fights[index];
  byId("fight").selectedIndex = index;
  byId("scrub").max = fight.steps.length - 1;
  drawChart();
}

// Going past either end of a fight moves on to the next fight, or back to the one before.
function showStep(to) {
  const index = fights.indexOf(fight);
  if (to >= fight.steps.length && fights[index + 1]) {
    chooseFight(index + 1);
    to = 0;
  } else if (to < 0 && index) {
    chooseFight(index - 1);
    to = Infinity;
  }
  step = Math.max(0, Math.min(fight.steps.length - 1, to));
  const frame = fight.steps[step];
  const news = [frame.news];
  for (let at = step - 1; at >= 0 && news.length <= EARLIER_COMMANDS; at--) {
    if (fight.steps[at].news.length) news.unshift(fight.steps[at].news);
  }
  draw({ ...frame, title: "", rows: frame.rows.map((number) => fight.rows[number]), news }, -1);
  scrollToTarget();
  byId("chart").lastChild.setAttribute("points", [chartX(step), -4, chartX(step), 104].join(" "));
  byId("scrub").value = step;
  setText("step", `${step} of ${fight.steps.length - 1}`);
}

const atTheEnd = () => fight === fights[fights.length - 1] && step === fight.steps.length - 1;

function pause() {
  clearTimeout(timer);
  timer = null;
  setText("play", "Play");
}

function scheduleNextStep() {
  if (atTheEnd()) return pause();
  const more = Math.min(10, Math.max(0, fight.steps[step].news.length - 1));
  timer = setTimeout(() => {
    showStep(step + 1);
    scheduleNextStep();
  }, STEP_MS + EXTRA_MS_PER_LINE * more);
}

function play() {
  if (atTheEnd()) {
    chooseFight(0);
    showStep(0);
  }
  setText("play", "Pause");
  scheduleNextStep();
}

function pauseAt(to) {
  pause();
  showStep(to);
}

if (fights.length) {
  byId("player").hidden = false;
  setChildren(byId("fight"), ...fights.map((each) => new Option(each.title)));
  byId("fight").disabled = fights.length < 2;
  byId("fight").onchange = () => {
    chooseFight(byId("fight").selectedIndex);
    pauseAt(0);
  };
  byId("play").onclick = () => (timer ? pause() : play());
  byId("back").onclick = () => pauseAt(step - 1);
  byId("on").onclick = () => pauseAt(step + 1);
  byId("scrub").oninput = () => pauseAt(byId("scrub").valueAsNumber);
  document.onkeydown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way && !event.target.matches("input, select")) pauseAt(step + way);
  };
  // After its Back button is used, a browser may restore an old selection, so set it again.
  addEventListener("pageshow", () => (byId("fight").selectedIndex = fights.indexOf(fight)));
  chooseFight(0);
  showStep(0);
}
