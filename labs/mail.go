package labs

import "time"

// Mail captures the e-mail and SMS that a subject sends, and delivers nothing
// onward. Each participant gets an address and an inbox page.
//
// The world's variables SMTP_HOST, SMTP_PORT and MAIL_API say where to send.
// A participant's {{EMAIL}}, {{PHONE}} and {{INBOX}} are its address, number and
// inbox page; {{MAIL_LINK}} and {{MAIL_CODE}} wait for a link or a code
// that is sent to it.
type Mail struct {
	// APIEnv names a variable in which the subject finds the HTTP catch, which
	// takes requests in the shapes of Resend, SendGrid, Postmark and Twilio.
	APIEnv string
	// HostEnv, PortEnv, UserEnv and PasswordEnv name variables in which the
	// subject finds the SMTP server. Any User and Password are accepted.
	HostEnv, PortEnv, UserEnv, PasswordEnv string
	User, Password                         string
	// Port and SMTPPort fix the catch's ports inside a sandbox. By default, and
	// on this machine, free ports are used.
	Port, SMTPPort int
	// LinkOrigin is the origin that the subject writes into its links, if that
	// is not the world's URL.
	LinkOrigin string
	// Addresses gives participants, by id, another address than ID@example.test.
	Addresses map[string]string

	// ExternalURL is a catch that runs elsewhere, for a subject that does too.
	// ExternalTokenEnv names its bearer token. The run serves the inbox pages,
	// unless ExternalInboxURL sends participants to the catch's own.
	ExternalURL, ExternalInboxURL, ExternalTokenEnv string
}

// Message is a captured e-mail or SMS.
type Message struct {
	// Channel is "email" or "sms".
	Channel string
	From    string
	To      []string
	Subject string
	Text    string
	Links   []string
	Codes   []string
	At      time.Time
}
