// While a map is being made, shows how far it has got, and then shows the map.

const PAUSE = 1500;

for (let shown = document.querySelector("#waiting"); shown; ) {
  await new Promise((resume) => setTimeout(resume, PAUSE));
  const html = await fetch(location.href).then((reply) => reply.text()).catch(() => null);
  if (html === null) continue;
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#waiting");
  if (!fresh) location.reload();
  else if (fresh.textContent === shown.textContent) continue;
  else shown.replaceWith(fresh);
  shown = fresh;
}
