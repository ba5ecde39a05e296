// CodeMirror, with one colouring for all the shading languages, which look much alike.
import { closeBrackets } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { clike } from '@codemirror/legacy-modes/mode/clike';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, Transaction } from '@codemirror/state';
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';

/** @param {string} words */
const setOf = (words) => Object.fromEntries(words.split(/\s+/).map((word) => [word, true]));

const KEYWORDS = `alias break break_if buffer case cbuffer compute const const_assert constant continue continuing
  default device diagnostic discard do else enable entry enum exit fn for fragment groupshared highp if in inout kernel
  layout let loop namespace next out override precision register requires return scope shared static struct switch
  thread threadgroup typedef uniform using var vertex while`;
const TYPE = new RegExp(
  '^([ifu](8|16|32|64)|[biud]?(vec|mat)\\d\\w*|(packed_)?(bool|u?int|float|half|double)[\\dx]*|void|array|atomic|ptr|' +
    '[iu]?([sS]ampler|image)\\w*|(RW)?(Texture|ByteAddressBuffer)\\w*|texture(_|\\d)\\w*|Op[A-Z]\\w*)$',
);

/** @param {string} style @param {RegExp} rest */
const prefixed = (style, rest) => (/** @type {import('@codemirror/language').StringStream} */ stream) =>
  stream.match(rest) ? style : false;

const shading = StreamLanguage.define(
  clike({
    name: 'shader',
    keywords: setOf(KEYWORDS),
    types: /** @type {any} */ ((/** @type {string} */ word) => TYPE.test(word)),
    atoms: setOf('true false null'),
    hooks: { '@': prefixed('meta', /^\w+/), '#': prefixed('meta', /^.*/), '%': prefixed('variable', /^\w+/) },
  }),
);

/** Where Weft ends a line, which for WGSL is at more than CodeMirror's line feeds. */
const LINE_BREAK = /(?<=[\n\v\f\x85\u2028\u2029])/;

export class Editor {
  #locking = new Compartment();

  /** @param {HTMLElement} parent @param {string} label @param {(text: string) => void} [onEdit] */
  constructor(parent, label, onEdit) {
    const editing = [history(), closeBrackets(), indentOnInput(), indentUnit.of('    '), highlightActiveLine()];
    this.view = new EditorView({
      parent,
      extensions: [
        ...[lineNumbers(), highlightSpecialChars(), bracketMatching(), shading, syntaxHighlighting(classHighlighter)],
        onEdit ? [editing, lintGutter(), keymap.of([indentWithTab])] : [],
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        this.#locking.of([]),
        EditorView.contentAttributes.of({ 'aria-label': label }),
        // The page opens a dropped file; the editor would paste it.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((it) => it.isUserEvent('load'))) onEdit?.(state.doc.toString());
        }),
      ],
    });
  }

  /** @param {string} text @param {{isLocked: boolean, wraps?: boolean}} manner */
  show(text, { isLocked, wraps = false }) {
    const { scrollTop } = this.view.scrollDOM;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      effects: this.#locking.reconfigure([EditorState.readOnly.of(isLocked), wraps ? EditorView.lineWrapping : []]),
      userEvent: 'load',
      // Or undoing would bring back the last file, or a binary's listing, under this one's name.
      annotations: Transaction.addToHistory.of(false),
    });
    this.view.scrollDOM.scrollTop = scrollTop;
  }

  /** Weft counts code points, and CodeMirror UTF-16 units. @param {{line?: number, column?: number}} place */
  #rangeOf({ line = 1, column = 1 }) {
    const lines = this.view.state.doc.toString().split(LINE_BREAK);
    const points = [...(lines[line - 1] ?? '')];
    const from = [...lines.slice(0, line - 1), ...points.slice(0, column - 1)].join('').length;
    const word = points.slice(column - 1).join('').match(/^([\p{ID_Continue}]+|.)/u);
    return { from, to: from + (word?.[0].length ?? 0) };
  }

  /** @param {import('../npm/types.js').Diagnostic[]} diagnostics */
  mark(diagnostics) {
    const marks = diagnostics.filter(({ line }) => line).map(({ severity, message, ...place }) => ({
      ...this.#rangeOf(place),
      severity: severity === 'note' ? /** @type {const} */ ('info') : severity,
      message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  /** @param {{line?: number, column?: number}} place */
  goTo(place) {
    this.view.dispatch({ selection: { anchor: this.#rangeOf(place).from }, scrollIntoView: true });
    this.view.focus();
  }
}
