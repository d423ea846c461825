// Starts the wasm, and brings it bytes. A page opened from file:// may not `fetch`, so every data
// file is a classic script that calls `diffboard.data` with gzipped base64.
// @ts-check
(() => {
  /** @type {WeakMap<Element, string>} */
  const payloads = new WeakMap();

  /** @param {string} base64 */
  diffboard.data = (base64) => document.currentScript && payloads.set(document.currentScript, base64);

  /** @param {string} base64 @returns {Promise<Uint8Array>} */
  async function unpack(base64) {
    const packed = Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
    const stream = new Response(packed).body.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }

  /** @param {string} path @returns {Promise<Uint8Array>} */
  async function load(path) {
    const script = document.head.appendChild(Object.assign(document.createElement("script"), { src: path }));
    const found = await new Promise((done) => {
      script.onload = () => done(true);
      script.onerror = () => done(false);
    });
    script.remove();
    if (!found) throw `${path} is missing from this board. Has the commit been run, and the board built since?`;
    return unpack(payloads.get(script) ?? "").catch(() => {
      throw `${path} is damaged. Delete it, and run diffboard site again.`;
    });
  }

  /** @param {string} path */
  diffboard.request = (path) =>
    load(path).then(
      (bytes) => wasm_bindgen.deliver(path, bytes),
      (why) => wasm_bindgen.refuse(path, String(why)),
    );

  /** @param {FileList | null | undefined} files */
  async function openLocal(files) {
    if (files?.length) wasm_bindgen.open_local(new Uint8Array(await files[0].arrayBuffer()));
  }

  /** On a narrow screen, the case that a link names lies below all the controls. */
  function revealLinkedCase() {
    const panel = document.getElementById("case");
    const watcher = new MutationObserver(() => {
      if (!panel.querySelector("h2")) return;
      watcher.disconnect();
      if (panel.getBoundingClientRect().top > innerHeight) panel.scrollIntoView();
    });
    if (/[#&]case=/.test(location.hash)) watcher.observe(panel, { childList: true });
  }

  async function start() {
    revealLinkedCase();
    await wasm_bindgen({ module_or_path: await unpack(WASM) });
    wasm_bindgen.start();
    const chooser = /** @type {HTMLInputElement} */ (document.getElementById("local"));
    chooser.addEventListener("change", () => openLocal(chooser.files).then(() => (chooser.value = "")));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      openLocal(event.dataTransfer?.files);
    });
  }

  start().catch((why) => {
    document.getElementById("headline").textContent = `This browser cannot run the viewer: ${why}`;
  });
})();
