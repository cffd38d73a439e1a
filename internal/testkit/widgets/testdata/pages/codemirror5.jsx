import CodeMirror from 'codemirror5';
import 'codemirror5/addon/edit/closebrackets.js';
import 'codemirror5/lib/codemirror.css';
import 'codemirror5/mode/yaml/yaml.js';
import { report, root } from './common.js';

// The editor replaces a text area, which keeps the label.
root.innerHTML = '<label for=config>Config</label><textarea id=config>old: 1</textarea>';
CodeMirror.fromTextArea(root.querySelector('textarea'), { lineNumbers: true, autoCloseBrackets: true })
  .on('change', (editor) => report(editor.getValue()));
