import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import {
  Autocomplete, Button, Dialog, DialogActions, DialogContent, DialogTitle, FormControl, InputLabel, Menu, MenuItem,
  Select, Slider, Snackbar, Tab, Tabs, TextField,
} from '@mui/material';
import { DataGrid } from '@mui/x-data-grid';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import dayjs from 'dayjs';
import { people, report, root, widget, woods } from './common.js';

const Widget = {
  select: () => (
    <FormControl fullWidth>
      <InputLabel id="wood">Wood</InputLabel>
      <Select labelId="wood" id="choice" label="Wood" defaultValue="Oak" onChange={(e) => report(e.target.value)}>
        {woods.map((wood) => <MenuItem key={wood} value={wood}>{wood}</MenuItem>)}
      </Select>
    </FormControl>
  ),
  multiple: () => (
    <TextField select fullWidth label="Wood" defaultValue={['Oak']} slotProps={{ select: { multiple: true } }} onChange={(e) => report(e.target.value.join())}>
      {woods.map((wood) => <MenuItem key={wood} value={wood}>{wood}</MenuItem>)}
    </TextField>
  ),
  autocomplete: () => (
    <Autocomplete options={woods} onChange={(_, wood) => report(wood)} renderInput={(params) => <TextField {...params} label="Wood" />} />
  ),
  date: () => (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker label="Due" referenceDate={dayjs('2027-04-01')} onChange={(day) => report(day?.format('YYYY-MM-DD') ?? '')} />
    </LocalizationProvider>
  ),
  slider: () => <Slider aria-label="Volume" defaultValue={20} step={5} onChangeCommitted={(_, n) => report(n)} />,
  menu() {
    const [anchor, setAnchor] = useState(null);
    return (
      <>
        <Button aria-haspopup="menu" onClick={(e) => setAnchor(e.currentTarget)}>Actions</Button>
        <Menu anchorEl={anchor} open={!!anchor} onClose={() => setAnchor(null)}>
          {['Rename', 'Copy', 'Archive'].map((verb) => <MenuItem key={verb} onClick={() => { report(verb); setAnchor(null); }}>{verb}</MenuItem>)}
        </Menu>
      </>
    );
  },
  dialog() {
    const [open, setOpen] = useState(false);
    const [name, setName] = useState('');
    return (
      <>
        <Button onClick={() => setOpen(true)}>Edit</Button>
        <Dialog open={open} onClose={() => setOpen(false)}>
          <DialogTitle>Profile</DialogTitle>
          <DialogContent><TextField label="Name" margin="dense" value={name} onChange={(e) => setName(e.target.value)} /></DialogContent>
          <DialogActions><Button onClick={() => { report(name); setOpen(false); }}>Save</Button></DialogActions>
        </Dialog>
      </>
    );
  },
  tabs() {
    const [tab, setTab] = useState('Profile');
    return (
      <Tabs value={tab} onChange={(_, next) => { setTab(next); report(next); }}>
        {['Profile', 'Orders', 'Billing'].map((name) => <Tab key={name} value={name} label={name} />)}
      </Tabs>
    );
  },
  table: () => (
    <div style={{ height: 420 }}>
      <DataGrid rows={people} columns={[{ field: 'name', headerName: 'Name' }, { field: 'age', headerName: 'Age' }]} checkboxSelection
        disableRowSelectionOnClick onRowSelectionModelChange={({ ids }) => report([...ids].map((id) => people[id].name).join())} />
    </div>
  ),
  toast() {
    const [open, setOpen] = useState(false);
    return (
      <>
        <Button onClick={() => setOpen(true)}>Delete</Button>
        <Snackbar open={open} message="Note deleted" action={<Button onClick={() => report('Undone')}>Undo</Button>} />
      </>
    );
  },
}[widget];

createRoot(root).render(<Widget />);
