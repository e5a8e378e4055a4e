// Work that is too big for the address, kept in the browser's own database (see explorer/state/address.py).
const KEPT_MILLISECONDS = 90 * 24 * 3600 * 1000;
const PASSING_MILLISECONDS = 60_000;
const LAST_QUERY = "liftlab query";

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** Run `work(records, used)` in one transaction. Both stores go by digest, and `used` holds the time of the last use. */
async function transact(work) {
  const opening = indexedDB.open("liftlab");
  opening.onupgradeneeded = () => ["records", "used"].forEach((name) => opening.result.createObjectStore(name));
  const database = await finished(opening);
  const transaction = database.transaction(["records", "used"], "readwrite");
  const done = finished(transaction);
  await work(transaction.objectStore("records"), transaction.objectStore("used"));
  await done;
  database.close();
}

const digestsOf = (query) => new URLSearchParams(query).get("held")?.split(".") ?? [];

async function fetchRecords(query) {
  const found = {};
  await transact(async (records, used) => {
    for (const digest of digestsOf(query)) {
      const record = await finished(records.get(digest));
      if (!record) continue;
      found[digest] = record;
      used.put(Date.now(), digest);
    }
  }).catch(() => {}); // Python says what is missing
  return found;
}

/** When this page added each record. One that is replaced at once, as in typing, is not worth keeping. */
const added = new Map();

function store(fresh, inUse) {
  return transact(async (records, used) => {
    const now = Date.now();
    const times = await finished(used.getAll());
    for (const [at, digest] of (await finished(used.getAllKeys())).entries()) {
      const passing = added.get(digest) === times[at] && now - times[at] < PASSING_MILLISECONDS;
      if (inUse.includes(digest) || !(passing || now - times[at] > KEPT_MILLISECONDS)) continue;
      records.delete(digest);
      used.delete(digest);
    }
    for (const [digest, record] of Object.entries(fresh)) {
      if (!(await finished(used.count(digest)))) added.set(digest, now);
      records.put(record, digest);
      used.put(now, digest);
    }
  });
}

export default function storage(root, link) {
  let asked, writing = 0;
  return {
    async update({ fetch, query, records }) {
      if (fetch) {
        query ??= sessionStorage.getItem(LAST_QUERY) ?? "";
        if (!asked) link.send("found", { query, records: await (asked = fetchRecords(query)) });
        return;
      }
      sessionStorage.setItem(LAST_QUERY, query);
      if (!Object.keys(records).length) return;
      writing++;
      const worked = await store(records, digestsOf(query)).then(() => true, () => false);
      writing--;
      link.send("stored", Object.keys(records), worked);
    },
    isBusy: () => writing > 0,
  };
}
