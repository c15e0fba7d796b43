// The number pad, and a phone's messages. The GM's app decides what is shown, in a "view".
// One message is on its way at a time. It is stored, and repeated until a view says it was answered.

const RESEND_MS = 1500;
const DOUBLE_TAP_MS = 400;
const ERASE = "\u232b";

// Storage can fail in a private window.
function stored(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(name)) || otherwise;
  } catch (error) {
    return otherwise;
  }
}

function store(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch (error) {}
}

function newId() {
  return [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// `entry` is the total that is being typed, and `roll` is the id of the roll that it is for.
const phone = stored("phone", { id: newId(), outbox: null, roll: "", entry: "", queried: "" });
let view = null; // null while the GM does not take totals
let aiming = false;
let lastTap = 0;
let tappedAhead = []; // keys that were tapped while a total was on its way, for the next roll

function transmit(message) {
  if (message && socket && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function post(message) {
  if (phone.outbox) return;
  phone.outbox = Object.assign({ id: newId() }, message);
  transmit(phone.outbox);
  showPhone();
}

const postTotal = (roll, total, sure) => post({ type: "total", roll, total, sure: sure ? "yes" : "" });
const claimSeat = () => post({ type: "claim", name: pick.name });
const typedTotal = () => phone.entry.replace(/\+$/, "");
const query = () => (view.query && view.query[0] === view.roll ? view.query : null);
const isKeeping = () => Boolean(query()) && query()[1] === typedTotal() && !view.choice;

function receiveView(sent) {
  const isNewRoll = sent && sent.task && sent.roll !== phone.roll;
  const isSameAttack = sent && view && sent.targets && view.targets && sent.dice === view.dice && aiming;
  view = sent;
  if (view && phone.outbox && view.answered === phone.outbox.id) phone.outbox = null;
  if (view && view.roll && view.roll !== phone.roll) Object.assign(phone, { roll: view.roll, entry: isSameAttack ? phone.entry : "" });
  if (view && (view.sent || view.offered) && !view.roll) phone.entry = "";
  if (view && query() && phone.queried !== view.answered) {
    Object.assign(phone, { queried: view.answered, entry: query()[1] + (query()[3] ? "+" : "") });
  }
  if (!phone.outbox) tappedAhead.splice(0).forEach((key) => view && view.roll && !query() && pressKey(key));
  if (view && !view.targets) aiming = false;
  if (isNewRoll && !view.sent) vibrate();
  showPhone();
}

function pressKey(key) {
  // A digit replaces a total that has been queried, unless it is the extra die after a "+".
  const entry = query() && phone.entry === query()[1] && /[0-9]/.test(key) ? "" : phone.entry;
  const next = key === ERASE ? entry.slice(0, -1) : entry + key;
  if (/^([0-9]{1,4}(\+[0-9]{1,4}){0,20}\+?)?$/.test(next)) phone.entry = next;
  showPhone();
}

// Returns the words in the bar, and the label and the action of the button beside them.
function bar() {
  const aim = (on) => () => {
    aiming = on;
    showPhone();
  };
  if (phone.outbox && phone.outbox.type === "total") return ["Sending\u2026"];
  if (view.standing === "waiting") return [`${view.name}\u2019s seat needs the game master\u2019s consent. Waiting\u2026`];
  if (view.standing === "refused") return [`You have no seat as ${view.name}. Call out your totals.`, "Ask again", claimSeat];
  if (view.sent) return [`Sent: ${view.sent}`, "Change", () => postTotal(view.undo, "")];
  if (view.offered) return [`Offered: ${view.offered}. Waiting for the game master\u2026`];
  if (view.targets) return aiming ? ["Your attack", "Close", aim(false)] : ["", "Attack", aim(true)];
  return [view.standing === "seated" && !view.task && !view.notice ? "Your rolls will be asked for here." : ""];
}

// Rebuilding a list would close it while the player is choosing, so only do that on a change.
function showChoices(id, names, chosen) {
  const select = byId(id);
  if (JSON.stringify([...select.options].map((option) => option.value)) !== JSON.stringify(names)) {
    setChildren(select, ...names.map((name) => new Option(name, name)));
  }
  if (!phone.outbox) select.value = chosen;
  select.disabled = Boolean(phone.outbox);
}

function showPhone() {
  store("phone", phone);
  byId("phone").hidden = !view || !view.standing;
  const asking = Boolean(view && (view.task || aiming));
  if (asking !== document.body.classList.contains("asking")) {
    document.body.classList.toggle("asking");
    dispatchEvent(new Event("resize")); // the board fits its text to the room that is left
  }
  if (!view) return;
  if (view.name !== pick.name && !document.hidden) claimSeat();
  const [words, label, action] = bar();
  setText("notice", view.notice && !aiming ? view.notice[0] : "");
  byId("notice").className = view.notice ? view.notice[1] : "";
  setText("state", words);
  setText("act", label || "");
  Object.assign(byId("act"), { onclick: oncePerTap(action), className: words ? "" : "main" });
  byId("asking").hidden = !asking;
  byId("aim").hidden = !aiming;
  showChoices("target", view.targets || [], view.target);
  showChoices("weapon", view.weapons || [], view.weapon);
  setText("task", view.task || "");
  setText("dice", view.dice || "");
  setText("query", query() ? query()[2] : "");
  setText("entry", phone.entry);
  setText("send", isKeeping() ? `Keep ${typedTotal()}` : aiming ? "Offer" : "Send");
  byId("send").disabled = Boolean(phone.outbox) || !view.roll || !typedTotal();
}

// The second half of a double tap must not confirm a query, or press what has just appeared.
function oncePerTap(action) {
  return () => {
    if (Date.now() - lastTap < DOUBLE_TAP_MS) return;
    lastTap = Date.now();
    action();
  };
}

for (const key of [..."123456789+0", ERASE]) {
  const button = Object.assign(make("button", "", key), { type: "button" });
  if (key === ERASE) button.setAttribute("aria-label", "Erase");
  button.onclick = () => {
    lastTap = 0;
    if (phone.outbox) tappedAhead.push(key);
    else pressKey(key);
  };
  byId("pad").append(button);
}
byId("send").onclick = oncePerTap(() => postTotal(view.roll, typedTotal(), isKeeping()));
byId("target").onchange = byId("weapon").onchange = () => {
  post({ type: "aim", target: byId("target").value, weapon: byId("weapon").value });
};
setInterval(() => view && transmit(phone.outbox), RESEND_MS);
