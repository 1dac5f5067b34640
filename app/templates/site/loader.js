// Unpacks the page's modules, which head.html has begun to fetch, and runs them.

(async ({ entry }) => {
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const element = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const response = await treestepModules;
  await parsed;
  if (response?.ok && !response.headers.get("content-type")?.includes("html")) {
    const modules = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).text();
    // A nonce that was written into the page would be no secret.
    const nonce = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const content = `script-src 'self' 'nonce-${nonce}' 'wasm-unsafe-eval'`;
    const script = element("script", { text: `${modules}import("treestep/pages/site/main");` });
    script.setAttribute("nonce", nonce);
    script.dataset.entry = entry;
    document.head.append(element("meta", { httpEquiv: "Content-Security-Policy", content }), script);
  } else if (response && performance.getEntriesByType("navigation")[0]?.type !== "reload") {
    // This page came from a cache, and a newer build has taken its assets away.
    location.reload();
  } else {
    const textContent = "This page could not be loaded. Check the connection, then reload it.";
    document
      .querySelector(".top")
      .after(element("p", { className: "notice bad", role: "alert", textContent }));
  }
})(document.currentScript.dataset);
