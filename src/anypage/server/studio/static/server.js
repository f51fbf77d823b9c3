// Talking to the server.

const AWAY = "The server is not answering; start `anypage serve` again.";

export class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status; // 0 is no answer at all
  }
}

export async function send(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new ServerError(AWAY, 0);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  // An answer without a reason is a crash, or else a proxy's while the server is away.
  if (!error && response.status > 500) throw new ServerError(AWAY, 0);
  throw new ServerError(error ?? "The server could not do that; its log says why.", response.status);
}

export async function ask(...request) {
  return (await send(...request)).json().catch(() => {
    throw new ServerError("The server stopped while it was answering; start it again.", 0);
  });
}

export const pagePath = (name) => `/studio/pages/${encodeURIComponent(name)}`;

export const documentPath = (key, rest = "", query) =>
  `/studio/documents/${key}${rest}${query ? `?${new URLSearchParams(query)}` : ""}`;

export const hashOf = (name) => `#${encodeURIComponent(name)}`;

export function upload(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",").pop() });
    reader.onerror = () => reject(new Error(`${file.name} could not be read; choose it again.`));
    reader.readAsDataURL(file);
  });
}
