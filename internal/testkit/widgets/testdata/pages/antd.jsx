import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { AutoComplete, Button, DatePicker, Dropdown, Form, Input, Modal, Select, Slider, Table, Tabs, notification } from 'antd';
import dayjs from 'dayjs';
import { optionsOf, people, report, rooms, root, widget, woods } from './common.js';

const field = (label, control, value) => (
  <Form layout="vertical"><Form.Item label={label} name="field" initialValue={value}>{control}</Form.Item></Form>
);

const Widget = {
  select: () => field('Wood', <Select options={optionsOf(woods)} onChange={(wood) => report(wood)} />, 'Oak'),
  multiple: () => field('Wood', <Select mode="multiple" options={optionsOf(woods)} onChange={(all) => report(all.join())} />, ['Oak']),
  code: () => <Input.OTP length={6} onChange={report} />,
  virtual: () => field('Room', <Select options={optionsOf(rooms)} onChange={(room) => report(room)} />, 'Room 2'),
  autocomplete: () => field('Wood', <AutoComplete options={optionsOf(woods)} showSearch={{ filterOption: true }} onSelect={(wood) => report(wood)} />),
  date: () => field('Due', <DatePicker defaultPickerValue={dayjs('2027-04-01')} onChange={(_, day) => report(day)} />),
  slider: () => <Slider ariaLabelForHandle="Volume" defaultValue={20} step={5} onChangeComplete={report} />,
  menu: () => (
    <Dropdown trigger={['click']} menu={{ items: ['Rename', 'Copy', 'Archive'].map((key) => ({ key, label: key })), onClick: ({ key }) => report(key) }}>
      <Button>Actions</Button>
    </Dropdown>
  ),
  dialog() {
    const [open, setOpen] = useState(false);
    const [name, setName] = useState('');
    return (
      <>
        <Button onClick={() => setOpen(true)}>Edit</Button>
        <Modal title="Profile" open={open} okText="Save" onCancel={() => setOpen(false)} onOk={() => { report(name); setOpen(false); }}>
          {field('Name', <Input onChange={(e) => setName(e.target.value)} />)}
        </Modal>
      </>
    );
  },
  tabs: () => <Tabs items={['Profile', 'Orders', 'Billing'].map((key) => ({ key, label: key, children: `About ${key}` }))} onChange={report} />,
  table: () => (
    <Table dataSource={people} columns={[{ dataIndex: 'name', title: 'Name' }, { dataIndex: 'age', title: 'Age' }]}
      rowSelection={{ getCheckboxProps: () => ({ 'aria-label': 'Select row' }), onChange: (_, rows) => report(rows.map((row) => row.name).join()) }} />
  ),
  toast() {
    const [api, holder] = notification.useNotification();
    const undo = <Button onClick={() => { api.destroy(); report('Undone'); }}>Undo</Button>;
    return <>{holder}<Button onClick={() => api.open({ title: 'Note deleted', duration: 60, actions: undo })}>Delete</Button></>;
  },
}[widget];

createRoot(root).render(<Widget />);
