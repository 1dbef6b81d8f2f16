// Keeps the screen as the box would render it now, and notices when the box is out of reach.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const main = $("main"), toast = $("#toast");
const RETRY_SECONDS = 2, PATIENCE_MS = 8000, CLOCK_TOLERANCE_MS = 120000;
let known = {}, newest = 0, pollTimer, toastTimer, clockChecked = false;

function say(text, lasting = false) {
  clearTimeout(toastTimer);
  if (toast.textContent !== text) toast.textContent = text;
  if (!lasting) toastTimer = setTimeout(() => (toast.textContent = ""), 1500 + 60 * text.length);
}

function wordTimes(root) {
  const format = (year) => new Intl.DateTimeFormat(navigator.language, {
    year, weekday: year ? undefined : "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit",
  });
  const [recent, old] = [format(), format("numeric")];
  for (const time of $$("time[data-at]", root)) {
    const date = new Date(time.dataset.at * 1000);
    time.textContent = (date.getFullYear() === new Date().getFullYear() ? recent : old).format(date);
  }
}

// Changes only what differs, so that focus, typing, scrolling and a screen reader's place survive.
function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if ("keep" in old.dataset) return;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (old.type === "checkbox") old.checked = fresh.defaultChecked;
  const had = [...old.childNodes], wanted = [...fresh.childNodes];
  wanted.forEach((node, index) => (had[index] ? morph(had[index], node) : old.append(node)));
  had.slice(wanted.length).forEach((node) => node.remove());
}

async function refresh() {
  clearTimeout(pollTimer);
  const turn = ++newest, address = location.pathname + location.search;
  let pause = RETRY_SECONDS;
  try {
    const headers = known.address === address ? { "If-None-Match": known.tag } : {};
    const reply = await fetch(address, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    const html = await reply.text();
    if (turn !== newest) return;
    if (reply.status !== 304) show(html);
    known = { address, tag: reply.headers.get("ETag") };
    if (document.body.classList.contains("lost")) say("");
    document.body.classList.remove("lost");
    pause = Number(main.dataset.poll);
    checkClock(reply);
  } catch {
    if (turn !== newest) return;
    document.body.classList.add("lost");
    if (!main.classList.contains("offline")) say(toast.dataset.lost, true);
  }
  if (pause && !document.hidden) pollTimer = setTimeout(refresh, pause * 1000);
}

function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html"), fresh = $("main", page);
  const frame = (of) => [$("main", of)?.dataset.edition, !$(".tabs", of), !$("audio", of), !$(".offline", of)].join();
  if (frame(page) !== frame(document)) return location.reload();
  wordTimes(fresh);
  morph(main, fresh);
  document.title = page.title;
  document.dispatchEvent(new Event("refreshed"));
}

async function checkClock(reply) {
  const notice = $("#clock"), off = Math.abs(Date.parse(reply.headers.get("Date")) - Date.now());
  if (!notice || clockChecked || !(off > CLOCK_TOLERANCE_MS)) return;
  clockChecked = true;
  notice.hidden = !(await (await fetch("/api/clock")).json()).settable;
}

wordTimes(document);
if (Number(main.dataset.poll)) pollTimer = setTimeout(refresh, 300);
addEventListener("online", refresh);
addEventListener("pageshow", (event) => event.persisted && refresh());
document.addEventListener("visibilitychange", () => document.hidden || refresh());
// Browsers allow it only once the certificate is trusted.
navigator.serviceWorker?.register(`/static/offline.js?${document.documentElement.lang}`, { scope: "/" }).catch(() => {});
