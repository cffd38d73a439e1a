package labs

import (
	"regexp"
	"strings"

	"github.com/humanishtest/humanish/internal/base/yamlfile"
)

// yamlOrigin is what a loaded lab remembers of its file, so that problems and
// warnings speak of the keys and lines that its author wrote.
type yamlOrigin struct {
	file *yamlfile.File
	// keys gives the key for a field of Lab, or for the start of a field's path.
	keys   map[string]string
	unused []string
	// needsExecutor is set for a local-app subject.
	needsExecutor bool
}

// yamlKeys returns the keys that are not simply their field's name in lower camel case.
func yamlKeys() map[string]string {
	return map[string]string{
		"Actor":                       "actors[0]",
		"Actor.BaseURL":               "actors[0].baseUrl",
		"Actor.Egress":                "execution.egressAllow",
		"Actor.Version":               "execution.runtime.version",
		"AllowPublicTargets":          "policies.allowPublicTargets",
		"Analysis":                    "review.analysis",
		"Analysis.MaxCost":            "review.analysis.maxCostUsd",
		"Analysis.Off":                "review.analysis: false",
		"Browser.Camera":              "execution.desktop.media.camera.source",
		"Browser.GrantMedia":          "policies.mediaPermission",
		"Caps":                        "execution.caps",
		"Caps.Jobs":                   "execution.caps.maxJobs",
		"Caps.PerParticipant":         "execution.caps.maxUsd",
		"Caps.Total":                  "execution.caps.maxTotalUsd",
		"Concurrency":                 "execution.concurrency",
		"Count":                       "actors[0].count",
		"Desktop":                     "execution.surface",
		"Device":                      "execution.desktop.device",
		"DryRun":                      "scenario.mode: dry-run",
		"Dwell":                       "actors[0].dwell",
		"Executor":                    "Lab.Executor",
		"Mail":                        "comms.email",
		"Mail.APIEnv":                 "comms.email.injectEnv",
		"Mail.Addresses":              "comms.email.recipients",
		"Mail.ExternalInboxURL":       "comms.email.external.inboxBaseUrl",
		"Mail.ExternalTokenEnv":       "comms.email.external.authTokenEnv",
		"Mail.ExternalURL":            "comms.email.external.catchBaseUrl",
		"Mail.HostEnv":                "comms.email.smtp.hostEnv",
		"Mail.PasswordEnv":            "comms.email.smtp.passwordEnv",
		"Mail.PortEnv":                "comms.email.smtp.portEnv",
		"Mail.SMTPPort":               "comms.email.smtp.port",
		"Mail.UserEnv":                "comms.email.smtp.userEnv",
		"Mission":                     "actors[0].mission",
		"Participants":                "actors[0].lanes",
		"Repeat":                      "execution.repeat",
		"Sandbox":                     "execution.target",
		"Sandbox.Image":               "execution.image",
		"Sandbox.ReadOnly":            "execution.readOnly",
		"SessionTimeout":              "execution.timeoutMs",
		"SharedWorld":                 "subject.topology",
		"SharedWorld.Checkpoints":     "subject.state.checkpoint",
		"SharedWorld.HandOff":         "subject.handOff",
		"SharedWorld.Owner":           "subject.publicTarget.owner",
		"StopWhen":                    "actors[0].stopWhen",
		"Subject.Args":                "subject.product.args",
		"Subject.Columns":             "subject.product.columns",
		"Subject.Docs":                "subject.product.publicSurfaces",
		"Subject.Env":                 "subject.envValues",
		"Subject.Exclude":             "subject.localTree.exclude",
		"Subject.Name":                "subject.product.name",
		"Subject.PassEnv":             "subject.env",
		"Subject.Port":                "subject.serve.url",
		"Subject.ReadyPath":           "subject.serve.url",
		"Subject.Ref":                 "subject.clone.ref",
		"Subject.Repo":                "subject.repos",
		"Subject.Rows":                "subject.product.rows",
		"Subject.Serve.Env":           "subject.envValues",
		"Subject.Serve.ExternalState": "subject.state.external",
		"Subject.Serve.PassEnv":       "subject.env",
		"Subject.Serve.Seeds":         "subject.state.seed",
		"Subject.Upload":              "subject.product.upload",
		"Tasks":                       "actors[0].tasks",
		"Timeout":                     "execution.runTimeoutMs",
	}
}

var wordStart = regexp.MustCompile(`(^|\.)[A-Z]+`)

// key returns the key that stands for a field, such as subject.serve.url for Subject.Serve.URL.
func (o *yamlOrigin) key(field string) string {
	prefix := field
	for prefix != "" && o.keys[prefix] == "" {
		prefix = prefix[:max(0, strings.LastIndexAny(prefix, ".["))]
	}
	rest := wordStart.ReplaceAllStringFunc(field[len(prefix):], strings.ToLower)
	if strings.HasSuffix(strings.ToLower(rest), "timeout") || strings.HasSuffix(rest, ".every") {
		rest += "Ms"
	}
	return o.keys[prefix] + rest
}
