// Plays the moment that a link names (#t=…), with the transcript following. Without audio it shows the place.
"use strict";

const player = $("#player"), audio = $("audio", player), slider = $("input", player);
const LEAD_IN_SECONDS = 0.3;
let passages = [], current, stopAt = Infinity, floor = 0;

const placeOf = (hash) => Number(hash.split("=")[1]);

function collect() {
  passages = $$("#transcript a").map((link) => ({ link, place: placeOf(link.hash) }));
  const before = current;
  current = null;
  if (before) select(before.place);
}

function inView(link) {
  const { top, bottom } = link.getBoundingClientRect();
  return bottom > 0 && top < player.getBoundingClientRect().top;
}

function reveal() {
  document.body.classList.add("unfolded"); // until now, a long transcript has not been laid out
  (current?.link ?? $("#transcript"))?.scrollIntoView({ block: current ? "center" : "start" });
}

function select(place) {
  const found = passages.findLast((passage) => passage.place <= place + 0.01) ?? passages[0];
  if (!found || found === current) return;
  const following = current && inView(current.link);
  current?.link.removeAttribute("aria-current");
  current = found;
  found.link.setAttribute("aria-current", "true");
  $(".meta", player).textContent = $(".who", found.link.parentNode).textContent;
  $(".said", player).textContent = found.link.textContent;
  player.hidden = $(".fix", player).hidden = false;
  if (following && !audio?.paused) reveal();
}

function play(start, end = Infinity) {
  [floor, stopAt] = [start, end];
  const seek = () => (audio.currentTime = Math.max(floor - LEAD_IN_SECONDS, 0));
  seek();
  // Safari may forget a position that was set before it knew the length.
  if (!audio.readyState) audio.addEventListener("loadedmetadata", seek, { once: true });
  audio.play().catch(() => {});
}

function go(hash, tapped) {
  const place = placeOf(hash);
  if (Number.isNaN(place)) return;
  if (hash.startsWith("#page=")) return openSheet(player, `${location.pathname}/pages/${place}`);
  select(place);
  if (audio) play(place);
  if (!tapped || !(audio || tapped.closest("#transcript"))) reveal();
}

function mirror() {
  $(".toggle", player).setAttribute("aria-pressed", !audio.paused);
  if (audio.currentTime >= stopAt) (stopAt = Infinity), audio.pause();
  slider.value = audio.currentTime;
  if (!audio.paused && stopAt === Infinity) select(Math.max(audio.currentTime, floor));
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("a, button");
  if (source?.hash && source.pathname === location.pathname && !source.dataset.sheet) {
    event.preventDefault();
    go(source.hash, source);
  } else if (source?.dataset.sample) play(...source.dataset.sample.split(",").map(Number));
  else if (source?.matches(".caption")) reveal();
  else if (source?.matches(".toggle")) audio.paused ? audio.play().catch(() => {}) : audio.pause();
  else if (source?.matches(".fix")) {
    audio?.pause();
    openSheet(source, `${location.pathname}/passages/${current.link.dataset.key}`);
  }
});
document.addEventListener("refreshed", collect);

if (audio) {
  for (const name of ["timeupdate", "play", "pause"]) audio.addEventListener(name, mirror);
  audio.addEventListener("durationchange", () => (slider.max = audio.duration));
  audio.addEventListener("error", () => (refresh(), audio.load()), { once: true });
  slider.addEventListener("input", () => {
    [floor, audio.currentTime] = [0, slider.value];
    select(audio.currentTime);
  });
  // What the browser holds of the audio may be too short by now, or have been struck.
  document.addEventListener("called", (event) => event.detail.endsWith("/strike") && audio.load());
  document.addEventListener("refreshed", () => audio.paused && passages.at(-1)?.place > audio.duration && audio.load());
}
collect();
go(location.hash);
