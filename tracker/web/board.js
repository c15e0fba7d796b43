"use strict";
// Draws one frame. Users' text only ever goes into text nodes.

const byId = (id) => document.getElementById(id);

function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children.filter((child) => child));
  return element;
}

// A screen reader speaks a live region again whenever it is written to.
function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

// Only what has changed is built again.
function fill(id, values, build) {
  const list = byId(id);
  values.forEach((value, at) => {
    const [old, source] = [list.children[at], JSON.stringify(value)];
    if (old?.source === source) return;
    const item = Object.assign(build(value), { source });
    if (old) old.replaceWith(item);
    else list.append(item);
  });
  while (list.children.length > values.length) list.lastChild.remove();
}

function mark(row) {
  const element = make("span", `mark ${row.colour}`, row.mark);
  element.setAttribute("aria-hidden", "true");
  return element;
}

function rowItem(row, turn, mine) {
  const left = row.left ?? 0;
  const figures = row.most && !row.group ? `${left}/${row.most}` : "";
  // A long name is cut short, but never the number that tells copies apart.
  const [, stem, number] = row.name.match(/^(.*?)( \d+)?$/s);
  const item = make(
    "li",
    `row ${row.colour} ${turn} ${row.down ? "down" : ""} ${mine ? "mine" : ""}`,
    make("span", "turn", turn),
    mark(row),
    make("span", "name", make("bdi", "", stem), number && make("span", "number", number)),
    make("span", "unseen", `, ${row.side}, `),
    make(
      "span",
      "notes",
      ...(row.conditions ?? []).map((text) => make("bdi", "condition", text)),
      ...(row.more ?? []).map((text) => make("span", "gauge", text)),
    ),
    make(
      "span",
      `health ${row.tone}`,
      (!figures || row.tone !== "good") && make("span", "word", row.health),
      figures && make("b", "", figures),
    ),
  );
  if (row.most) {
    const bar = make("span", `bar ${row.tone}`);
    bar.style.setProperty("--share", Math.max(0, left) / row.most);
    item.append(bar);
  }
  if (turn === "now") item.setAttribute("aria-current", "step");
  return item;
}

function newsItem(entry) {
  const item = make("li", entry.tone, make("bdi", "", entry.text));
  const dice = (entry.dice ?? []).map((line) => make("small", "", line));
  const folded = make("details", "", make("summary", "", "The rolls"), ...dice);
  item.append(...(dice.length > 2 ? [folded] : dice));
  return item;
}

function draw(frame, me) {
  const rows = frame.rows ?? [];
  const [now, next] = frame.over ? [] : [rows[frame.now], rows[frame.next]];
  const round = frame.round ? `Round ${frame.round}` : "";
  const clock = frame.phase ? `${round} · phase ${frame.phase}` : round;
  const headline = frame.over || now?.name || (frame.rows ? "Get ready" : "Waiting…");
  say("title", frame.title ?? "");
  say("round", clock);
  byId("now").className = now?.colour ?? "";
  byId("now").replaceChildren(...(now ? [mark(now), " "] : []), headline);
  byId("next").replaceChildren(...(next ? ["Next: ", mark(next), " ", make("bdi", next.colour, next.name)] : []));
  if (!frame.rows) say("next", "The game master has no fight open.");

  const columns = rows.length > 24 ? 3 : rows.length > 10 ? 2 : 1;
  byId("board").dataset.columns = columns;
  byId("rows").style.setProperty("--columns", columns);
  byId("rows").style.setProperty("--rows", Math.max(1, Math.ceil(rows.length / columns)));
  const turns = { [frame.next]: "next", [frame.now]: "now" };
  const shown = rows.map((row, at) => [row, turns[at] ?? "", Boolean(row.player) && row.name === me]);
  fill("rows", shown, (each) => rowItem(...each));

  const news = frame.news ?? [];
  fill("news", [...news].reverse(), newsItem);
  const turn = now ? `${now.name} is up.${next ? ` ${next.name} is next.` : ""}` : `${headline}.`;
  say("spoken", [news.at(-1)?.text, clock && `${clock}.`, turn].filter(Boolean).join(" "));
}
