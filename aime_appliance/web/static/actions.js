// What taps and forms do. The views say it in attributes:
//   data-call="METHOD /api/…"  sends the fields and data-body as JSON, then goes to data-then or refreshes
//   data-sheet="[POST] /…"     shows what the box renders there in the sheet
"use strict";

const sheet = $("#sheet");
const uploaded = new WeakMap(); // so that trying again after a failure sends no file twice
let opening = new AbortController();

function send(rule, body, signal) {
  const [address, method = "GET"] = rule.split(" ").reverse();
  const headers = { "Content-Type": "application/json", Accept: "application/json" };
  const keepalive = address.startsWith("/api/record/"); // Stop must arrive even if the page is closed at once
  return fetch(address, { method, signal, headers, keepalive, body: method === "GET" ? null : JSON.stringify(body) });
}

async function checked(sent) {
  const reply = await sent.catch(() => null);
  if (reply?.ok) return reply;
  if (!reply || reply.status === 401) refresh();
  const { error = toast.dataset.failed, kind } = (await reply?.json().catch(() => null)) ?? {};
  throw new Error(error.replace(/^[^\s.]+ /, (word) => word[0].toUpperCase() + word.slice(1)), { cause: kind });
}

function changed(field) {
  if (field.type === "checkbox") return true;
  if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((each) => each.defaultSelected), 0);
  return field.value !== field.defaultValue;
}

// A PATCH holds only what was changed, so that it undoes nobody else's correction.
function fieldsOf(source) {
  const fields = [...(source.elements ?? [source])].filter((field) => field.name);
  return source.dataset.call?.startsWith("PATCH") ? fields.filter(changed) : fields;
}

function valuesOf(source) {
  const values = JSON.parse(source.dataset.body ?? "{}"), patch = source.dataset.call?.startsWith("PATCH");
  for (const { name, value, type, checked, dataset } of fieldsOf(source)) {
    if (type === "checkbox" && "list" in dataset) values[name] = [...(values[name] ?? []), ...(checked ? [value] : [])];
    else if (type === "checkbox") values[name] = checked;
    else if ("list" in dataset) values[name] = (dataset.list ? value.split(dataset.list) : [value]).map((part) => part.trim()).filter(Boolean);
    else values[name] = value || (patch ? "" : null);
  }
  return values;
}

async function busy(source, work) {
  if (source.ariaBusy) return;
  const problem = $(".problem", source.closest("dialog") ?? source);
  if (problem) problem.textContent = "";
  source.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (source.type === "checkbox") source.checked = source.defaultChecked;
    if (!problem) return say(error.message);
    problem.textContent = error.message;
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    source.ariaBusy = null;
  }
}

function call(source) {
  const { call: rule, then, done } = source.dataset;
  const question = [source, ...fieldsOf(source).filter((field) => field.value)].find((each) => each.dataset.confirm);
  if (question && !confirm(question.dataset.confirm)) return;
  return busy(source, async () => {
    const reply = await checked(send(rule, valuesOf(source)));
    if (then) return location.replace(then);
    if (reply.status === 201) return location.assign(`/items/${(await reply.json()).id}`);
    sheet.close();
    if (done) say(done);
    document.dispatchEvent(new CustomEvent("called", { detail: rule }));
    await refresh();
  });
}

function openSheet(source, rule = source.dataset.sheet) {
  return busy(source, async () => {
    opening.abort();
    const { signal } = (opening = new AbortController());
    if (source.dataset.busy) say(source.dataset.busy, true);
    try {
      sheet.innerHTML = await (await checked(send(rule, valuesOf(source), signal))).text();
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }
    say("");
    wordTimes(sheet);
    for (const button of $$("[data-share]", sheet)) button.hidden = !navigator.share;
    if (!sheet.open) sheet.showModal();
    sheet.scrollTop = 0;
    sheet.firstElementChild.focus({ preventScroll: true });
    $(".picks :checked", sheet)?.scrollIntoView({ block: "center" });
  });
}

function sendFile(file, { password, ...options }, progress) {
  const given = Object.entries({ ...options, name: file.name }).filter(([, value]) => value);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/items?${new URLSearchParams(given)}`);
    if (password) request.setRequestHeader("Aime-Password", encodeURIComponent(password));
    request.upload.onprogress = (event) => (progress.value = event.loaded / event.total);
    request.onload = () => resolve(new Response(request.response, { status: request.status }));
    request.onerror = request.onabort = reject;
    sheet.addEventListener("close", () => request.abort(), { once: true });
    request.send(file);
  });
}

function upload(form) {
  return busy(form, async () => {
    const files = [...$("[type=file]", form).files], progress = $("progress", form);
    if (files.some((file) => file.size > form.dataset.limit)) throw new Error(form.dataset.tooLarge);
    const awake = await navigator.wakeLock?.request().catch(() => null);
    progress.hidden = false;
    try {
      for (const file of files.filter((each) => !uploaded.has(each))) {
        uploaded.set(file, await (await checked(sendFile(file, valuesOf(form), progress))).json());
      }
      location.assign(files.length > 1 ? "/library" : `/items/${uploaded.get(files[0]).id}`);
    } catch (error) {
      if (error.cause === "Locked") $("#password").hidden = false;
      throw error;
    } finally {
      progress.hidden = true;
      awake?.release();
    }
  });
}

function filter(form) {
  const given = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", form.getAttribute("action") + (given.length ? `?${new URLSearchParams(given)}` : ""));
  refresh();
}

document.addEventListener("click", (event) => {
  // A stray tap beside the sheet must not end an upload.
  if (event.target === sheet) return $("[aria-busy]", sheet) || sheet.close();
  const source = event.target.closest("button, a, input");
  if (!source) return;
  const { dataset } = source;
  if (dataset.sheet) event.preventDefault(), openSheet(source);
  else if (dataset.call) call(source);
  else if ("close" in dataset) sheet.close();
  else if (dataset.share) navigator.share({ title: document.title, text: $("#text").value }).catch(() => {});
  else if (dataset.copy) busy(source, async () => {
    await navigator.clipboard.writeText($("#text").value);
    source.textContent = dataset.done;
  });
  else if (source.closest("#clock")) busy(source, async () => {
    await checked(send("PUT /api/clock", { now: Date.now() / 1000 }));
    $("#clock").hidden = true;
  });
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.id === "upload") upload(form);
  else if (form.dataset.call) call(form);
  else if (form.dataset.sheet) openSheet(form);
  else filter(form), document.activeElement.blur();
});

sheet.addEventListener("close", () => sheet.open || sheet.replaceChildren());

let typing;
document.addEventListener("input", ({ target: { form, files } }) => {
  if (files) $("#for-documents").hidden = ![...files].some((file) => /pdf|^image/.test(file.type));
  clearTimeout(typing);
  if (form && "live" in form.dataset) typing = setTimeout(filter, 150, form);
});

// The code of a pairing link is its fragment.
function pairFromLink() {
  if (location.pathname !== "/pair" || !location.hash) return;
  const form = $("#pairing"), code = location.hash.slice(1);
  history.replaceState(null, "", "/pair");
  if (!form) return location.replace("/");
  form.elements.code.value = code;
  call(form);
}
pairFromLink();
addEventListener("hashchange", pairFromLink);
