// Asking the server.

/** The server answered, and said no. Any other failure may pass. */
class Refusal extends Error {}

async function ask(method, path, body) {
  const request = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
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
