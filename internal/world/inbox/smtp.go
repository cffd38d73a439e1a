package inbox

import (
	"cmp"
	"encoding/json"
	"io"
	"log"
	"net"
	"sync"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// serveSMTP takes mail on l until the function that it returns is called.
func serveSMTP(l net.Listener, s *store) (stop func()) {
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) {
		return &smtpSession{store: s}, nil
	}))
	server.Domain = "catch.example.test"
	server.MaxMessageBytes = maxMessageBytes
	server.MaxLineLength = maxMessageBytes // apps often write their HTML on one line
	server.MaxRecipients = 1000
	server.AllowInsecureAuth = true
	server.EnableSMTPUTF8 = true
	server.ErrorLog = log.New(io.Discard, "", 0)

	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(l) }) // it ends when l closes
	return func() {
		// The listener goes first: Close only knows of it once Serve has begun.
		_ = l.Close()
		serving.Wait()
		_ = server.Close()
	}
}

// smtpSession is one connection. It accepts any sender, recipient and password.
type smtpSession struct {
	store *store
	from  string
	to    []string
}

func (s *smtpSession) AuthMechanisms() []string { return []string{sasl.Plain, sasl.Login} }

func (s *smtpSession) Auth(mechanism string) (sasl.Server, error) {
	switch mechanism {
	case sasl.Plain:
		return sasl.NewPlainServer(func(_, _, _ string) error { return nil }), nil
	case sasl.Login:
		return &anyLogin{}, nil
	}
	return nil, smtp.ErrAuthUnknownMechanism
}

func (s *smtpSession) Mail(from string, _ *smtp.MailOptions) error {
	s.from = from
	return nil
}

func (s *smtpSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = append(s.to, to)
	return nil
}

func (s *smtpSession) Data(r io.Reader) error {
	raw, err := io.ReadAll(r)
	if err != nil {
		s.store.refuse()
		return err
	}
	email, err := readMIME(raw)
	if err != nil {
		s.store.refuse()
		return &smtp.SMTPError{Code: 554, EnhancedCode: smtp.EnhancedCode{5, 6, 0}, Message: "The message is not valid MIME"}
	}
	// The envelope decides who receives it, as it does for real mail.
	email.From, email.To = cmp.Or(email.From, s.from), s.to
	body, err := json.Marshal(email)
	if err != nil {
		return err
	}
	_, err = s.store.receive("/emails", body)
	return err
}

func (s *smtpSession) Reset()        { s.from, s.to = "", nil }
func (s *smtpSession) Logout() error { return nil }

// anyLogin is the LOGIN mechanism, which go-sasl has only as a client.
type anyLogin struct{ named bool }

func (l *anyLogin) Next(response []byte) (challenge []byte, done bool, err error) {
	switch {
	case l.named:
		return nil, true, nil
	case response == nil:
		return []byte("Username:"), false, nil
	}
	l.named = true
	return []byte("Password:"), false, nil
}
