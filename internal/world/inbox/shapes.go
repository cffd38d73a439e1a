package inbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/humanishtest/humanish/labs"
)

// shape is the sending service whose request a path stands for.
type shape int

const (
	shapeResend shape = iota
	shapeResendBatch
	shapeSendGrid
	shapeTwilio
	shapePostmark
	shapePostmarkBatch
	shapeMailgun
	shapeTwilioVerify
)

// shapeOf goes by the end of the path, since clients put their base URL first.
func shapeOf(path string) shape {
	switch path = strings.TrimSuffix(path, "/"); {
	case strings.HasSuffix(path, "/v3/mail/send"):
		return shapeSendGrid
	case strings.HasSuffix(path, "/Messages.json"), strings.HasSuffix(path, "/Messages"):
		return shapeTwilio
	case strings.HasSuffix(path, "/emails/batch"):
		return shapeResendBatch
	case strings.HasSuffix(path, "/email"), strings.HasSuffix(path, "/email/withTemplate"):
		return shapePostmark
	case strings.HasSuffix(path, "/email/batch"), strings.HasSuffix(path, "/email/batchWithTemplates"):
		return shapePostmarkBatch
	case strings.Contains(path, "/v3/") && (strings.HasSuffix(path, "/messages") || strings.HasSuffix(path, "/messages.mime")):
		return shapeMailgun
	case strings.HasSuffix(path, "/Verifications"), strings.HasSuffix(path, "/VerificationCheck"):
		return shapeTwilioVerify
	}
	return shapeResend
}

// decode returns the messages in d that have a recipient, or says why there are
// none. It fails with errFull, before any costly work, if d stands for more than
// a whole catch holds.
func decode(d delivery) (messages []*message, err error) {
	path, _, _ := strings.Cut(d.Path, "?")
	switch shapeOf(path) {
	case shapeTwilio:
		messages, err = fromTwilio(d.Body)
	case shapeSendGrid:
		messages, err = fromSendGrid(d.Body)
	case shapeResendBatch, shapePostmarkBatch:
		messages, err = fromJSON(d.Body)
	case shapeResend, shapePostmark:
		messages, err = fromJSON("[" + d.Body + "]")
	case shapeMailgun:
		err = errors.New("the catch does not take Mailgun's API; have the app send by SMTP")
	case shapeTwilioVerify:
		err = errors.New("the catch does not stand in for Twilio Verify, which makes and checks its own codes")
	}
	messages = slices.DeleteFunc(messages, func(m *message) bool { return len(m.To) == 0 })
	if err == nil && len(messages) == 0 {
		err = errors.New("the request names no recipient in the shape of Resend, SendGrid, Postmark or Twilio")
	}
	if len(messages) > maxMessages {
		return nil, errFull
	}
	for _, m := range messages {
		m.At = time.UnixMilli(d.UnixMilli).UTC()
		m.extract()
	}
	return messages, err
}

