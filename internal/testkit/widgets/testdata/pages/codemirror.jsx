import { yaml } from '@codemirror/lang-yaml';
import { EditorView, basicSetup } from 'codemirror';
import { report, root } from './common.js';

// The basic set-up indents new lines and closes brackets by itself.
new EditorView({
  parent: root,
  doc: 'old: 1',
  extensions: [
    basicSetup,
    yaml(),
    EditorView.contentAttributes.of({ 'aria-label': 'Config' }),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
  ],
});
