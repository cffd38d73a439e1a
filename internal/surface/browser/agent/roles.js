// The roles, by kind. This module imports nothing, so that others can use it while they load.

/** @type {(list: string) => Set<string>} */
export const words = (list) => new Set(list.split(' '));

export const tagRoles = new Map(Object.entries({
  article: 'article', aside: 'complementary', button: 'button', dialog: 'dialog', details: 'group', fieldset: 'group',
  figure: 'figure', form: 'form', h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading',
  h6: 'heading', hr: 'separator', li: 'listitem', main: 'main', menu: 'list', meter: 'meter', nav: 'navigation',
  ol: 'list', optgroup: 'group', option: 'option', output: 'status', p: 'paragraph', progress: 'progressbar',
  search: 'search', summary: 'button', table: 'table', td: 'cell', textarea: 'textbox', tr: 'row', ul: 'list',
}));
export const inputRoles = new Map(Object.entries({
  button: 'button', checkbox: 'checkbox', file: 'button', hidden: '', image: 'button', number: 'spinbutton',
  radio: 'radio', range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
}));
export const fieldRoles = words('checkbox combobox listbox radio searchbox slider spinbutton switch textbox');
export const controlRoles = fieldRoles.union(words('button link menuitem menuitemcheckbox menuitemradio option tab treeitem'));
export const toggleRoles = words('checkbox menuitemcheckbox menuitemradio radio switch');
export const landmarkRoles = words('alertdialog banner complementary contentinfo dialog main navigation search');
export const namedByContent = words('button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox '
  + 'menuitemradio option radio row rowheader switch tab tooltip treeitem');

const knownRoles = controlRoles.union(landmarkRoles).union(namedByContent).union(new Set(tagRoles.values())).union(words(
  'alert application blockquote caption code comment definition deletion directory document emphasis feed generic grid image img insertion log '
  + 'mark marquee math menu menubar none note presentation radiogroup region rowgroup scrollbar sectionfooter sectionheader strong subscript '
  + 'suggestion superscript tablist tabpanel term time timer toolbar tree treegrid'));
/** @type {(word: string) => boolean} */
export const isRole = (word) => knownRoles.has(word) || /^(doc|graphics)-/.test(word);
