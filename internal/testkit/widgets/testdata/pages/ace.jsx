import ace from 'ace-builds';
import 'ace-builds/src-noconflict/mode-yaml';
import { report, root } from './common.js';

root.innerHTML = '<label for=config>Config</label><textarea id=config hidden></textarea><div style="height:300px">old: 1</div>';
const editor = ace.edit(root.lastChild, { mode: 'ace/mode/yaml', useWorker: false });
editor.on('change', () => report(editor.getValue()));
