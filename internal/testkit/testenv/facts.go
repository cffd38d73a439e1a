package testenv

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// FactsKeeper returns a function for engine.Options.Facts, or nil unless HUMANISH_TEST_FACTS names
// a directory. It writes the records of each world there, one to a line, as the rules' tests read them.
func FactsKeeper[Record any](t testing.TB, name string) func(world string, r Record) {
	dir := os.Getenv("HUMANISH_TEST_FACTS")
	if dir == "" {
		return nil
	}
	return func(world string, r Record) {
		line, err := json.Marshal(r)
		var file *os.File
		if err == nil {
			file, err = os.OpenFile(filepath.Join(dir, name+"."+world+".jsonl"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		}
		if err == nil {
			_, err = file.Write(append(line, '\n'))
			_ = file.Close() // the write has said whether it worked
		}
		if err != nil {
			t.Error(err)
		}
	}
}
