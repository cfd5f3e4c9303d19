// Requests to the server, one at a time and in order, so that quick taps are never lost or swapped.

let last = Promise.resolve();

export function inTurn(task) {
  const result = last.then(task);
  last = result.catch(() => {});
  return result;
}

// Read each time: signing in again in another tab changes it.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

// Resolves to { status, text, headers }. The status is 0 when the server cannot be reached.
export async function send(url, values) {
  try {
    const response = await fetch(url, {
      method: values ? "POST" : "GET",
      body: values && new URLSearchParams(values),
      headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() },
      signal: AbortSignal.timeout(30000),
    });
    return { status: response.status, text: await response.text(), headers: response.headers };
  } catch {
    return { status: 0, text: "", headers: new Headers() };
  }
}

export const isRefusal = ({ headers }) => headers.get("Content-Type")?.startsWith("text/plain");

export function showProblem(reply) {
  const box = document.getElementById("problem");
  box.hidden = !reply;
  if (reply) box.textContent = isRefusal(reply) ? reply.text : document.body.dataset.offline;
}

// Turns a [data-step] element into a request, with its values as they are at the moment of the tap.
export function onStep(root, run) {
  for (const [type, selector] of [["click", "button[data-step]"], ["change", "select[data-step]"]]) {
    root.addEventListener(type, (event) => {
      const control = event.target.closest(selector);
      if (!control || event.detail > 1) return; // the second half of a double tap
      const values = new URLSearchParams(control.dataset.values);
      if (control.name) values.set(control.name, control.value);
      run(control.dataset.step, values);
    });
  }
}
