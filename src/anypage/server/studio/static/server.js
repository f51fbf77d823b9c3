// Talking to the server.

export class ServerError extends Error {
  constructor(message, status) {
    super(message);
    // Status 0 is no answer at all.
    this.temporary = [0, 429, 503].includes(status);
  }
}

export async function send(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new ServerError("The server is not answering; start `anypage serve` again.", 0);
  });
  if (response.ok) return response;
  const fallback = response.status === 413 ? "That is too large; use a smaller file." : response.statusText;
  const { error = fallback } = await response.json().catch(() => ({}));
  throw new ServerError(error, response.status);
}

export const ask = async (...request) => (await send(...request)).json();

export const pagePath = (name) => `/studio/pages/${encodeURIComponent(name)}`;

export const sizeOf = ({ width, height, dpi }) => `${width}x${height}@${dpi}`;

export function upload(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(",").pop() });
    reader.onerror = () => reject(new Error(`${file.name} could not be read; choose it again.`));
    reader.readAsDataURL(file);
  });
}

// Saves a response as a file, and returns the server's notes on it.
export async function download(response) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return decodeURIComponent(response.headers.get("X-Anypage-Notes"));
}
