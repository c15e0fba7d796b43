// Follows the server, and finds it again when it has been away.

const SILENCE = 12000;
const RETRY = 1000;
const FULL = 1013;
let frame = { headline: "Waiting\u2026", hint: "Connecting\u2026" };
let socket, timer;

// Whom this phone plays, and the party as it last saw them. A private window keeps nothing.
let pick = { name: "", party: [] };
try {
  pick = JSON.parse(localStorage.getItem("pick")) || pick;
} catch (error) {}

function keepPick() {
  try {
    localStorage.setItem("pick", JSON.stringify(pick));
  } catch (error) {}
}

// If the pick is the only one to go, and one hero comes with the same hit points, it was a rename.
function followRename(party) {
  if (!party.length || JSON.stringify(party) === JSON.stringify(pick.party)) return;
  const missingFrom = (list) => (hero) => !list.some((other) => other.name === hero.name);
  const [gone, come] = [pick.party.filter(missingFrom(party)), party.filter(missingFrom(pick.party))];
  if (gone.length === 1 && come.length === 1 && gone[0].name === pick.name && gone[0].most === come[0].most) {
    pick.name = come[0].name;
  }
  pick.party = party;
  keepPick();
}

function offerHeroes(party) {
  const names = [...new Set([...party.map((hero) => hero.name), pick.name])].filter(Boolean).sort();
  const offered = [...byId("me").options].map((option) => option.value);
  // A list that is built again would close under the player's finger.
  if (JSON.stringify(offered) !== JSON.stringify(["", ...names])) {
    put(byId("me"), new Option("nobody", ""), ...names.map((name) => new Option(name, name)));
    byId("me").value = pick.name;
  }
  byId("mine").hidden = !names.length;
}

function show() {
  const rows = frame.rows || [];
  const party = rows.filter((row) => row.player).map((row) => ({ name: row.name, most: (row.figures || "").split("/")[1] || "" }));
  followRename(party);
  offerHeroes(party);
  const mine = rows.findIndex((row) => row.player && row.name === pick.name);
  const cue = mine === frame.now ? "up" : mine === frame.next ? "next" : "";
  const mayVibrate = navigator.vibrate && (!navigator.userActivation || navigator.userActivation.hasBeenActive);
  if (cue === "up" && document.body.dataset.cue !== cue && mayVibrate) navigator.vibrate(200);
  document.body.dataset.cue = cue;
  document.title = frame.title || "The fight";
  say("cue", { up: "You\u2019re up!", next: "You\u2019re next" }[cue] || "");
  const own = rows[mine];
  say("own", own ? [own.figures || own.health, ...(own.marks || []).map(([text]) => text)].join(DOT) : "");
  draw(frame, mine);
}

function complain(words) {
  say("trouble", words);
  byId("trouble").hidden = !words;
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onclose = socket.onmessage = null;
  socket.close();
}

// A socket cannot tell a server that is away from one that no longer knows this address.
function lost(event) {
  hangUp();
  timer = setTimeout(connect, RETRY);
  if (event && event.code === FULL) return complain("Too many pages are open. Waiting for a place\u2026");
  if (byId("trouble").hidden) complain("Connection lost. Trying again\u2026");
  fetch(location.href, { method: "HEAD" }).then(
    (answer) => {
      if (answer.status !== 404) return;
      hangUp();
      complain("This address no longer works. Ask the game master for the new one.");
    },
    () => {},
  );
}

function connect() {
  hangUp();
  socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/\/?([?#].*)?$/, "/live"));
  timer = setTimeout(lost, SILENCE);
  socket.onclose = lost;
  socket.onmessage = (message) => {
    clearTimeout(timer);
    timer = setTimeout(lost, SILENCE);
    complain("");
    const sent = JSON.parse(message.data);
    if (!sent) return;
    frame = sent.rows ? sent : { headline: "Waiting\u2026", hint: "The game master has no fight open." };
    show();
  };
}

byId("me").onchange = () => {
  pick.name = byId("me").value;
  keepPick();
  show();
};
// A phone that has slept may hold a dead socket, which would show a stale turn.
document.addEventListener("visibilitychange", () => document.hidden || connect());
addEventListener("online", connect);
byId("board").hidden = false;
show();
connect();
