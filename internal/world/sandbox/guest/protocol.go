// Package guest is the small program that runs inside every sandbox and does
// there what the harness asks over its standard input and output: it starts
// commands, unpacks files and relays connections. So an image needs no socat,
// and a sandbox opens no port to the outside.
//
// The package carries its own source, from which [Build] makes a static Linux
// program. Apart from build.go it may import only the standard library.
package guest

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// Op is what a stream is opened for.
type Op string

// Each stream begins with a Request and its Reply.
const (
	// OpHello prepares Dir and adds Env to every command's environment.
	OpHello Op = "hello"
	// OpExec starts a program. Its input follows as bytes, its output as Replies.
	OpExec Op = "exec"
	// OpKill and OpResize act on the program whose Reply gave PID.
	OpKill   Op = "kill"
	OpResize Op = "resize"
	// OpPut is followed by a tar archive, and then by a second Reply.
	OpPut Op = "put"
	// OpDial is followed by the connection's bytes.
	OpDial Op = "dial"
	// OpListen makes the guest open an OpAccept stream for each connection.
	OpListen Op = "listen"
	OpAccept Op = "accept"
	// OpStay makes the guest outlive its connection.
	OpStay Op = "stay"
)

// Request opens a stream.
type Request struct {
	Op               Op
	Args, Env        []string `json:",omitempty"`
	Dir              string   `json:",omitempty"`
	Network, Address string   `json:",omitempty"`
	PID              int      `json:",omitempty"`
	// Columns and Rows ask for a terminal.
	Columns, Rows int `json:",omitempty"`
	// Merge sends standard error down the same pipe as standard output.
	Merge bool `json:",omitempty"`
}

// Reply answers a Request, or carries a program's output or its end.
type Reply struct {
	Error          string `json:",omitempty"`
	Address        string `json:",omitempty"`
	PID            int    `json:",omitempty"`
	Stdout, Stderr []byte `json:",omitempty"`
	Exit           *int   `json:",omitempty"`
}

const maxMessage = 4 << 20

// Send writes one message: its length, then JSON.
func Send(w io.Writer, message any) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	_, err = w.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...))
	return err
}

// Receive reads one message, and nothing beyond it.
func Receive(r io.Reader, message any) error {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return err
	}
	if size > maxMessage {
		return fmt.Errorf("a message of %d bytes is too long", size)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return err
	}
	return json.Unmarshal(data, message)
}

// ReceiveReply reads a Reply and returns the error that it holds.
func ReceiveReply(r io.Reader) (Reply, error) {
	var reply Reply
	if err := Receive(r, &reply); err != nil {
		return reply, err
	}
	if reply.Error != "" {
		return reply, errors.New(reply.Error)
	}
	return reply, nil
}
