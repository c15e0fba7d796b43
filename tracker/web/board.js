"use strict";
// Draws one frame. Users' text only ever goes into text nodes.
// The scripts and styles are ASCII, and use nothing that Chromium 68 lacks: televisions of 2020 have it.

// A browser that is too old stops here or earlier, and so keeps showing the "unsupported" notice.
if (!CSS.supports("display", "grid")) throw new Error("This browser is too old.");
const byId = (id) => document.getElementById(id);
byId("unsupported").hidden = true;

const WIDE = matchMedia("(min-width: 900px) and (min-height: 500px) and (orientation: landscape)");
const SHRINK_FACTOR = 0.95; // from one font size to the next smaller one
const DOT = " \u00b7 ";

function setChildren(element, ...children) {
  element.textContent = "";
  element.append(...children.filter((child) => child));
  return element;
}

function make(tag, classes, ...children) {
  return setChildren(Object.assign(document.createElement(tag), { className: classes }), ...children);
}

// Writes only on a change, because a screen reader repeats a live region at every write.
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// Rebuilds only the items whose values have changed. Returns whether there were any.
function updateList(id, values, build) {
  const list = byId(id);
  let changed = list.children.length !== values.length;
  values.forEach((value, at) => {
    const [old, source] = [list.children[at], JSON.stringify(value)];
    if (old && old.source === source) return;
    const item = Object.assign(build(value), { source });
    if (old) old.replaceWith(item);
    else list.append(item);
    changed = true;
  });
  while (list.children.length > values.length) list.lastChild.remove();
  return changed;
}

// Lowers the font size until the text fits its box, so that nothing is cut off. Returns the size.
// This is a binary search, because each try costs a layout, which is slow on a television.
function shrinkToFit(element, box, largest, smallest) {
  const sizeAt = (steps) => largest * Math.pow(SHRINK_FACTOR, steps);
  const fitsAt = (steps) => {
    element.style.fontSize = `${sizeAt(steps)}px`;
    return element.offsetHeight <= box.clientHeight;
  };
  if (fitsAt(0) || largest <= smallest) return largest;
  let [tooFew, enough] = [0, Math.floor(Math.log(smallest / largest) / Math.log(SHRINK_FACTOR))];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (fitsAt(middle)) enough = middle;
    else tooFew = middle;
  }
  element.style.fontSize = `${sizeAt(enough)}px`;
  return sizeAt(enough);
}

const fontSizeOf = (element) => parseFloat(getComputedStyle(element).fontSize);

function fitText(id, smallest) {
  const box = byId(id).parentNode;
  const size = fontSizeOf(box);
  shrinkToFit(byId(id), box, size, size * smallest);
}

// On a wide screen, the rows get whichever number of columns allows the largest font.
function fitRows() {
  const [list, box] = [byId("rows"), byId("order")];
  list.removeAttribute("style");
  if (!WIDE.matches) return;
  let best = { size: 0 };
  for (const columns of list.children.length > 6 ? [1, 2, 3, 4] : [1]) {
    list.style.columnCount = columns;
    const largest = Math.min(box.clientWidth / columns / 16, innerHeight / (byId("battle").firstChild ? 28 : 16));
    const size = shrinkToFit(list, box, largest, 11);
    if (size > 1.1 * best.size) best = { size, columns };
  }
  list.style.columnCount = best.columns;
  list.style.fontSize = `${best.size}px`;
}

function fitTexts() {
  fitText("now", 0.3);
  fitText("next", 0.4);
  fitText("news", WIDE.matches ? 0.5 : 0.8);
}

// Old browsers mishandle the Unicode characters that isolate a name, but handle <bdi> correctly.
const isolateNames = (text) => text.split(/[\u2068\u2069]/).map((part, at) => (at % 2 ? make("bdi", "", part) : part));

function sideSymbol(row) {
  const element = make("span", `symbol ${row.colour}`, row.symbol);
  element.setAttribute("aria-hidden", "true");
  return element;
}

function rowItem(row) {
  if (row.more) return make("li", "more", `and ${row.more} more`);
  const plain = !row.bar && !row.marks && (row.down || row.tone === "good");
  const item = make(
    "li",
    `row ${row.colour} ${row.down ? "down" : ""} ${plain ? "plain" : ""}`,
    make("span", "turn"),
    sideSymbol(row),
    make("span", "name", make("bdi", "", row.name)),
    make("span", "spoken-only", `, ${row.side}, `),
    make(
      "span",
      `health ${row.tone}`,
      (!row.figures || row.tone !== "good") && make("span", "word", row.health),
      row.figures && make("b", "", row.figures),
    ),
    row.marks && make("span", "marks", ...row.marks.map(([text, role]) => make("span", role, make("bdi", "", ...isolateNames(text))))),
  );
  if (row.bar) {
    const bar = make("span", `bar ${row.tone}`);
    bar.style.transform = `scaleX(${row.bar})`;
    item.append(bar);
  }
  return item;
}

