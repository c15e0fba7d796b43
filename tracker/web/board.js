"use strict";
// Draws one frame. Users' text only ever goes into text nodes.
// The scripts and styles are ASCII, and use nothing that Chromium 68 lacks: televisions of 2020 have it.

// A browser that is too old stops before this, or here, and goes on showing that it is.
if (!CSS.supports("display", "grid")) throw new Error("This browser is too old.");
const byId = (id) => document.getElementById(id);
byId("unsupported").hidden = true;

const WIDE = matchMedia("(min-width: 900px) and (min-height: 500px) and (orientation: landscape)");
const STEP = 0.95; // from one size of type to the next
const DOT = " \u00b7 ";

function put(element, ...children) {
  element.textContent = "";
  element.append(...children.filter((child) => child));
  return element;
}

function make(tag, classes, ...children) {
  return put(Object.assign(document.createElement(tag), { className: classes }), ...children);
}

// A screen reader speaks a live region again whenever it is written to.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// Only what has changed is built again. Returns whether anything was.
function fill(id, values, build) {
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

// Nothing is cut short: text wraps, and its type gets smaller until it fits its box.
// Each try costs a layout, which is slow on a television, so the size is found by halving.
function shrink(element, box, largest, smallest) {
  const sizeAt = (steps) => largest * Math.pow(STEP, steps);
  const fitsAt = (steps) => {
    element.style.fontSize = `${sizeAt(steps)}px`;
    return element.offsetHeight <= box.clientHeight;
  };
  if (fitsAt(0) || largest <= smallest) return largest;
  let [tooFew, enough] = [0, Math.floor(Math.log(smallest / largest) / Math.log(STEP))];
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (fitsAt(middle)) enough = middle;
    else tooFew = middle;
  }
  element.style.fontSize = `${sizeAt(enough)}px`;
  return sizeAt(enough);
}

const typeOf = (element) => parseFloat(getComputedStyle(element).fontSize);

function fitText(id, smallest) {
  const box = byId(id).parentNode;
  const size = typeOf(box);
  shrink(byId(id), box, size, size * smallest);
}

// On a wide screen, the rows get whichever number of columns gives the largest type.
function fitRows() {
  const [list, box] = [byId("rows"), byId("order")];
  list.removeAttribute("style");
  if (!WIDE.matches) return;
  let best = { size: 0 };
  for (const columns of list.children.length > 6 ? [1, 2, 3, 4] : [1]) {
    list.style.columnCount = columns;
    const largest = Math.min(box.clientWidth / columns / 16, innerHeight / 16);
    const size = shrink(list, box, largest, 11);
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

// Old browsers get the marks that isolate a name wrong, and get <bdi> right.
const sentence = (text) => text.split(/[\u2068\u2069]/).map((part, at) => (at % 2 ? make("bdi", "", part) : part));

function mark(row) {
  const element = make("span", `mark ${row.colour}`, row.mark);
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
    mark(row),
    make("span", "name", make("bdi", "", row.name)),
    make("span", "unseen", `, ${row.side}, `),
    make(
      "span",
      `health ${row.tone}`,
      (!row.figures || row.tone !== "good") && make("span", "word", row.health),
      row.figures && make("b", "", row.figures),
    ),
    row.marks && make("span", "marks", ...row.marks.map(([text, role]) => make("span", role, make("bdi", "", ...sentence(text))))),
  );
  if (row.bar) {
    const bar = make("span", `bar ${row.tone}`);
    bar.style.transform = `scaleX(${row.bar})`;
    item.append(bar);
  }
  return item;
}

function newsItem(line) {
  const item = make("li", line.tone, ...sentence(line.text));
  const dice = (line.dice || []).map((text) => make("small", "", text));
  const folded = make("details", "", make("summary", "", "The rolls"), ...dice);
  item.append(...(dice.length > 2 ? [folded] : dice));
  return item;
}

function drawHead(frame, now, next) {
  const round = frame.round ? `Round ${frame.round}` : "";
  const clock = frame.phase ? `${round}${DOT}phase ${frame.phase}` : round;
  const named = (row) => [mark(row), " ", make("bdi", row.colour, row.name)];
  say("round", clock);
  say("title", frame.title === frame.headline ? "" : frame.title || "");
  put(byId("now"), ...(now ? named(now) : [frame.headline]));
  put(byId("next"), ...(next ? [make("small", "", "Next "), ...named(next)] : [frame.hint]));
  const turns = [now ? `${now.name} is up.` : frame.headline && `${frame.headline}.`, next && `${next.name} is next.`];
  return [clock && `${clock}.`, ...turns];
}

// `frame.news` has the lines of the last few commands, and `mine` is the place of the reader's row.
function draw(frame, mine) {
  const rows = frame.rows || [];
  const [latest = [], ...earlier] = [...(frame.news || [])].reverse();
  const struck = [].concat(...latest.map((line) => line.about));
  const looks = { empty: !rows.length, crowded: rows.length > 8, packed: rows.length > 20, "no-turns": !frame.round };
  byId("board").className = Object.keys(looks).filter((name) => looks[name]).join(" ");
  const spoken = drawHead(frame, rows[frame.now], rows[frame.next]);

  const changed = fill("rows", frame.more ? [...rows, { more: frame.more }] : rows, rowItem);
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
  const fresh = fill("news", lines, newsItem);
  fill("earlier", [].concat(...earlier).map(({ text }) => ({ text, tone: "" })), newsItem);
  say("spoken", [...lines.map((line) => line.text), ...spoken].filter(Boolean).join(" "));
  // Measuring comes after all the writing, so that the page is laid out once.
  if (changed) fitRows();
  if (fresh) byId("latest").scrollTop = 0;
  requestAnimationFrame(fitTexts);
}

addEventListener("resize", () => {
  fitRows();
  fitTexts();
});
