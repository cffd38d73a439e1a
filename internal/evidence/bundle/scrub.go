package bundle

import (
	"os"
	"reflect"
	"strings"
	"unicode"
)

// Scrub removes, from all that has been written, the secrets that the redactor
// has learnt since. The heartbeat and Seal do so too.
func (w *Writer) Scrub() { w.change(w.scrub) }

// Scrub is that of the session's Writer.
func (s *Session) Scrub() { s.w.Scrub() }

func (w *Writer) scrub() {
	learnt := w.redactor.Learnt()
	if learnt == w.scrubbed {
		return
	}
	w.scrubbed = learnt
	for _, name := range w.run.Attachments {
		w.disk.rewrite(name, func(data []byte) []byte { return w.redactFile(name, data) })
	}
	changed := w.scrubValue(reflect.ValueOf(w.run))
	if changed = w.scrubValue(reflect.ValueOf(&w.costs)) || changed; changed {
		w.disk.rewrite(RunFile, scrubLines[Run](w))
		w.disk.rewrite(EventsFile, scrubLines[Event](w))
	}
	for _, s := range w.sessions {
		if t := s.stream().Actor; t != nil {
			digest := Digest16(w.redactor.Text(s.instructions))
			changed, t.Persona.PromptDigest = changed || digest != t.Persona.PromptDigest, digest
		}
	}
	if changed {
		w.disk.rewrite(JournalFile, scrubLines[entry](w))
	}
}

// scrubLines returns what scrubs a file that holds a T on each line.
func scrubLines[T any](w *Writer) func([]byte) []byte {
	return func(data []byte) (clean []byte) {
		for _, line := range Lines[T](data) {
			w.scrubValue(reflect.ValueOf(&line))
			if e, ok := any(line).(entry); ok && e.State != nil && e.State.Actor != nil {
				e.State.Actor.Persona = w.run.Streams[e.Stream].Actor.Persona
			}
			clean = append(clean, w.disk.encode(line)...)
		}
		return clean
	}
}

// scrubValue scrubs every free text that can be reached from v, so that no new
// field can be forgotten, and reports whether any changed.
func (w *Writer) scrubValue(v reflect.Value) (changed bool) {
	switch v.Kind() {
	case reflect.Pointer:
		if changed = !v.IsNil() && w.scrubValue(v.Elem()); changed {
			if r, ok := v.Interface().(*Run); ok { // the old digest would let the secret be guessed
				r.Scenario.SourceDigest = Digest16(w.redactor.Text(w.plan.Lab.Mission))
				r.Persona.SourceDigest = r.Scenario.SourceDigest
			}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			changed = field.IsExported() && w.scrubValue(value) || changed
		}
	case reflect.Slice:
		for i := range v.Len() {
			changed = w.scrubValue(v.Index(i)) || changed
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			own := reflect.New(value.Type()).Elem()
			if own.Set(value); w.scrubValue(own) {
				v.SetMapIndex(key, own)
				changed = true
			}
		}
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			clean := w.scrubText(v.String())
			if changed = clean != v.String(); changed {
				v.SetString(clean)
			}
		}
	}
	return changed
}

// scrubText leaves alone the format's own words, ids and paths: what has no
// space and was never given as text, and the titles that readers look for.
func (w *Writer) scrubText(s string) string {
	if _, given := w.words.Load(s); !given && !strings.ContainsFunc(s, unicode.IsSpace) {
		return s
	}
	for _, title := range []string{titleStopWhen, titleDwell, titleAsked} {
		if rest, ok := strings.CutPrefix(s, title); ok {
			return title + w.redactor.Again(rest)
		}
	}
	return w.noted(w.redactor.Again(s))
}

// noted remembers a free text that could be taken for an id.
func (w *Writer) noted(s string) string {
	if !strings.ContainsFunc(s, unicode.IsSpace) {
		w.words.Store(s, true)
	}
	return s
}

// rewrite replaces a file or a log by what change makes of it. The caller keeps
// others from writing to it meanwhile.
func (d *disk) rewrite(name string, change func([]byte) []byte) {
	old, err := os.ReadFile(d.path(name))
	if d.note(err); d.err() != nil {
		return
	}
	data := change(old)
	if string(data) == string(old) {
		return
	}
	d.mu.Lock()
	log := d.logs[name]
	d.mu.Unlock()
	if log == nil {
		d.replace(name, data)
		return
	}
	d.note(log.file.Close())
	d.note(Replace(d.path(name), data))
	file, err := os.OpenFile(d.path(name), os.O_WRONLY|os.O_APPEND, 0o644)
	d.note(err)
	d.mu.Lock()
	defer d.mu.Unlock()
	log.hash.Reset()
	log.hash.Write(data)
	log.file, log.size, log.broken = file, int64(len(data)), err != nil
}
