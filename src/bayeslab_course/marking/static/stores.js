// Where decisions go: to the server, or into this browser until they are saved as a file.
// `save` resolves to {status, ...}: 200 taken, 409 someone else was first, other 4xx refused.

export class ServerStore {
  constructor(token) {
    this.headers = { "X-Token": token };
    this.loaded = new Map();
  }

  async get(path) {
    const response = await fetch(path, { headers: this.headers });
    const reply = await response.json();
    if (!response.ok) throw new Error(reply.error);
    return reply;
  }

  once(path) {
    if (!this.loaded.has(path)) {
      this.loaded.set(path, this.get(path));
      this.loaded.get(path).catch(() => this.loaded.delete(path));
    }
    return this.loaded.get(path);
  }

  async work(id) {
    return (await this.once(`work/${id}`)).html;
  }

  async name(id) {
    return (await this.once(`name/${id}`)).name;
  }

  figures() {
    return this.once("figures");
  }

  async save(kind, change) {
    const body = JSON.stringify(change);
    const response = await fetch(kind, { method: "POST", headers: this.headers, body });
    return { status: response.status, ...(await response.json()) };
  }
}

export class FileStore {
  constructor(data) {
    this.data = data;
    this.key = `bayeslab-marks:${data.share}`;
    this.own = { mark: {}, item: {}, flag: {} };
    this.own = this.stored();
    for (const { id, mark } of Object.values(this.own.mark)) {
      Object.assign(data.slots[id], { mark, by: data.marker });
    }
    for (const { id, flagged } of Object.values(this.own.flag)) {
      data.flagged.find((entry) => entry.id === id).flagged = flagged;
    }
    for (const question of data.questions) question.rubric = this.rubric(question);
  }

  // Another tab may have written since, so this is read anew each time.
  stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key)) ?? structuredClone(this.own);
    } catch {
      return structuredClone(this.own);
    }
  }

  rubric(question) {
    const items = new Map(question.rubric.map((item) => [item.key, item]));
    for (const { question: id, key, text, points, seen } of Object.values(this.stored().item)) {
      const html = items.get(key)?.text === text ? items.get(key).html : undefined;
      if (id === question.id)
        items.set(key, { ...items.get(key), key, text, points, html, revision: seen });
    }
    return [...items.values()];
  }

  async work(id) {
    return this.data.work[id];
  }

  async figures() {
    return this.data.figures;
  }

  async save(kind, change) {
    const all = this.stored();
    const id = kind === "item" ? `${change.question}/${change.key}` : change.id;
    const theirs = all[kind][id];
    if (kind === "mark" && theirs && theirs.time !== this.own.mark[id]?.time) {
      this.own.mark[id] = theirs;
      const slot = { ...this.data.slots[id], mark: theirs.mark };
      return { status: 409, error: "it was marked in another tab", slot };
    }
    this.own[kind][id] = change;
    all[kind][id] = change;
    localStorage.setItem(this.key, JSON.stringify({ ...all, unsaved: true }));
    return { status: 200 };
  }

  get unsaved() {
    return Boolean(this.stored().unsaved);
  }

  // `pending` holds what this browser refused to store, so that the file is whole even then.
  download(pending) {
    const all = this.stored();
    for (const [kind, change] of pending) {
      all[kind][kind === "item" ? `${change.question}/${change.key}` : change.id] = change;
    }
    const { lesson, assignment, marker } = this.data;
    const [items, marks, flags] = [all.item, all.mark, all.flag].map(Object.values);
    const file = { format: "bayeslab-marks-1", lesson, assignment, marker, items, marks, flags };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)]));
    link.download = `${lesson}-${marker}.marks.json`;
    link.click();
    localStorage.setItem(this.key, JSON.stringify({ ...all, unsaved: false }));
  }
}
