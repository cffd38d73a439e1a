import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/shoelace.js';
import { report, root, widget, woods } from './common.js';

/** @type {(tag: string, names: string[], attribute: string) => string} */
const each = (tag, names, attribute) => names.map((name) => `<${tag} ${attribute}="${name}">${name}</${tag}>`).join('');
const one = (selector) => root.querySelector(selector);

root.innerHTML = {
  select: `<sl-select label="Wood" value="Oak">${each('sl-option', woods, 'value')}</sl-select>`,
  date: '<sl-input type="date" label="Due"></sl-input>',
  slider: '<sl-range label="Volume" value="20" step="5"></sl-range>',
  menu: `<sl-dropdown><sl-button slot="trigger">Actions</sl-button><sl-menu>${each('sl-menu-item', ['Rename', 'Copy', 'Archive'], 'value')}</sl-menu></sl-dropdown>`,
  dialog: `<sl-button id="edit">Edit</sl-button>
    <sl-dialog label="Profile"><sl-input label="Name"></sl-input><sl-button id="save" slot="footer">Save</sl-button></sl-dialog>`,
  tabs: `<sl-tab-group>${each('sl-tab', ['Profile', 'Orders', 'Billing'], 'slot="nav" panel')}</sl-tab-group>`,
  toast: '<sl-button id="delete">Delete</sl-button><sl-alert>Note deleted <sl-button id="undo">Undo</sl-button></sl-alert>',
}[widget];

if (widget !== 'dialog') root.addEventListener('sl-change', (e) => report(e.target.value));
root.addEventListener('sl-select', (e) => report(e.detail.item.value));
root.addEventListener('sl-tab-show', (e) => report(e.detail.name));
one('#edit')?.addEventListener('click', () => one('sl-dialog').show());
one('#save')?.addEventListener('click', () => { report(one('sl-input').value); one('sl-dialog').hide(); });
one('#delete')?.addEventListener('click', () => one('sl-alert').toast());
one('#undo')?.addEventListener('click', (e) => { report('Undone'); e.currentTarget.closest('sl-alert').hide(); });
