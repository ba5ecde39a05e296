// The playground: its state, and what each control does to it.
import { load, WeftError } from '../npm/index.js';
import { byId, element, fillSelect, notify } from './dom.js';
import { Editor } from './editor.js';
import { drawFlow, functionsOf } from './flow.js';
import { fromFragment, toFragment } from './link.js';
import { buildOptions, readOptions, toPackageOptions, writeOptions } from './options.js';
import { preview } from './preview.js';
import { requiredOverrides } from './scene.js';
import { spirvListing } from './spirv-listing.js';

/** @import { Diagnostic, Reflection } from '../npm/types.js' */

/** @param {string} file */
const fetchJson = async (file) => (await fetch(file)).json();

const [weft, grammar, examples] = await Promise.all([
  load('weft.wasm'),
  fetchJson('spirv-grammar.json'),
  fetchJson('examples.json'),
]).catch((error) => {
  byId('problems').textContent = `The playground could not start: ${error.message}`;
  throw error;
});

/** All that a link holds. */
const state = {
  /** @type {string | Uint8Array<ArrayBuffer>} */
  source: '',
  name: 'shader.wgsl',
  /** The JSON that goes with raw RDNA code. */
  shaderInfo: '',
  from: '',
  target: weft.languages.some(({ name, writable }) => name === 'msl' && writable) ? 'msl' : 'spirv',
  entry: '',
  view: 'output',
  function: '',
  /** @type {import('./options.js').Settings} */
  settings: {},
};

/** What Download saves. @type {{data: string | Uint8Array<ArrayBuffer>, extension: string} | undefined} */
let saved;
/** @type {Reflection['entry_points']} */
let entryPoints = [];
let timer = 0;

const result = new Editor(byId('result'), 'Result');
const editor = new Editor(byId('source'), 'Source', (source) => {
  state.source = source;
  clearTimeout(timer);
  timer = window.setTimeout(update, 80);
});

/** @param {string} name */
const titleOf = (name) => ({ spirv: 'SPIR-V', asm: 'Disassembly' })[name] ?? name.toUpperCase();

/** @param {object} more @returns {any} */
function optionsWith(more) {
  const { settings, name, from, shaderInfo } = state;
  return { ...toPackageOptions(settings), name, from: from || null, shaderInfo, ...more };
}

/** @param {object} options @returns {any} */
const translate = (options) => weft.translate(state.source, optionsWith(options));

/** @param {unknown} error @returns {Diagnostic[]} */
function diagnosticsOf(error) {
  if (error instanceof WeftError && error.diagnostics.length) return error.diagnostics;
  return [{ severity: 'error', message: /** @type {Error} */ (error).message }];
}

/** @param {Diagnostic[]} diagnostics */
function showProblems(diagnostics) {
  editor.mark(typeof state.source === 'string' ? diagnostics : []);
  const items = diagnostics.map((it) => {
    const text = `${it.line ? `${it.line}:${it.column} ` : ''}${it.severity}: ${it.message}`;
    const button = element('button', {}, text);
    button.onclick = () => editor.goTo(it);
    return element('li', { class: it.severity }, it.line ? button : text);
  });
  byId('problems').replaceChildren(...(items.length ? items : [element('li', {}, 'No problems')]));
}

/** A target that holds one entry point gets the first, rather than an error. @param {object} options */
function translateChosen(options) {
  try {
    return translate({ ...options, entryPoint: state.entry || null });
  } catch (error) {
    if (state.entry || entryPoints.length < 2 || !/ -e\b/.test(`${error}`)) throw error;
    byId('entry').value = entryPoints[0].name;
    return translate({ ...options, entryPoint: entryPoints[0].name });
  }
}

/** @param {string} ir */
function showFlow(ir) {
  const functions = functionsOf(ir).reverse();
  const chosen = fillSelect(
    byId('function'),
    functions.map(({ label, name }) => [label, name]),
    state.function,
  );
  const lines = functions.find(({ label }) => label === chosen)?.lines;
  byId('flow').replaceChildren(lines ? drawFlow(lines) : element('p', {}, 'The shader has no functions.'));
}

/** Fills the view that is showing. @returns {Diagnostic[]} */
function showResult() {
  const format = state.view === 'ir' || state.view === 'flow' ? 'ir' : state.target;
  const start = performance.now();
  const { output, diagnostics, reflection } = translateChosen({ format, reflect: state.view === 'reflection' });
  const time = (performance.now() - start).toFixed(1);
  const data = reflection ? `${JSON.stringify(reflection, null, 2)}\n` : output;
  const { extension = '' } = weft.languages.find(({ name }) => name === format) ?? {};
  saved = { data, extension: reflection ? '.json' : extension };
  const text = typeof data === 'string' ? data : spirvListing(data, grammar);
  if (state.view === 'flow') showFlow(text);
  else result.show(text, { isLocked: true, wraps: !text.includes('\n') });
  byId('status').textContent =
    `${new Blob([output]).size.toLocaleString('en')} bytes of ${titleOf(format)} in ${time} ms`;
  return diagnostics;
}

/** @param {Reflection} reflection */
function showEntryPoints(reflection) {
  entryPoints = reflection.entry_points;
  state.entry = fillSelect(byId('entry'), [['', 'all'], ...entryPoints.map(({ name }) => [name, name])], state.entry);
  const fragments = entryPoints.filter(({ stage }) => stage === 'fragment').map(({ name }) => name);
  const entryPoint = fragments.includes(state.entry) ? state.entry : fragments[0];
  const overrides = [...requiredOverrides(reflection), ...(optionsWith({}).overrides ?? [])];
  preview(entryPoint, (options, wgsl) => {
    const reflecting = { ...options, reflect: true };
    return wgsl ? weft.translate(wgsl, reflecting) : translate({ ...reflecting, entryPoint, overrides, minify: false });
  });
}

