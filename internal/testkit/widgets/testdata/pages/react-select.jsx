import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import { optionsOf, report, root, widget, woods } from './common.js';

const options = optionsOf(woods);
const search = (text, answer) => { setTimeout(() => answer(options.filter(({ label }) => label.startsWith(text))), 150); };

createRoot(root).render(
  <>
    <label htmlFor="wood">Wood</label>
    {{
      select: <Select inputId="wood" isSearchable={false} options={options} defaultValue={options[4]} onChange={({ value }) => report(value)} />,
      autocomplete: <AsyncSelect inputId="wood" loadOptions={search} onChange={({ value }) => report(value)} />,
      multiple: <Select inputId="wood" isMulti options={options} defaultValue={[options[4]]} onChange={(all) => report(all.map(({ value }) => value).join())} />,
    }[widget]}
  </>,
);
