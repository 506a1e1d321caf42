// Asking the server.

/** The server answered, and said no. Any other failure may pass. */
class Refusal extends Error {}

/** This page's name to the server, which keeps a match open while any page shows it. */
const VIEWER = crypto.getRandomValues(new Uint32Array(2)).join("-");

async function ask(method, path, body) {
  // A page that is closing can still finish a request that is kept alive.
  const headers = { "Content-Type": "application/json", "Throwdown-Viewer": VIEWER };
  const request = { method, headers, body: JSON.stringify(body), keepalive: path.endsWith("/leave") || body?.pauses % 2 === 1 };
  let response, answer;
  try {
    response = await fetch(`api/${path}`, request);
    answer = await response.json();
  } catch {
    throw new Error(response ? `The server failed (${response.status}).` : "The server is not answering.");
  }
  if (response.ok) return answer;
  const message = answer.error ? `${answer.error[0].toUpperCase()}${answer.error.slice(1)}.` : response.statusText;
  throw response.status < 500 ? new Refusal(message) : new Error(message);
}

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
