// Work is kept in the browser's own database, so that a reload or Back loses none of it.
// A work is {id, name, file, finished}. A segment is {work, number, task, draft, text, confirmed}.

const opening = indexedDB.open("fairseq-ape", 1);
opening.onupgradeneeded = () => {
  opening.result.createObjectStore("works", { keyPath: "id" });
  opening.result.createObjectStore("segments", { keyPath: ["work", "number"] });
};
const database = new Promise((resolve, reject) => {
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(failure());
});

const failure = () => new Error("This browser cannot store your work. Free some space, or allow this site to keep data.");
const segmentsOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

// Runs `action` on both stores, and gives the results of the requests that it returns.
async function transact(mode, action) {
  const transaction = (await database).transaction(["works", "segments"], mode);
  const requests = action(transaction.objectStore("works"), transaction.objectStore("segments"));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(requests.map((request) => request.result));
    transaction.onabort = () => reject(failure());
  });
}

export function add(work, list) {
  return transact("readwrite", (works, segments) => [works.put(work), ...list.map((each) => segments.put(each))]);
}

export function save(list) {
  return transact("readwrite", (_, segments) => list.map((each) => segments.put(each)));
}

export function load(id) {
  return transact("readonly", (works, segments) => [works.get(id), segments.getAll(segmentsOf(id))]);
}

export async function list() {
  const [all] = await transact("readonly", (works) => [works.getAll()]);
  return all.reverse();
}

export function remove(id) {
  return transact("readwrite", (works, segments) => [works.delete(id), segments.delete(segmentsOf(id))]);
}
