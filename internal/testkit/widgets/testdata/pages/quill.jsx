import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { report, root } from './common.js';

// Typing "1. " or "- " at the start of a line would begin a list.
root.innerHTML = '<div><p>Old text</p></div>';
const quill = new Quill(root.firstChild, { theme: 'snow', modules: { toolbar: ['bold', 'italic'] } });
quill.root.setAttribute('aria-label', 'Notes');
quill.on('text-change', () => report(quill.getText().trimEnd()));
