// Follows the server, and finds it again when it has been away.

const SILENCE = 12000;
const RETRY = 1000;
const FULL = 1013;
let frame = {};
let me = "";
try {
  me = localStorage.getItem("me") ?? "";
} catch {
  // A private window keeps nothing.
}

function offerHeroes() {
  const heroes = (frame.rows ?? []).filter((row) => row.player).map((row) => row.name);
  const names = [...new Set([...heroes, ...(me ? [me] : [])])].sort();
  const offered = [...byId("me").options].map((option) => option.value);
  // A list that is built again would close under the player's finger.
  if (JSON.stringify(offered) !== JSON.stringify(["", ...names])) {
    byId("me").replaceChildren(new Option("nobody", ""), ...names.map((name) => new Option(name, name)));
    byId("me").value = me;
  }
  byId("mine").hidden = !names.length;
}

function show() {
  draw(frame, me);
  offerHeroes();
  document.title = frame.title || "The fight";
  const isMe = (at) => frame.rows?.[at]?.player && frame.rows[at].name === me;
  const cue = isMe(frame.now) ? "up" : isMe(frame.next) ? "next" : "";
  if (cue === "up" && document.body.dataset.cue !== cue && navigator.userActivation?.hasBeenActive) {
    navigator.vibrate?.(200);
  }
  document.body.dataset.cue = cue;
  say("cue", { up: "You’re up!", next: "You’re next" }[cue] ?? "");
  const own = frame.rows?.find((row) => row.player && row.name === me);
  say("own", own ? [`${own.left ?? 0}/${own.most}`, ...(own.more ?? []), ...(own.conditions ?? [])].join(" · ") : "");
  requestAnimationFrame(() => document.querySelector(".row.now")?.scrollIntoView({ block: "nearest" }));
}

function complain(words) {
  say("trouble", words);
  byId("trouble").hidden = !words;
}

function connect() {
  const socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/\/?([?#].*)?$/, "/live"));
  let watchdog = setTimeout(lost, SILENCE);
  function lost(event) {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    const full = event?.code === FULL;
    complain(full ? "Too many pages are open. Waiting for a place…" : "Connection lost. Trying again…");
    setTimeout(connect, RETRY);
  }
  socket.onclose = lost;
  socket.onmessage = (message) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(lost, SILENCE);
    complain("");
    const sent = JSON.parse(message.data);
    if (sent) {
      frame = sent;
      show();
    }
  };
}

byId("me").onchange = () => {
  me = byId("me").value;
  show();
  try {
    localStorage.setItem("me", me);
  } catch {
    // As above.
  }
};
show();
say("next", "Connecting…");
connect();
