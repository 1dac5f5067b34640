// What the server embeds in every page.

/** @type {Config} */
export const config = JSON.parse(document.querySelector("script[data-treestep-config]")?.textContent ?? "");