function showControls() {
  for (const tab of byId('tabs').children) tab.ariaSelected = tab.dataset.view === state.view;
  byId('target-label').hidden = state.view === 'ir' || state.view === 'flow';
  byId('function-label').hidden = byId('flow').hidden = !(byId('result').hidden = state.view === 'flow');
  const count = Object.keys(state.settings).length;
  byId('show-options').textContent = count ? `Options (${count})` : 'Options';
}

function update() {
  showControls();
  saved = undefined;
  let diagnostics;
  try {
    showEntryPoints(weft.reflect(state.source, optionsWith({})));
    diagnostics = showResult();
  } catch (error) {
    diagnostics = diagnosticsOf(error);
    byId('status').textContent = diagnostics.find(({ severity }) => severity === 'error')?.message;
  }
  showProblems(diagnostics);
  // The last good result stays, dimmed, since most of typing is on the way from one valid shader to the next.
  byId('views').classList.toggle('stale', !saved);
  byId('status').classList.toggle('error', !saved);
  byId('download').disabled = !saved;
}

/** @param {Uint8Array} bytes */
function listingOf(bytes) {
  if (/^(3,2,35,7|7,35,2,3)$/.test(`${bytes.subarray(0, 4)}`)) return spirvListing(bytes, grammar);
  try {
    return translate({ format: 'asm' }).output;
  } catch {
    return `// ${bytes.length} bytes that Weft cannot list`;
  }
}

/** Replaces the shader. @param {Partial<typeof state>} changes */
function show(changes) {
  const { source } = Object.assign(state, { from: '', entry: '', function: '', shaderInfo: '' }, changes);
  const isBinary = typeof source !== 'string';
  const sources = weft.languages.filter(({ readable, binary }) => readable && binary === isBinary);
  const targets = weft.languages.filter(({ name, writable }) => writable && name !== 'ir' && name !== 'asm');
  state.from = fillSelect(
    byId('from'),
    [['', 'Auto'], ...sources.map(({ name }) => [name, titleOf(name)])],
    state.from,
  );
  state.target = fillSelect(
    byId('target'),
    targets.map(({ name }) => [name, titleOf(name)]),
    state.target,
  );
  writeOptions(byId('options'), state.settings);
  byId('name').textContent = state.name;
  byId('edit').hidden = !isBinary;
  editor.show(isBinary ? listingOf(source) : source, { isLocked: isBinary });
  editor.view.scrollDOM.scrollTop = 0;
  result.show('', { isLocked: true });
  preview(undefined, translate);
  update();
}

/** A JSON file is shader info, for the code that comes with it or is already open. @param {File[]} files */
async function openFiles(files) {
  const info = files.find(({ name }) => /\.json$/i.test(name));
  const [file, shaderInfo] = [files.find((it) => it !== info), (await info?.text()) ?? ''];
  if (!file) return show({ shaderInfo });
  const bytes = new Uint8Array(await file.arrayBuffer());
  const named = weft.languages.find(({ extension }) => file.name.toLowerCase().endsWith(extension));
  const source = named?.binary || bytes.includes(0) ? bytes : (await file.text()).replace(/\r\n?/g, '\n');
  return show({ name: file.name, source, shaderInfo });
}

/** @param {string} name */
async function openExample(name) {
  state.settings = {};
  await openFiles([new File([await (await fetch(`examples/${name}`)).blob()], name)]);
}

async function openLink() {
  try {
    if (location.hash.length > 1) return show(await fromFragment(location.hash.slice(1)));
  } catch {
    notify('This link is damaged or cut short, so here is an example.');
  }
  return openExample(examples[0]);
}

/** @param {string} extension */
const renamed = (extension) => state.name.replace(/(\.\w+)?$/, extension);

for (const key of /** @type {const} */ (['from', 'target', 'entry', 'function'])) {
  byId(key).onchange = () => ((state[key] = byId(key).value), update());
}
for (const tab of byId('tabs').children) tab.onclick = () => ((state.view = tab.dataset.view), update());

buildOptions(byId('options'), weft.options);
byId('options').oninput = () => ((state.settings = readOptions(byId('options'))), update());

byId('examples').append(...examples.map((/** @type {string} */ name) => element('option', {}, name)));
byId('examples').onchange = () => (openExample(byId('examples').value), (byId('examples').value = ''));
byId('open').onclick = () => byId('files').click();
byId('files').onchange = () => (openFiles([...byId('files').files]), (byId('files').value = ''));

byId('edit').onclick = () => {
  try {
    show({ source: translate({ format: 'wgsl', minify: false }).output, name: renamed('.wgsl'), settings: {} });
  } catch (error) {
    notify(diagnosticsOf(error)[0].message);
  }
};

byId('download').onclick = () => {
  if (!saved) return;
  const href = URL.createObjectURL(new Blob([saved.data]));
  /** @type {HTMLElement} */ (element('a', { href, download: renamed(saved.extension) })).click();
  URL.revokeObjectURL(href);
};

byId('share').onclick = async () => {
  history.replaceState(null, '', `#${await toFragment(state)}`);
  const isCopied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  notify(isCopied ? 'Copied a link that holds this shader.' : 'The address bar now holds this shader.');
};

for (const type of /** @type {const} */ (['dragover', 'dragleave', 'drop'])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    if (type === 'drop') openFiles([...event.dataTransfer.files]);
  });
}
addEventListener('hashchange', openLink);
await openLink();
