// Fetches Python's files and checks each one, since Pyodide waits for ever on one that is damaged.

const FROM_FILE =
  "a browser does not allow it in a page opened from a file. Run " +
  "`python -m http.server --bind 127.0.0.1` in the site's folder, and open the address that it prints.";

const FROM_SANDBOX = "The page round this one has cut it off from the book's files. Open the book in its own tab.";

let crcTable;

function crc32(bytes, before) {
  crcTable ??= Int32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  });
  let crc = ~before;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ crcTable[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}

export class Download {
  #folder;
  #manifest;
  #files = {};
  #suspect = new Set(); // whose copy in the browser's cache may be the damaged one

  /** `manifest` has each file's path, size and crc, or is null if the site was built without them. */
  constructor(folder, manifest) {
    this.#folder = folder;
    this.#manifest = manifest;
  }

  /** The bytes of every file that Python needs to start, by role. */
  async all(onProgress, signal) {
    if (!this.#manifest) throw new Error("this copy of the book was built without it.");
    if (location.protocol === "file:") throw new Error(FROM_FILE);
    const roles = Object.keys(this.#manifest).filter((role) => !this.#manifest[role].onDemand);
    return this.#some(roles, onProgress, signal);
  }

  /** The bytes of a file that waits until some code needs it. `onProgress` also gets its name. */
  async onDemand(role, onProgress, signal) {
    const name = this.#manifest[role]?.onDemand;
    if (!name) throw new Error("Python asked for a file that the book does not have.");
    return (await this.#some([role], (...progress) => onProgress(...progress, name), signal))[role];
  }

  /** Slowness is never an error. After one, a new call fetches only the rest. */
  async #some(roles, onProgress, signal) {
    const sum = (some) => some.reduce((total, role) => total + this.#manifest[role].size, 0);
    const missing = roles.filter((role) => !(role in this.#files));
    let loaded = sum(roles) - sum(missing);
    const count = (bytes) => signal.aborted || onProgress((loaded += bytes), sum(roles));
    count(0);
    await Promise.all(missing.map(async (role) => (this.#files[role] = await this.#fetch(role, count, signal))));
    return Object.fromEntries(roles.map((role) => [role, this.#files[role]]));
  }

  async #fetch(role, count, signal) {
    const { path, size, crc } = this.#manifest[role];
    const name = `\`${path.split("/").at(-1)}\``;
    const offline = () => {
      throw new Error(`${name} could not be fetched. ${window.origin === "null" ? FROM_SANDBOX : "Check your connection."}`);
    };
    const refuse = (why) => {
      this.#suspect.add(role);
      throw new Error(why);
    };
    // The checksum in its address keeps a browser from using the last edition's copy.
    const address = new URL(`${path}?v=${crc}`, this.#folder);
    const cache = this.#suspect.has(role) ? "reload" : "default";
    const response = await fetch(address, { cache, signal }).catch(offline);
    if (!response.ok) refuse(`the server answered ${response.status} for ${name}.`);
    const damaged = `${name} is damaged, or the book has been updated since this page was loaded.`;
    const [bytes, reader] = [new Uint8Array(size), response.body.getReader()];
    let [length, checksum] = [0, 0];
    for (let part; (part = (await reader.read().catch(offline)).value); length += part.length) {
      if (length + part.length > size) refuse(damaged);
      bytes.set(part, length);
      checksum = crc32(part, checksum);
      count(part.length);
    }
    if (length !== size || checksum !== crc) refuse(damaged);
    return bytes;
  }
}
