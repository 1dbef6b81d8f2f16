// Shows /offline while the box is out of reach. It keeps nothing that was said.
"use strict";

async function keep() {
  const cache = await caches.open("aime"), page = await fetch("/offline", { headers: { "Accept-Language": new URL(location).search.slice(1) } });
  const needed = (await page.clone().text()).match(/\/static\/\w+\.(css|js)\?\w+/g);
  await cache.addAll(needed);
  await cache.put("/offline", page);
}

addEventListener("install", (event) => event.waitUntil(keep().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event, path = new URL(request.url).pathname;
  const opensScreen = request.mode === "navigate" && !path.startsWith("/api/") && !path.endsWith(".crt");
  if (opensScreen || path.startsWith("/static/")) {
    event.respondWith(fetch(request).catch(() => caches.match(opensScreen ? "/offline" : request, { ignoreVary: true })));
  }
});
