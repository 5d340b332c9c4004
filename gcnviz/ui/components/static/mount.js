// Streamlit runs this with each new message. The real modules are served as files, so that they
// can import one another and are fetched once.

/** @type {WeakMap<ParentNode, { send(event: object): void, receive(packet: object): void }>} */
const views = new WeakMap();

/**
 * @param {object} component
 * @param {string} component.name A module beside this one, which exports a `View`.
 * @param {Uint8Array<ArrayBuffer>} component.data
 * @param {ParentNode} component.parentElement
 * @param {(name: string, value: object) => void} component.setTriggerValue
 */
export default async function mount({ name, data, parentElement, setTriggerValue }) {
  /** @param {string} file */
  const load = (file) => import(new URL(`_gcnviz/static/${file}.js`, location.href).href);
  const [{ View }, { unpack }] = await Promise.all([load(name), load("wire")]);
  const view = views.get(parentElement) ?? new View(parentElement);
  views.set(parentElement, view);
  view.send = (/** @type {object} */ event) => setTriggerValue("event", event);
  view.receive(unpack(data));
}
