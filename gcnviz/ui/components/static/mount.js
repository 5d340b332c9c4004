// Streamlit runs this with each new message. The real modules are served as files, so that they
// can import one another and are fetched once.
const views = new WeakMap();

export default async function mount({ name, data, parentElement, setTriggerValue }) {
  const load = (file) => import(new URL(`_gcnviz/static/${file}.js`, location.href));
  const [{ View }, { unpack }] = await Promise.all([load(name), load("wire")]);
  if (!views.has(parentElement)) views.set(parentElement, new View(parentElement));
  const view = views.get(parentElement);
  view.send = (event) => setTriggerValue("event", event);
  view.receive(unpack(data));
}