// resendEmail is the body of Resend's POST /emails.
type resendEmail struct {
	From        string       `json:"from"`
	To          recipients   `json:"to"`
	Cc          recipients   `json:"cc,omitempty"`
	Bcc         recipients   `json:"bcc,omitempty"`
	Subject     string       `json:"subject"`
	Text        string       `json:"text,omitempty"`
	HTML        string       `json:"html,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
	Template    struct {
		Variables map[string]any `json:"variables"`
	} `json:"template,omitzero"`
}

// recipients is one address, or a list of them.
type recipients []string

func (r *recipients) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*r = make(recipients, 1)
		return json.Unmarshal(data, &(*r)[0])
	}
	return json.Unmarshal(data, (*[]string)(r))
}

// jsonEmail also takes Postmark's body, whose other fields differ from Resend's only by case.
type jsonEmail struct {
	resendEmail
	TextBody, HTMLBody string
	TemplateModel      map[string]any
}

// fromJSON reads a list of e-mails, bare or as Postmark wraps those with templates.
func fromJSON(body string) ([]*message, error) {
	var batch struct{ Messages []jsonEmail }
	var into any = &batch.Messages
	if strings.HasPrefix(strings.TrimSpace(body), "{") {
		into = &batch
	}
	if err := decodeJSON(body, into); err != nil {
		return nil, err
	}
	messages := make([]*message, len(batch.Messages))
	for i, e := range batch.Messages {
		messages[i] = &message{
			Message: labs.Message{
				Channel: channelEmail,
				From:    e.From,
				To:      bareAddresses(slices.Concat(e.To, e.Cc, e.Bcc)),
				Subject: e.Subject,
				Text:    cmp.Or(e.Text, e.TextBody, templateText(e.Template.Variables), templateText(e.TemplateModel)),
			},
			html:        cmp.Or(e.HTML, e.HTMLBody),
			attachments: filesOf(e.Attachments),
		}
	}
	return messages, nil
}

type sendGridAddress struct{ Email, Name string }

// sendGridMail is the body of SendGrid's POST /v3/mail/send.
type sendGridMail struct {
	Personalizations []struct {
		To, Cc, Bcc   []sendGridAddress
		Subject       string
		Substitutions map[string]string
		TemplateData  map[string]any `json:"dynamic_template_data"`
	}
	From        sendGridAddress
	Subject     string
	Content     []struct{ Type, Value string }
	Attachments []attachment
	TemplateID  string `json:"template_id"`
}

// fromSendGrid makes one message of each personalization, as the service does.
func fromSendGrid(body string) ([]*message, error) {
	var sent sendGridMail
	if err := decodeJSON(body, &sent); err != nil {
		return nil, err
	}
	size := 0
	for _, content := range sent.Content {
		size += len(content.Value)
	}
	if size > maxStoredBytes/max(1, len(sent.Personalizations)) {
		return nil, errFull
	}
	var messages []*message
	files := filesOf(sent.Attachments)
	for _, p := range sent.Personalizations {
		var pairs, to []string
		values := map[string]any{}
		for _, tag := range slices.Sorted(maps.Keys(p.Substitutions)) {
			values[strings.Trim(tag, "-%:{}[]* ")] = p.Substitutions[tag]
			pairs = append(pairs, tag, p.Substitutions[tag])
		}
		for _, a := range slices.Concat(p.To, p.Cc, p.Bcc) {
			to = append(to, a.Email)
		}
		fill := strings.NewReplacer(pairs...).Replace
		m := &message{attachments: files, Message: labs.Message{
			Channel: channelEmail,
			From:    sender(sent.From.Name, sent.From.Email),
			To:      bareAddresses(to),
			Subject: fill(cmp.Or(p.Subject, sent.Subject)),
			Text:    templateText(p.TemplateData),
		}}
		for _, content := range sent.Content {
			switch content.Type {
			case "text/html":
				m.html = fill(content.Value)
			case "text/plain":
				m.Text = fill(content.Value)
			}
		}
		if sent.TemplateID != "" && len(values) > 0 { // a legacy template, which surrounds the content
			shown, _ := readHTML(m.html)
			m.Text = strings.TrimLeft(cmp.Or(strings.TrimSpace(m.Text), shown)+"\n", "\n") + templateText(values)
			if m.html != "" {
				m.html += "<pre>" + linkedText(templateText(values), rewriter{}.rewrite) + "</pre>"
			}
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// fromTwilio reads the form of Twilio's POST .../Messages.json.
func fromTwilio(body string) ([]*message, error) {
	form, err := url.ParseQuery(body)
	if err != nil || strings.TrimSpace(form.Get("To")) == "" {
		return nil, errors.New("the body is not a form with a To number")
	}
	var values map[string]any
	if text := form.Get("ContentVariables"); text != "" && decodeJSON(text, &values) != nil {
		return nil, errors.New("its ContentVariables are not a JSON object")
	}
	var media []file
	for _, address := range form["MediaUrl"] {
		media = append(media, file{name: address})
	}
	return []*message{{attachments: media, Message: labs.Message{
		Channel: channelSMS,
		From:    cmp.Or(form.Get("From"), form.Get("MessagingServiceSid")),
		To:      []string{strings.TrimSpace(form.Get("To"))},
		Text:    cmp.Or(form.Get("Body"), templateText(values), form.Get("ContentSid"), strings.Join(form["MediaUrl"], "\n")),
	}}}, nil
}

// decodeJSON keeps numbers as they were written, so that a code stays a code.
func decodeJSON(body string, into any) error {
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("the body is not the JSON of a message: %w", err)
	}
	return nil
}

// templateText stands in for a template that only the service holds. Its
// values are where the link and the code are.
func templateText(values map[string]any) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if nested, ok := values[name].(map[string]any); ok {
			text.WriteString(templateText(nested))
			continue
		}
		fmt.Fprintf(&text, "%s: %v\n", name, values[name])
	}
	return text.String()
}

func sender(name, address string) string {
	if name == "" {
		return address
	}
	return name + " <" + address + ">"
}

var addressPattern = pattern(`[^\s<>,;:"()]+@[^\s<>,;"()]+`)

// bareAddresses drops display names, repeats and what is no address.
func bareAddresses(list []string) []string {
	var bare []string
	for _, entry := range list {
		parsed, err := mail.ParseAddressList(entry)
		if err != nil {
			// Services take a name such as Doe, John without its quotes.
			bare = append(bare, addressPattern().FindAllString(entry, -1)...)
		}
		for _, a := range parsed {
			bare = append(bare, a.Address)
		}
	}
	return distinct(bare, len(bare))
}
