// What the app reads from Streamlit's own markup, which is no public interface. internals.css has the styles that do.
// If an attribute is renamed, the app must go on without it.

const STATE = "data-test-connection-state";

// Without this, a restarted server is noticed at the visitor's next click, not at once.
export function onReconnect(listener) {
  const app = document.querySelector(`[${STATE}]`);
  if (!app) return;
  new MutationObserver(() => app.getAttribute(STATE) === "CONNECTED" && listener()).observe(app, { attributeFilter: [STATE] });
}
