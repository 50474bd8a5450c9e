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

// A reminder comes in words already. A later one on the same subject takes the earlier one's place.
addEventListener("push", (event) => {
  const { title, body, lang, tag, page } = event.data.json();
  const options = { body, lang, tag, renotify: true, icon: {{ icon|tojson }}, data: `${registration.scope}#/${page}` };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  const address = event.notification.data;
  const show = async () => {
    const tabs = await clients.matchAll({ type: "window" });
    const app = tabs.find((tab) => tab.url.split(/[?#]/)[0] === registration.scope);
    return app ? (await app.focus()).navigate(address) : clients.openWindow(address);
  };
  event.notification.close();
  event.waitUntil(show());
});
