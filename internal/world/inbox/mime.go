package inbox

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	gomessage "github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // decodes bodies and headers that are not UTF-8
	"github.com/emersion/go-message/mail"
)

const maxNesting = 20

// readMIME returns a message's sender, subject, bodies and attachments.
// Text in an unknown character set is kept as it is.
func readMIME(raw []byte) (resendEmail, error) {
	var email resendEmail
	entity, err := gomessage.Read(bytes.NewReader(raw))
	if err != nil && !gomessage.IsUnknownCharset(err) {
		return email, err
	}
	email.Subject, _ = entity.Header.Text("Subject")
	email.From, _ = entity.Header.Text("From")
	content, err := email.readPart(entity, 0)
	email.Text, email.HTML = content.text, content.html
	return email, err
}

// bodies are the two forms of a part, either of which may be empty.
type bodies struct{ text, html string }

func (e *resendEmail) readPart(part *gomessage.Entity, depth int) (bodies, error) {
	kind, params, _ := part.Header.ContentType()
	disposition, _, _ := part.Header.ContentDisposition()
	switch parts := part.MultipartReader(); {
	case depth > maxNesting:
		return bodies{}, errors.New("its parts are nested too deeply")
	case parts != nil:
		return e.readParts(parts, kind == "multipart/alternative", depth)
	case disposition != "attachment" && (kind == "text/html" || kind == "text/plain"):
		content, err := io.ReadAll(part.Body)
		text := strings.ReplaceAll(string(content), "\r\n", "\n")
		if kind == "text/html" {
			return bodies{html: text}, err
		}
		if strings.EqualFold(params["format"], "flowed") && strings.EqualFold(params["delsp"], "yes") {
			text = strings.ReplaceAll(text, " \n", "")
		}
		return bodies{text: text}, err
	}
	name, _ := (&mail.AttachmentHeader{Header: part.Header}).Filename()
	attached := attachment{Filename: name, ID: part.Header.Get("Content-Id")}
	if strings.HasPrefix(kind, "image/") {
		content, _ := io.ReadAll(part.Body) // a damaged picture is no reason to refuse the message
		attached.Content = base64.StdEncoding.EncodeToString(content)
	}
	e.Attachments = append(e.Attachments, attached)
	return bodies{}, nil
}

// readParts takes each form from one of some alternatives, and otherwise joins
// the parts, so that neither form lacks what only the other had.
func (e *resendEmail) readParts(parts gomessage.MultipartReader, alternatives bool, depth int) (bodies, error) {
	var last bodies
	var texts, pages []string
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil && !gomessage.IsUnknownCharset(err) {
			return last, err
		}
		b, err := e.readPart(part, depth+1)
		if err != nil {
			return last, err
		}
		last = bodies{cmp.Or(b.text, last.text), cmp.Or(b.html, last.html)}
		switch {
		case b == bodies{}:
			continue
		case b.text == "":
			b.text, _ = readHTML(b.html)
		case b.html == "":
			b.html = `<div dir="auto" style="white-space:pre-wrap">` + linkedText(b.text, rewriter{}.rewrite) + "</div>"
		}
		texts, pages = append(texts, b.text), append(pages, b.html)
	}
	if !alternatives && last.text != "" {
		last.text = strings.Join(texts, "\n")
	}
	if !alternatives && last.html != "" {
		last.html = strings.Join(pages, "\n")
	}
	return last, nil
}
