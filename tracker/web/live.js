// Draws the frames that the server sends, and reconnects when the connection is lost.

const SILENCE_MS = 12000;
const RETRY_MS = 1000;
const FULL = 1013; // the close code of a server that has too many pages open
let frame = { headline: "Waiting\u2026", hint: "Connecting\u2026" };
let socket, timer;

// The hero that this player picked, and the party as last seen.
const pick = stored("pick", { name: "", party: [] });
const savePick = () => store("pick", pick);

// If only the picked hero has gone, and one with the same maximum hit points has come, it was a rename.
function followRename(party) {
  if (!party.length || JSON.stringify(party) === JSON.stringify(pick.party)) return;
  const missingFrom = (list) => (hero) => !list.some((other) => other.name === hero.name);
  const [gone, come] = [pick.party.filter(missingFrom(party)), party.filter(missingFrom(pick.party))];
  if (gone.length === 1 && come.length === 1 && gone[0].name === pick.name && gone[0].most === come[0].most) {
    pick.name = come[0].name;
  }
  pick.party = party;
  savePick();
}

function offerHeroes(party) {
  const names = [...new Set([...party.map((hero) => hero.name), pick.name])].filter(Boolean).sort();
  const offered = [...byId("me").options].map((option) => option.value);
  // Rebuilding the list would close it while the player is choosing, so only do that on a change.
  if (JSON.stringify(offered) !== JSON.stringify(["", ...names])) {
    setChildren(byId("me"), new Option("nobody", ""), ...names.map((name) => new Option(name, name)));
    byId("me").value = pick.name;
  }
  byId("mine").hidden = !names.length;
}

function vibrate() {
  if (navigator.vibrate && (!navigator.userActivation || navigator.userActivation.hasBeenActive)) navigator.vibrate(200);
}

function show() {
  const rows = frame.rows || [];
  const party = rows.filter((row) => row.player).map((row) => ({ name: row.name, most: (row.figures || "").split("/")[1] || "" }));
  followRename(party);
  offerHeroes(party);
  const mine = rows.findIndex((row) => row.player && row.name === pick.name);
  const cue = mine === frame.now ? "up" : mine === frame.next ? "next" : "";
  if (cue === "up" && document.body.dataset.cue !== cue) vibrate();
  document.body.dataset.cue = cue;
  document.title = frame.title || "The fight";
  setText("cue", { up: "You\u2019re up!", next: "You\u2019re next" }[cue] || "");
  const own = rows[mine];
  setText("own", own ? [own.figures || own.health, ...(own.marks || []).map(([text]) => text)].join(DOT) : "");
  showPhone();
  draw(frame, mine);
}

function showTrouble(words) {
  setText("trouble", words);
  byId("trouble").hidden = !words;
}

function disconnect() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onclose = socket.onmessage = null;
  socket.close();
}

// A socket cannot tell a stopped server from one with a new address, so an HTTP request checks which.
function onConnectionLost(event) {
  disconnect();
  timer = setTimeout(connect, RETRY_MS);
  if (event && event.code === FULL) return showTrouble("Too many pages are open. Waiting for a place\u2026");
  if (byId("trouble").hidden) showTrouble("Connection lost. Trying again\u2026");
  fetch(location.href, { method: "HEAD" }).then(
    (answer) => {
      if (answer.status !== 404) return;
      disconnect();
      showTrouble("This address no longer works. Ask the game master for the new one.");
    },
    () => {},
  );
}

function connect() {
  disconnect();
  socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/\/?([?#].*)?$/, "/live"));
  timer = setTimeout(onConnectionLost, SILENCE_MS);
  socket.onclose = onConnectionLost;
  socket.onopen = () => [{ type: "hello", phone: phone.id }, phone.outbox].forEach(transmit);
  socket.onmessage = (message) => {
    clearTimeout(timer);
    timer = setTimeout(onConnectionLost, SILENCE_MS);
    showTrouble("");
    const sent = JSON.parse(message.data);
    if (!sent) return;
    if ("phone" in sent) return receiveView(sent.phone);
    frame = sent.rows ? sent : { headline: "Waiting\u2026", hint: "The game master has no fight open." };
    show();
  };
}

byId("me").onchange = () => {
  pick.name = byId("me").value;
  savePick();
  show();
};
// Two tabs are one phone, and would take turns at claiming different seats.
addEventListener("storage", (event) => {
  if (event.key !== "pick") return;
  Object.assign(pick, stored("pick", pick));
  show();
  byId("me").value = pick.name;
});
// A phone that has slept may hold a dead socket, which would show a stale turn.
document.addEventListener("visibilitychange", () => document.hidden || connect());
addEventListener("online", connect);
byId("board").hidden = false;
show();
connect();
