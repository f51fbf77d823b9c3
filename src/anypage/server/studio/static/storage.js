// Files that must outlast a reload: pictures on their way to the server, and the first screen's.

const KEPT_MS = 90 * 24 * 3600 * 1000;

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("anypage", 1);
opening.onupgradeneeded = () => opening.result.createObjectStore("files");
const database = finished(opening);

async function withFiles(use) {
  const transaction = (await database).transaction("files", "readwrite");
  const request = use(transaction.objectStore("files"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(new Error("The browser has no room to keep that file; use a smaller one."));
  });
  return request.result;
}

// Letters and digits, starting with the time, so that old keys sort first.
export const newId = (time = Date.now()) => time.toString(36) + Math.random().toString(36).slice(2, 7);

// Returns the file's key. Its bytes are copied, since the original may be moved or changed.
export async function keepFile(file) {
  const [key, kept] = [newId(), { name: file.name, type: file.type, bytes: await file.arrayBuffer() }];
  await withFiles((files) => files.put(kept, key));
  return key;
}

export async function keptFile(key) {
  const kept = await withFiles((files) => files.get(key));
  return kept && new File([kept.bytes], kept.name, { type: kept.type });
}

export const dropFile = (key) => withFiles((files) => files.delete(key));

export const dropOldFiles = () => withFiles((files) => files.delete(IDBKeyRange.upperBound(newId(Date.now() - KEPT_MS))));