// All bars have one scale, and so have all columns, so that the teams can be compared.
function armyItem({ army, largest, worst, round }) {
  const percent = (part, whole) => `${(100 * Math.max(0, part)) / Math.max(1, whole)}%`;
  const [whole, standing] = [make("div", "strength"), make("div", "")];
  whole.style.width = percent(army.size, largest);
  standing.style.width = percent(army.standing, army.size);
  whole.append(standing);
  const losses = army.losses.map((fallen, at) => {
    const column = make("i", "");
    column.style.height = percent(fallen, worst);
    const number = fallen < 0 ? `+${-fallen}` : `${fallen}`;
    return make("li", "", make("small", "", `${round - army.losses.length + at + 1}`), make("b", "", number), make("span", "", column));
  });
  const labels = make("li", "labels", make("small", "", "round"), make("b", "", "fell"), make("span", ""));
  return make(
    "div",
    `army ${army.colour}`,
    make("span", "name", sideSymbol(army), " ", make("bdi", "", army.name)),
    make("span", "count", make("b", "", `${army.standing}`), ` of ${army.size}`, army.fled && `, ${army.fled} fled`),
    whole,
    losses.length && make("ol", "losses", labels, ...losses),
  );
}

function drawBattle({ armies = [], round }) {
  const largest = Math.max(...armies.map((army) => army.size));
  const worst = Math.max(...[].concat(...armies.map((army) => army.losses)), 1);
  return updateList("battle", armies.map((army) => ({ army, largest, worst, round })), armyItem);
}

function newsItem(line) {
  const item = make("li", line.tone, ...isolateNames(line.text));
  const dice = (line.dice || []).map((text) => make("small", "", text));
  const folded = make("details", "", make("summary", "", "The rolls"), ...dice);
  item.append(...(dice.length > 2 ? [folded] : dice));
  return item;
}

// Returns the sentences that a screen reader should speak for the header.
function drawHead(frame, now, next) {
  const round = frame.round ? `Round ${frame.round}` : "";
  const clock = frame.phase ? `${round}${DOT}phase ${frame.phase}` : round;
  const named = (row) => [sideSymbol(row), " ", make("bdi", row.colour, row.name)];
  setText("round", clock);
  setText("title", frame.title === frame.headline ? "" : frame.title || "");
  setChildren(byId("now"), ...(now ? named(now) : [frame.headline]));
  setChildren(byId("next"), ...(next ? [make("small", "", "Next "), ...named(next)] : [frame.hint]));
  const turns = [now ? `${now.name} is up.` : frame.headline && `${frame.headline}.`, next && `${next.name} is next.`];
  return [clock && `${clock}.`, ...turns];
}

// `frame.news` has the lines of the last few commands, and `mine` is the index of this player's row.
function draw(frame, mine) {
  const rows = frame.rows || [];
  const [latest = [], ...earlier] = [...(frame.news || [])].reverse();
  const struck = [].concat(...latest.map((line) => line.about));
  const looks = { empty: !rows.length, crowded: rows.length > 8 || frame.armies, packed: rows.length > 20, "no-turns": !frame.round };
  byId("board").className = Object.keys(looks).filter((name) => looks[name]).join(" ");
  const spoken = drawHead(frame, rows[frame.now], rows[frame.next]);

  const battleChanged = drawBattle(frame);
  const changed = updateList("rows", frame.more ? [...rows, { more: frame.more }] : rows, rowItem);
  rows.forEach((row, at) => {
    const item = byId("rows").children[at];
    const turn = at === frame.now ? "now" : at === frame.next ? "next" : "";
    item.classList.toggle("mine", at === mine);
    item.classList.toggle("struck", struck.includes(at));
    if (item.dataset.turn === turn) return;
    item.firstChild.textContent = item.dataset.turn = turn;
    if (turn === "now") item.setAttribute("aria-current", "step");
    else item.removeAttribute("aria-current");
  });

  const own = (line) => line.about.includes(mine);
  const lines = [...latest.filter(own), ...latest.filter((line) => !own(line))];
  const fresh = updateList("news", lines, newsItem);
  updateList("earlier", [].concat(...earlier).map(({ text }) => ({ text, tone: "" })), newsItem);
  setText("spoken", [...lines.map((line) => line.text), ...spoken].filter(Boolean).join(" "));
  // Measuring comes after all the writing, so that the page is laid out once.
  if (changed || battleChanged) fitRows();
  if (fresh) byId("latest").scrollTop = 0;
  requestAnimationFrame(fitTexts);
}

addEventListener("resize", () => {
  fitRows();
  fitTexts();
});
