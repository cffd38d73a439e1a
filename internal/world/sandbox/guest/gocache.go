package guest

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
)

const (
	// GoCacheVerb and a directory, as arguments, make the guest a GOCACHEPROG. It
	// keeps entries in that directory, and asks the harness for those it lacks.
	GoCacheVerb = "go-cache"
	// GoCacheSocket is where in that directory the harness listens.
	GoCacheSocket = "harness.sock"
)

// CacheEntry heads a message about the Go build cache; Size bytes follow it.
// Without an Output it is a question or, in reply, a miss.
type CacheEntry struct {
	Action, Output []byte
	Size           int64
}

// goRequest and goResponse are the go command's protocol; see cmd/go/internal/cacheprog.
type goRequest struct {
	ID                 int64
	Command            string
	ActionID, OutputID []byte
	BodySize           int64
}

type goResponse struct {
	ID            int64
	Err           string   `json:",omitempty"`
	KnownCommands []string `json:",omitempty"`
	Miss          bool     `json:",omitempty"`
	OutputID      []byte   `json:",omitempty"`
	Size          int64    `json:",omitempty"`
	DiskPath      string   `json:",omitempty"`
}

type goCache struct {
	dir     string
	harness net.Conn // nil if it is out of reach, which only makes builds slower
}

func serveGoCache(dir string, in io.Reader, out io.Writer) error {
	cache := goCache{dir: dir}
	cache.harness, _ = net.Dial("unix", filepath.Join(dir, GoCacheSocket))
	requests, responses := json.NewDecoder(bufio.NewReader(in)), json.NewEncoder(out)
	for response := (goResponse{KnownCommands: []string{"get", "put"}}); ; {
		if err := responses.Encode(response); err != nil {
			return err
		}
		var req goRequest
		var body []byte
		err := requests.Decode(&req)
		if err == nil && req.BodySize > 0 {
			err = requests.Decode(&body)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if req.Command == "get" {
			response = cache.get(req.ActionID)
		} else {
			response = cache.put(CacheEntry{Action: req.ActionID, Output: req.OutputID, Size: req.BodySize}, body)
		}
		response.ID = req.ID
	}
}

func (c *goCache) file(id []byte, suffix string) string {
	return filepath.Join(c.dir, hex.EncodeToString(id)+suffix)
}

func (c *goCache) get(action []byte) goResponse {
	if output, err := os.ReadFile(c.file(action, "-a")); err == nil {
		if info, err := os.Stat(c.file(output, "-d")); err == nil {
			return goResponse{OutputID: output, Size: info.Size(), DiskPath: c.file(output, "-d")}
		}
	}
	entry := CacheEntry{Action: action}
	if c.harness == nil || Send(c.harness, entry) != nil || Receive(c.harness, &entry) != nil || entry.Output == nil {
		return goResponse{Miss: true}
	}
	response := c.store(entry, c.harness)
	if response.Err != "" {
		c.harness = nil // it is in the middle of a message
		return goResponse{Miss: true}
	}
	return response
}

func (c *goCache) put(entry CacheEntry, body []byte) goResponse {
	if c.harness != nil && Send(c.harness, entry) == nil {
		_, _ = c.harness.Write(body)
		_ = Receive(c.harness, &CacheEntry{})
	}
	return c.store(entry, bytes.NewReader(body))
}

func (c *goCache) store(entry CacheEntry, body io.Reader) goResponse {
	path := c.file(entry.Output, "-d")
	err := WriteWhole(path, body, entry.Size)
	if err == nil {
		err = WriteWhole(c.file(entry.Action, "-a"), bytes.NewReader(entry.Output), int64(len(entry.Output)))
	}
	if err != nil {
		return goResponse{Err: err.Error()}
	}
	return goResponse{OutputID: entry.Output, Size: entry.Size, DiskPath: path}
}

// WriteWhole writes size bytes to a file that appears either whole or not at all.
func WriteWhole(path string, content io.Reader, size int64) error {
	file, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.CopyN(file, content, size)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
