import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Dialog, DropdownMenu, Select, Slider, Tabs, Toast } from 'radix-ui';
import { report, root, widget, woods } from './common.js';

const panel = { background: 'white', border: '1px solid', padding: 8 };
const item = { padding: '6px 24px' };

const Widget = {
  select: () => (
    <Select.Root defaultValue="Oak" onValueChange={report}>
      <label htmlFor="wood">Wood </label>
      <Select.Trigger id="wood"><Select.Value /></Select.Trigger>
      <Select.Portal>
        <Select.Content style={panel}>
          <Select.Viewport>
            {woods.map((wood) => <Select.Item key={wood} value={wood} style={item}><Select.ItemText>{wood}</Select.ItemText></Select.Item>)}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  ),
  slider: () => (
    <Slider.Root defaultValue={[20]} step={5} onValueCommit={([n]) => report(n)}
      style={{ position: 'relative', display: 'flex', alignItems: 'center', height: 20, touchAction: 'none' }}>
      <Slider.Track style={{ flexGrow: 1, height: 4, background: 'grey' }} />
      <Slider.Thumb aria-label="Volume" style={{ display: 'block', width: 20, height: 20, background: 'navy' }} />
    </Slider.Root>
  ),
  range: () => (
    <Slider.Root dir="rtl" defaultValue={[200, 800]} max={1000} onValueCommit={(ends) => report(ends.join())}
      style={{ position: 'relative', display: 'flex', alignItems: 'center', height: 20, touchAction: 'none' }}>
      <Slider.Track style={{ flexGrow: 1, height: 4, background: 'grey' }} />
      {['From', 'To'].map((end) => <Slider.Thumb key={end} aria-label={end} style={{ display: 'block', width: 20, height: 20, background: 'navy' }} />)}
    </Slider.Root>
  ),
  menu: () => (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content style={panel}>
          {['Rename', 'Copy', 'Archive'].map((verb) => <DropdownMenu.Item key={verb} style={item} onSelect={() => report(verb)}>{verb}</DropdownMenu.Item>)}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  ),
  dialog() {
    const [name, setName] = useState('');
    return (
      <Dialog.Root>
        <Dialog.Trigger>Edit</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0006' }} />
          <Dialog.Content aria-describedby={undefined} style={{ ...panel, position: 'fixed', top: 120, left: 40 }}>
            <Dialog.Title>Profile</Dialog.Title>
            <label>Name <input value={name} onChange={(e) => setName(e.target.value)} /></label>
            <Dialog.Close onClick={() => report(name)}>Save</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    );
  },
  tabs: () => (
    <Tabs.Root defaultValue="Profile" onValueChange={report}>
      <Tabs.List>{['Profile', 'Orders', 'Billing'].map((name) => <Tabs.Trigger key={name} value={name}>{name}</Tabs.Trigger>)}</Tabs.List>
    </Tabs.Root>
  ),
  toast() {
    const [open, setOpen] = useState(false);
    return (
      <Toast.Provider duration={60_000}>
        <button type="button" onClick={() => setOpen(true)}>Delete</button>
        <Toast.Root open={open} onOpenChange={setOpen} style={panel}>
          <Toast.Title>Note deleted</Toast.Title>
          <Toast.Action altText="Restore it from the bin" onClick={() => report('Undone')}>Undo</Toast.Action>
        </Toast.Root>
        <Toast.Viewport style={{ position: 'fixed', bottom: 0, right: 16, listStyle: 'none' }} />
      </Toast.Provider>
    );
  },
}[widget];

createRoot(root).render(<Widget />);
