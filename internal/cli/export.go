package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/humanishtest/humanish/internal/report/export"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Make a copy of a run to share",
		Long: `Make a copy of a verified run to share. The run itself is not changed.

  --format html    the Observer as one file, with its frames inlined
  --format bundle  a new project directory that holds the run, verified by itself

A run with raw screenshots needs --redact-screenshots, which blurs the copy's,
or for HTML --local-only, which keeps them under a banner.`,
	}
	var o export.Options
	id, flags := runFlag(cmd), cmd.Flags()
	format := flags.String("format", "html", "html or bundle")
	flags.StringVar(&o.Out, "out", "", "a `path` that does not exist yet; for html, DIR/ means DIR/RUN.html (default for html: .humanish/exports/RUN.html)")
	flags.BoolVar(&o.RedactScreenshots, "redact-screenshots", false, "blur the frames of the copy")
	flags.BoolVar(&o.LocalOnly, "local-only", false, "allow an HTML file that is not share_ready")
	flags.Int64Var(&o.MaxBytes, "max-bytes", export.DefaultMaxBytes, "refuse an HTML file larger than this `size` in bytes")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := choice("--format", *format, "html", "bundle"); err != nil {
			return err
		}
		if o.MaxBytes <= 0 || *format == "bundle" && flags.Changed("max-bytes") {
			return usageError("--max-bytes takes a positive number, and applies to html only")
		}
		result, err := a.export(*id, *format, o)
		if err != nil {
			return err
		}
		a.warn(result.Warnings...)
		return a.print(result, func(w io.Writer) {
			fmt.Fprintf(w, "Exported run %s; the copy is %s.\n%s\n", result.RunID, result.Grade, result.Path)
		})
	}
	return cmd
}

func (a *app) export(id, format string, o export.Options) (*export.Result, error) {
	p, err := a.project()
	if err != nil {
		return nil, err
	}
	dir, err := a.runDir(id)
	if err != nil {
		return nil, withCode("HUMANISH_EXPORT_RUN_NOT_FOUND", err)
	}
	if format == "bundle" {
		return export.Bundle(dir, o)
	}
	if o.Out == "" {
		o.Out, o.Replace = filepath.Join(p.Store, "exports", filepath.Base(dir)+".html"), true
	}
	return export.HTML(dir, o)
}
