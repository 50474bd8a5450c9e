// Keeps the app's own files, so that it opens without a network. The app keeps the attendee's data itself.
const CACHE = `daywise ${registration.scope} ` + {{ version|tojson }};
const SHELL = {{ shell|tojson }};

addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(SHELL)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const isStale = (name) => name.startsWith(`daywise ${registration.scope} `) && name !== CACHE;
  const tidy = (names) => Promise.all(names.filter(isStale).map((name) => caches.delete(name)));
  event.waitUntil(caches.keys().then(tidy).then(() => clients.claim()));
});

// The cache comes first: venue Wi-Fi more often hangs than fails. A new release arrives as a new worker.
addEventListener("fetch", (event) => {
  const path = event.request.url.slice(registration.scope.length).split(/[?#]/)[0] || "./";
  if (event.request.method !== "GET" || !SHELL.includes(path)) return;
  if (event.request.url.endsWith("?renew")) return; // the language switch wants the server's page
  event.respondWith(caches.match(path, { cacheName: CACHE, ignoreVary: true }).then((kept) => kept ?? fetch(event.request)));
});
