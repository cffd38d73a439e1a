package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/actor/paste"
	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/engine"
	"github.com/humanishtest/humanish/labs"
)

func (a *app) inspectCommand() *cobra.Command {
	lab := labs.Lab{ID: "inspect", Actor: labs.Script(labs.Inspect())}
	var asYAML bool
	cmd := &cobra.Command{
		Use:   "inspect URL",
		Short: "Print what a page offers, as steps to paste into a script",
		Long: `Print a step for each control and heading of a page, to paste into a script.
Each target names exactly one element. The page is loaded, and nothing is clicked.

For a page behind a sign-in, or a dialog that a click opens, put the step
labs.Inspect() into a script, or {action: inspect} into a YAML lab.`,
		Example: `  humanish inspect http://127.0.0.1:8080/cart
  humanish inspect localhost:8080 --device mobile --yaml`,
		Args: arguments("URL"),
		RunE: func(cmd *cobra.Command, args []string) error {
			address := args[0]
			if strings.HasPrefix(address, ":") { // as in http.ListenAndServe
				address = "localhost" + address
			}
			if !strings.Contains(address, "://") {
				address = "http://" + address
			}
			lab.Subject = labs.URL(address)
			return a.inspect(cmd.Context(), lab, asYAML)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&asYAML, "yaml", false, "print YAML steps instead of Go")
	flags.StringVar((*string)(&lab.Device), "device", "", "the `screen`, such as mobile or tablet (default desktop)")
	flags.StringSliceVar(&lab.Browser.Origins, "origin", nil, "a further `origin` that the page may reach, such as its CDN")
	flags.BoolVar(&lab.AllowPublicTargets, "allow-public", false, "allow addresses that are not on loopback")
	return cmd
}

// asFlags words a lab's problems for the command line.
var asFlags = strings.NewReplacer("lab inspect is not valid:\n  ", "", "set AllowPublicTargets", "pass --allow-public",
	"declare it in Browser.Origins", "pass it with --origin", "Browser.Origins", "--origin", "Subject ", "the URL ", "Device ", "--device ")

func (a *app) inspect(ctx context.Context, lab labs.Lab, asYAML bool) error {
	if err := lab.Validate(); err != nil {
		return usageError("%s", asFlags.Replace(err.Error()))
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	page, warnings, err := engine.InspectPage(ctx, lab)
	if err != nil {
		return fmt.Errorf("%s", asFlags.Replace(err.Error()))
	}
	hide := redact.New().Secrets
	slices.Sort(warnings)
	warnings = append([]string{}, slices.Compact(warnings)...)
	for i := range warnings {
		warnings[i] = hide(asFlags.Replace(warnings[i]))
	}
	syntax := paste.Go
	if asYAML {
		syntax = paste.YAML
	}
	text := syntax.Page(page, hide)
	steps := strings.Split(text, "\n")[1 : 1+len(page.Offers)]
	a.warn(warnings...)
	return a.print(map[string]any{"ok": true, "url": hide(page.URL), "title": hide(page.Title), "status": page.Status, "steps": steps, "more": page.More, "warnings": warnings},
		func(w io.Writer) { fmt.Fprint(w, text) })
}
