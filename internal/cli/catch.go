package cli

import (
	"fmt"
	"io"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/world/inbox"
)

type catchOptions struct {
	host, tokenEnv string
	port, smtpPort int
}

func (a *app) catchCommand() *cobra.Command {
	var o catchOptions
	cmd := &cobra.Command{
		Use:   "catch",
		Short: "Capture the mail and SMS of an app that is already running",
		Long: `Capture the mail and SMS of an app that is already running, until interrupted.

Point the app at the catch, and name the catch in the lab's Mail.ExternalURL
(comms.email.external.catchBaseUrl). Messages stay in memory, and none is
delivered onward. A lab that starts its own subject needs no such catch.`,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.catch(cmd, o) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.host, "host", "127.0.0.1", "the `address` to listen on; any but loopback needs --token-env")
	flags.IntVar(&o.port, "port", 8025, "the HTTP `port`; 0 takes a free one")
	flags.IntVar(&o.smtpPort, "smtp-port", 2525, "the SMTP `port`; 0 takes a free one")
	flags.StringVar(&o.tokenEnv, "token-env", "", "the `variable` that holds the token which readers must present")
	return cmd
}

func (a *app) catch(cmd *cobra.Command, o catchOptions) error {
	token := os.Getenv(o.tokenEnv)
	switch local := o.host == "localhost" || net.ParseIP(o.host).IsLoopback(); {
	case o.tokenEnv != "" && token == "":
		return usageError("--token-env: the variable %s is not set", o.tokenEnv)
	case !local && token == "":
		return usageError("anyone who reaches --host %q could read the captured mail; add --token-env", o.host)
	}
	api, err := net.Listen("tcp", net.JoinHostPort(o.host, strconv.Itoa(o.port)))
	if err != nil {
		return err
	}
	defer api.Close()
	mail, err := net.Listen("tcp", net.JoinHostPort(o.host, strconv.Itoa(o.smtpPort)))
	if err != nil {
		return err
	}
	defer mail.Close()

	url := "http://" + api.Addr().String()
	err = a.print(map[string]any{"ok": true, "url": url, "smtp": mail.Addr().String()}, func(w io.Writer) {
		table(w, []string{"HTTP", url}, []string{"SMTP", mail.Addr().String()})
		fmt.Fprintln(w, "Capturing. Open the HTTP address to read the mail, or /inbox?to=ADDRESS for one inbox. Press Ctrl-C to stop.")
	})
	if err == nil {
		inbox.Serve(cmd.Context(), api, mail, token)
	}
	return err
}
