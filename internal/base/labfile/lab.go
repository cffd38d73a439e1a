// Package labfile is the YAML format of labs, personas and scenarios. The loader
// in labs, the JSON Schemas and the key reference in docs/ are all made from it.
package labfile

import (
	"time"

	"github.com/humanishtest/humanish/internal/base/yamlfile"
)

// Document is a lab file.
type Document struct {
	Schema      string           `yaml:"schema" is:"required" oneof:"humanish.lab.v2" doc:"The format."`
	ID          string           `yaml:"id" is:"required" doc:"The lab's name in labels, reports and run directories."`
	Title       string           `yaml:"title" doc:"A heading for people."`
	Description string           `yaml:"description" doc:"Longer text for people."`
	Subject     Subject          `yaml:"subject" is:"required" doc:"What is studied."`
	Actors      []Actor          `yaml:"actors" is:"required" doc:"Exactly one entry: who decides, and who takes part."`
	Execution   Execution        `yaml:"execution" doc:"Where the lab runs, and within which limits."`
	Scenario    LabScenario      `yaml:"scenario" doc:"Whether the lab runs for real, and its script."`
	Browser     Browser          `yaml:"browser" doc:"Settings of the participants' browser."`
	Policies    Policies         `yaml:"policies" doc:"What the lab permits."`
	Review      Review           `yaml:"review" doc:"What is done with a finished run."`
	Comms       Comms            `yaml:"comms" doc:"Messages that the subject sends."`
	Baseline    string           `yaml:"baseline" doc:"The file of known signals, which humanish accept writes. They fail nothing, and any other does."`
	Invariants  []Invariant      `yaml:"invariants" doc:"Rules of your own, whose breaches are signals of the kind custom."`
	Recording   string           `yaml:"recording" doc:"The file to which a live run writes its journeys, and from which other runs replay them."`
	Replay      bool             `yaml:"replay" doc:"Makes a lab with a free actor replay its recording, as a paid one does, unless it is run live."`
	Heal        bool             `yaml:"heal" doc:"Makes a live run replay the recording while it fits, and ask the actor from there on."`
	SkipCheck   bool             `yaml:"skipReplayCheck" doc:"Writes new journeys without first replaying each on a fresh world."`
	Secrets     []string         `yaml:"secrets" is:"commas" doc:"Names of variables that participants may type as {{NAME}} without seeing them."`
	Rates       map[string]Rates `yaml:"rates" doc:"Prices by model, which override the built-in table."`
	Personas    yamlfile.Ignored `yaml:"personas" doc:"Not used; personas are files."`
	Defaults    Defaults         `yaml:"defaults" doc:"Not used."`
}

// Defaults is the block under defaults.
type Defaults struct {
	Open bool `yaml:"open" doc:"Not used; a run prints the path of its Observer page."`
}

// Subject is the block under subject.
type Subject struct {
	Source       string            `yaml:"source" is:"required" oneof:"app-url local-tree clone local-app desktop-cli terminal-product this-repo" doc:"The kind of subject."`
	AppURL       string            `yaml:"appUrl" doc:"Where a running app is, for app-url and local-app."`
	Repos        []string          `yaml:"repos" is:"commas" doc:"For clone: owner/repo, a git URL or a local repository."`
	Clone        Clone             `yaml:"clone" doc:"How to clone."`
	LocalTree    LocalTree         `yaml:"localTree" doc:"What of the working tree to copy."`
	Serve        Serve             `yaml:"serve" doc:"How source becomes a running app, for local-tree and clone."`
	Env          []string          `yaml:"env" is:"commas" doc:"Names of variables to pass to the app. Their values never reach the evidence."`
	EnvValues    map[string]string `yaml:"envValues" is:"verbatim" doc:"Variables that are not secret, with their values."`
	State        State             `yaml:"state" doc:"The state of a world."`
	Topology     string            `yaml:"topology" oneof:"per-lane-worlds shared-world" doc:"Whether each participant has a world of its own, which is the default."`
	HandOff      string            `yaml:"handOff" doc:"A regular expression. When the host's URL matches it, the other roles start and are told the match."`
	Exposure     string            `yaml:"exposure" oneof:"synthetic" doc:"Not used; no world is exposed to the internet."`
	PublicTarget PublicTarget      `yaml:"publicTarget" doc:"Attests who operates a public site that is used as a shared world."`
	Product      Product           `yaml:"product" doc:"The program, for desktop-cli and terminal-product."`
}

// Clone is the block under clone.
type Clone struct {
	Ref    string `yaml:"ref" doc:"A branch or tag."`
	Depth  int    `yaml:"depth" doc:"How many commits to fetch; 1 by default."`
	Fanout int    `yaml:"fanout" max:"16" doc:"How many participants a dry run over several repositories plans."`
	Keep   bool   `yaml:"keep" doc:"Retains the sandbox of a world that failed."`
}

// LocalTree is the block under localTree.
type LocalTree struct {
	Dir             string   `yaml:"dir" doc:"The tree; the project by default."`
	Exclude         []string `yaml:"exclude" is:"commas" doc:"Relative prefixes or base names to leave out."`
	Keep            bool     `yaml:"keep" doc:"Retains the sandbox of a world that failed."`
	MaxArchiveBytes int64    `yaml:"maxArchiveBytes" doc:"Refuses a larger tree; 256 MiB by default."`
}

// Serve is the block under serve.
type Serve struct {
	Install        string `yaml:"install" doc:"A shell line that fetches dependencies."`
	Build          string `yaml:"build" doc:"A shell line that builds the app."`
	Start          string `yaml:"start" is:"required" doc:"The shell line that starts the app."`
	URL            string `yaml:"url" doc:"The loopback address at which it serves. The port may be {{PORT}}."`
	Network        bool   `yaml:"network" doc:"Keeps the network reachable after install."`
	InstallTimeout Millis `yaml:"installTimeoutMs" doc:"Ten minutes by default."`
	BuildTimeout   Millis `yaml:"buildTimeoutMs" doc:"Ten minutes by default."`
	ReadyTimeout   Millis `yaml:"readyTimeoutMs" doc:"Three minutes by default."`
}

// State is the block under state.
type State struct {
	Seed       []Seed       `yaml:"seed" doc:"Commands that put known state into a world."`
	External   []string     `yaml:"external" is:"commas" doc:"Those of subject.env that point at state outside the world."`
	Checkpoint []Checkpoint `yaml:"checkpoint" doc:"Commands that read a shared world's state."`
}

// Seed is an entry of seed.
type Seed struct {
	Name    string `yaml:"name" is:"required" doc:"Lower-case letters, digits and hyphens."`
	Command string `yaml:"command" is:"required" doc:"A shell line."`
	When    string `yaml:"when" oneof:"before-build before-start after-ready" doc:"When it runs; before-start by default."`
	Timeout Millis `yaml:"timeoutMs" doc:"Five minutes by default."`
}

// Checkpoint is an entry of checkpoint.
type Checkpoint struct {
	Name    string   `yaml:"name" is:"required" doc:"Lower-case letters, digits and hyphens."`
	Command string   `yaml:"command" is:"required" doc:"A shell line that changes nothing. Only a digest of its output is kept."`
	Redact  []string `yaml:"redact" is:"commas" doc:"Text to remove from the output first."`
}

// PublicTarget is the block under publicTarget.
type PublicTarget struct {
	Owner      string `yaml:"owner" is:"required" doc:"Who operates the site."`
	Authorized bool   `yaml:"authorized" is:"required" doc:"Must be true: the owner allows the study."`
}

// Product is the block under product.
type Product struct {
	Name           string   `yaml:"name" is:"required" doc:"What participants are told the program is called."`
	PublicSurfaces []string `yaml:"publicSurfaces" is:"commas" doc:"Public URLs from which participants may learn about it."`
	Install        string   `yaml:"install" doc:"A shell line that runs first."`
	Upload         string   `yaml:"upload" doc:"A file of the project to copy into the sandbox."`
	Workdir        string   `yaml:"workdir" doc:"For desktop-cli: the working directory."`
	Args           []string `yaml:"args" is:"verbatim" doc:"For desktop-cli: the program and its arguments; a shell by default."`
	Columns        int      `yaml:"columns" doc:"For desktop-cli: the terminal's width; 100 by default."`
	Rows           int      `yaml:"rows" doc:"For desktop-cli: its height; 30 by default."`
	Network        bool     `yaml:"network" doc:"For desktop-cli: keeps the network reachable after install."`
}

// Actor is an entry of actors.
type Actor struct {
	Type    string `yaml:"type" is:"required" doc:"One of scripted-browser, explorer, openai-computer-use, openai-tools, anthropic-tools, anthropic-computer-use, chat-tools, local-agent, codex-exec, or custom for an actor that Go code supplies. Any label in a lab that only plans."`
	Mission string `yaml:"mission" doc:"What participants are asked to achieve."`
	Seat
	BaseURL         string            `yaml:"baseUrl" doc:"Another server with the type's API, such as Azure, a gateway or llama.cpp. Its query is kept."`
	Headers         map[string]string `yaml:"headers" doc:"Sent with every request to the model. In a quoted value, {{NAME}} is the secret or environment variable of that name."`
	KeyEnv          string            `yaml:"keyEnv" doc:"The variable that holds the key of a chat-tools server; OPENAI_API_KEY by default."`
	Free            bool              `yaml:"free" doc:"Declares that the server at baseUrl costs nothing."`
	Frames          bool              `yaml:"frames" doc:"Also shows the screenshot to a model that calls tools."`
	Stateless       bool              `yaml:"stateless" doc:"Asks the service to store nothing."`
	Acknowledge     []string          `yaml:"acknowledge" is:"commas" doc:"Codes of the safety checks that may be acknowledged."`
	MaxOutputTokens int               `yaml:"maxOutputTokens" doc:"Limits each reply."`
	LocalAgent      string            `yaml:"localAgent" oneof:"codex claude" doc:"The program behind local-agent; codex by default."`
	Count           int               `yaml:"count" max:"16" doc:"How many identical participants. For a script, 2 is one desktop and one phone."`
	Lanes           []Lane            `yaml:"lanes" doc:"The participants, at most 16."`
	Roster          []Lane            `yaml:"roster" doc:"Groups of identical participants, each with an id and a count."`
	LaneFocus       LaneFocus         `yaml:"laneFocus" doc:"An instruction, for a lab without lanes."`
	Tasks           []Task            `yaml:"tasks" doc:"Goals whose hidden criteria are tracked but end nothing."`

	Seed       int               `yaml:"seed" min:"0" doc:"Varies the text that an explorer types."`
	MaxActions int               `yaml:"maxActions" doc:"Ends an explorer's session early; 1000 by default."`
	Avoid      []string          `yaml:"avoid" doc:"What an explorer must not use: a part of a control's or an option's words, or of a request's path and query."`
	Disposable bool              `yaml:"disposable" doc:"Says that an explorer may lose the app's data. Needed for an app that is running, or runs on the host."`
	Values     map[string]string `yaml:"values" doc:"What an explorer types into fields that it cannot guess, by a part of their label."`
}

// Seat is what an actor declares for everyone, and a lane for itself.
type Seat struct {
	Persona         string     `yaml:"persona" doc:"The id of a persona file, or newcomer, power-user, in-a-hurry or keyboard-user."`
	Model           string     `yaml:"model" doc:"The model; by default gpt-6.1-sol, or claude-sonnet-5-5 for the anthropic types."`
	ReasoningEffort string     `yaml:"reasoningEffort" oneof:"none minimal low medium high xhigh max" doc:"How hard the model thinks."`
	Steps           []Step     `yaml:"steps" doc:"A script, written in place. On a lane, it replaces the lab's actor."`
	Limits          *Limits    `yaml:"limits" doc:"Restrictions on input and perception that the browser enforces."`
	SignIn          SignIn     `yaml:"signIn" doc:"How the participant starts signed in. On a lane, it replaces the actor's."`
	StopWhen        *Criterion `yaml:"stopWhen" is:"filled" doc:"A hidden criterion that ends a session as soon as it holds."`
	Dwell           *Dwell     `yaml:"dwell" doc:"A window in which the participant holds still and watches."`
}

// Lane is an entry of lanes or roster.
type Lane struct {
	ID    string `yaml:"id" doc:"lane-01, lane-02 and so on by default."`
	Count int    `yaml:"count" max:"16" doc:"Makes this a group, named id-01, id-02 and so on."`
	Seat
	Scenario    string            `yaml:"scenario" doc:"A scenario whose steps this lane performs, in place of the lab's actor."`
	Instruction string            `yaml:"instruction" doc:"Added to the mission for this participant alone."`
	Device      string            `yaml:"device" oneof:"desktop wide tablet mobile small-mobile narrow-mobile" doc:"The screen."`
	Entry       string            `yaml:"entry" doc:"The path at which the participant starts."`
	Target      string            `yaml:"target" doc:"A URL subject for this participant alone."`
	Host        bool              `yaml:"host" doc:"Marks the role that opens a shared world for the others."`
	ActorType   string            `yaml:"actorType" doc:"A label for the evidence."`
	Surface     string            `yaml:"surface" doc:"A label for the evidence."`
	CaseGroup   string            `yaml:"caseGroup" doc:"A label for the evidence."`
	Tags        map[string]string `yaml:"tags" doc:"Further labels for the evidence."`
}

// LaneFocus is the block under laneFocus.
type LaneFocus struct {
	ID          string `yaml:"id" doc:"Not used."`
	Label       string `yaml:"label" doc:"Not used."`
	Instruction string `yaml:"instruction" doc:"Added to the mission."`
}

// Limits is the block under limits.
type Limits struct {
	KeyboardOnly bool    `yaml:"keyboardOnly" doc:"Refuses pointer actions."`
	ScreenReader bool    `yaml:"screenReader" doc:"Gives the accessibility tree and no pixels."`
	Zoom         float64 `yaml:"zoom" min:"0.25" max:"5" doc:"The page zoom: 2 is 200%."`
	Vision       string  `yaml:"vision" oneof:"protanopia deuteranopia tritanopia achromatopsia" doc:"A colour-vision deficiency."`
	Network      string  `yaml:"network" oneof:"slow-3g fast-3g slow-4g" doc:"A slow network."`
}

// Task is an entry of tasks.
type Task struct {
	ID      string     `yaml:"id" is:"required" doc:"A name without dots."`
	Goal    string     `yaml:"goal" is:"required" doc:"What participants read."`
	Success *Criterion `yaml:"success" is:"filled" doc:"The hidden criterion."`
}

// Criterion is the block under stopWhen or success or when.
type Criterion struct {
	Any []Rule `yaml:"any" is:"required" doc:"A list of rules. The first that holds is recorded."`
}

// StateEquals is the block under appStatePathEquals.
type StateEquals struct {
	Path   string `yaml:"path" is:"required" doc:"A dotted path."`
	Equals any    `yaml:"equals" is:"required" doc:"Text, a number, true, false or null. Here quotes make text."`
}

// Dwell is the block under dwell.
type Dwell struct {
	For   Millis     `yaml:"ms" is:"required" min:"1000" max:"3600000" doc:"The window's length, from a second to an hour."`
	Every Millis     `yaml:"everyMs" min:"1000" doc:"The time between frames; ten seconds by default."`
	Then  string     `yaml:"then" oneof:"continue stop" doc:"What follows; continue by default."`
	When  *Criterion `yaml:"when" is:"filled" doc:"Opens the window; the start of the session by default."`
}

// Execution is the block under execution.
type Execution struct {
	Target            string   `yaml:"target" oneof:"local host docker e2b-desktop e2b-terminal" doc:"Where the subject runs. The default, local, is bubblewrap; host is no sandbox."`
	Surface           string   `yaml:"surface" oneof:"browser desktop" doc:"This machine's browser or terminal, or an X desktop in the sandbox, which is the default for a computer-use model on e2b-desktop."`
	Image             string   `yaml:"image" doc:"The image, for docker."`
	ReadOnly          []string `yaml:"readOnly" is:"commas" doc:"Further paths to make readable inside bubblewrap."`
	Timeout           Millis   `yaml:"timeoutMs" doc:"Bounds each participant's session."`
	RunTimeout        Millis   `yaml:"runTimeoutMs" doc:"Bounds the whole run."`
	Concurrency       int      `yaml:"concurrency" doc:"How many sessions run at once. In a shared world, 1 makes roles take turns."`
	Repeat            int      `yaml:"repeat" max:"400" doc:"Runs each participant this many times, in fresh worlds."`
	Caps              Caps     `yaml:"caps" doc:"Limits on spending."`
	Desktop           Desktop  `yaml:"desktop" doc:"The participants' screen."`
	Terminal          Terminal `yaml:"terminal" doc:"How a codex-exec agent is connected."`
	RuntimeAuth       string   `yaml:"runtimeAuth" oneof:"openai-env openai-egress" doc:"A codex-exec agent never holds the key; a proxy adds it. So openai-env only warns."`
	Runtime           Runtime  `yaml:"runtime" doc:"Which codex to run."`
	EgressAllow       []string `yaml:"egressAllow" is:"commas" doc:"The hosts that a codex-exec agent may reach."`
	CompletionTimeout Millis   `yaml:"completionTimeoutMs" doc:"Not used."`
}

// Caps is the block under caps.
type Caps struct {
	MaxUSD      *float64 `yaml:"maxUsd" doc:"Dollars for each participant."`
	MaxTotalUSD *float64 `yaml:"maxTotalUsd" doc:"Dollars for the run."`
	Reserve     bool     `yaml:"reserve" doc:"Sends no request whose worst case might cross a cap."`
	MaxTurns    int      `yaml:"maxTurns" doc:"Turns for each session."`
	MaxTokens   int64    `yaml:"maxTokens" doc:"Tokens for each session."`
	MaxJobs     *int     `yaml:"maxJobs" min:"0" doc:"Billable jobs that a terminal product may report."`
	MaxMinutes  *float64 `yaml:"maxMinutes" max:"100000" doc:"Minutes for each session."`
}

// Desktop is the block under desktop.
type Desktop struct {
	Device         string           `yaml:"device" oneof:"desktop wide tablet mobile small-mobile narrow-mobile" doc:"The screen of participants that name none."`
	Resolution     []int            `yaml:"resolution" doc:"[width, height], in place of the device's."`
	Fidelity       *Fidelity        `yaml:"fidelity" doc:"How phones and tablets are emulated."`
	Media          Media            `yaml:"media" doc:"Capture devices."`
	Browser        string           `yaml:"browser" oneof:"default chrome chromium firefox" doc:"The browser of an X desktop, with no fallback."`
	Template       string           `yaml:"template" doc:"The E2B template."`
	SandboxTimeout Millis           `yaml:"sandboxTimeoutMs" doc:"When E2B ends the sandbox, should the run fail to."`
	CodexAppServer yamlfile.Ignored `yaml:"codexAppServer" doc:"Not used."`
}

// Fidelity is the block under fidelity.
type Fidelity struct {
	MobileEmulation   bool    `yaml:"mobileEmulation" is:"required" doc:"False keeps only the device's size."`
	DeviceScaleFactor float64 `yaml:"deviceScaleFactor" min:"0.1" max:"4" doc:"Device pixels to a CSS pixel."`
	Touch             *bool   `yaml:"touch" doc:"Makes clicks taps, as is the default."`
	UserAgent         string  `yaml:"userAgent" doc:"One that suits the device by default."`
}

// Media is the block under media.
type Media struct {
	Camera     Camera           `yaml:"camera" doc:"The camera that pages find."`
	Microphone yamlfile.Ignored `yaml:"microphone" doc:"Refused: participants cannot speak."`
}

// Camera is the block under camera.
type Camera struct {
	Source string `yaml:"source" is:"required" doc:"synthetic, or the path of a .y4m file."`
}

// Terminal is the block under terminal.
type Terminal struct {
	Transport string `yaml:"transport" oneof:"exec-stream" doc:"The agent's output is captured as a stream."`
	Stdin     string `yaml:"stdin" oneof:"disabled planned" doc:"Nothing is ever sent to the agent's input."`
}

// Runtime is the block under runtime.
type Runtime struct {
	Version string `yaml:"version" doc:"An exact version."`
}

// LabScenario is the block under scenario.
type LabScenario struct {
	Mode   string           `yaml:"mode" oneof:"dry-run live" doc:"Only live starts anything; dry-run is the default."`
	Ref    string           `yaml:"ref" doc:"The id or path of the scenario that a script performs."`
	Caps   Caps             `yaml:"caps" doc:"As execution.caps. Where both set a limit, the lower holds."`
	Inline yamlfile.Ignored `yaml:"inline" doc:"Not used; write steps under the actor."`
}

// Browser is the block under browser.
type Browser struct {
	Origins       []string `yaml:"origins" is:"commas" doc:"Further origins that pages may reach."`
	Files         []string `yaml:"files" is:"commas" doc:"The only files that participants can upload."`
	Cookies       []Cookie `yaml:"cookies" doc:"Set before the first page loads."`
	SetUp         []Step   `yaml:"setUp" doc:"Steps performed before a session begins, to sign in, say."`
	Locale        string   `yaml:"locale" doc:"A language tag, such as de-DE."`
	TimeZone      string   `yaml:"timeZone" doc:"An IANA name, such as Europe/Berlin."`
	ColorScheme   string   `yaml:"colorScheme" oneof:"light dark" doc:"What pages are told the user prefers."`
	Visible       bool     `yaml:"visible" doc:"Shows the browser's window."`
	SlowMotion    Millis   `yaml:"slowMotionMs" doc:"In a visible browser: a wait before each action."`
	HoldOnFailure bool     `yaml:"holdOnFailure" doc:"In a visible browser: keeps the window of a participant that missed its goal open."`
	Remote        string   `yaml:"remote" doc:"The DevTools address of a browser that is already running."`
}

// Cookie is an entry of cookies.
type Cookie struct {
	Name     string `yaml:"name" is:"required" doc:"The cookie's name."`
	Value    string `yaml:"value" is:"required verbatim" doc:"Its value, which may be a secret's {{NAME}}."`
	Domain   string `yaml:"domain" doc:"The subject's host by default."`
	Path     string `yaml:"path" doc:"/ by default."`
	Secure   bool   `yaml:"secure" doc:"Sends it over HTTPS only."`
	HTTPOnly bool   `yaml:"httpOnly" doc:"Hides it from scripts."`
}

// Policies is the block under policies.
type Policies struct {
	RedactScreenshots        bool   `yaml:"redactScreenshots" doc:"Blurs frames before they are stored."`
	KeepFrames               string `yaml:"keepFrames" oneof:"all last-and-failed" doc:"Which frames a bundle keeps beside those of signals: all, or a session's last and those of failed steps. The default is all, or for an explorer the first of each view."`
	AllowPublicTargets       bool   `yaml:"allowPublicTargets" doc:"Permits subjects and origins that are not on loopback."`
	RedactRepos              *bool  `yaml:"redactRepos" doc:"Keeps the repository's name out of the evidence; true by default when subject.env holds a GitHub token."`
	MediaPermission          string `yaml:"mediaPermission" oneof:"prompt granted" doc:"Whether pages get the camera without asking."`
	AllowPrivateRepoAccess   bool   `yaml:"allowPrivateRepoAccess" doc:"Grants nothing; true warns."`
	AllowProviderCredentials bool   `yaml:"allowProviderCredentials" doc:"Grants nothing; true warns."`
	AllowPaymentCredentials  bool   `yaml:"allowPaymentCredentials" doc:"Grants nothing; true warns."`
	AllowGitHubMutation      bool   `yaml:"allowGitHubMutation" doc:"Grants nothing; true warns."`
}

// Review is the block under review.
type Review struct {
	Analysis   *Analysis        `yaml:"analysis" doc:"False, true, or the settings of a model's review of a live run. Paid labs have one by default."`
	Scorer     yamlfile.Ignored `yaml:"scorer" doc:"Not used; matchers are the scorer."`
	Scoring    yamlfile.Ignored `yaml:"scoring" doc:"Not used."`
	Milestones yamlfile.Ignored `yaml:"milestones" doc:"Not used."`
	Vocabulary yamlfile.Ignored `yaml:"vocabulary" doc:"Not used."`

	AcceptedSignals []SignalPattern `yaml:"acceptedSignals" doc:"Kinds of signal, or areas of the app, that are accepted. They are reported, and fail nothing."`
}

// SignalPattern is an entry of acceptedSignals.
type SignalPattern struct {
	Kind string `yaml:"kind" oneof:"not_saved lost_input wrong_effect wrong_list stale_view server_error silent_failure stuck custom page_error dead_control broken_link broken_text cut_off focus_problem unnamed_control" doc:"The kind of signal; any by default."`
	Part string `yaml:"part" doc:"A part of the signal's page, control or request, or of what it quotes of the app."`
}

// Analysis is the block under analysis.
type Analysis struct {
	On              *bool   `is:"shorthand"`
	MaxCostUSD      float64 `yaml:"maxCostUsd" is:"required" max:"1000" doc:"Refuses a request whose worst case is higher."`
	Model           string  `yaml:"model" doc:"By default gpt-6.1-sol, claude-sonnet-5-5 for the anthropic types, or the actor's own for chat-tools."`
	Question        string  `yaml:"question" doc:"What the analysis should look into."`
	Timeout         Millis  `yaml:"timeoutMs" max:"600000" doc:"Bounds the request."`
	MaxOutputTokens int     `yaml:"maxOutputTokens" min:"256" max:"32768" doc:"Limits the reply."`
}

// Comms is the block under comms.
type Comms struct {
	Email *Email `yaml:"email" doc:"Captures e-mail and SMS, and delivers nothing onward."`
}

// Email is the block under email.
type Email struct {
	Kind       string      `yaml:"kind" oneof:"fake" doc:"Messages are only ever captured."`
	InjectEnv  string      `yaml:"injectEnv" doc:"The variable in which the app finds the HTTP catch."`
	Port       int         `yaml:"port" max:"65534" doc:"The HTTP catch's port in a sandbox; a free one by default."`
	SMTP       SMTP        `yaml:"smtp" doc:"How the app finds the SMTP server."`
	External   External    `yaml:"external" doc:"A catch that runs elsewhere."`
	LinkOrigin string      `yaml:"linkOrigin" doc:"The origin that the app writes into links, if it is not the world's."`
	Recipients []Recipient `yaml:"recipients" doc:"Addresses other than id@example.test."`
}

// SMTP is the block under smtp.
type SMTP struct {
	HostEnv     string `yaml:"hostEnv" is:"required" doc:"The variable for the host."`
	PortEnv     string `yaml:"portEnv" is:"required" doc:"The variable for the port."`
	Port        int    `yaml:"port" max:"65535" doc:"The port in a sandbox; a free one by default."`
	UserEnv     string `yaml:"userEnv" doc:"The variable for the user name."`
	PasswordEnv string `yaml:"passwordEnv" doc:"The variable for the password."`
	User        string `yaml:"user" doc:"The user name; any is accepted."`
	Password    string `yaml:"password" doc:"The password; any is accepted."`
}

// External is the block under external.
type External struct {
	CatchBaseURL string `yaml:"catchBaseUrl" is:"required" doc:"Where the catch runs."`
	InboxBaseURL string `yaml:"inboxBaseUrl" doc:"Where its inbox pages are, if elsewhere."`
	AuthTokenEnv string `yaml:"authTokenEnv" doc:"The variable that holds its bearer token."`
}

// Recipient is an entry of recipients.
type Recipient struct {
	Lane    string `yaml:"lane" is:"required" doc:"A participant's id."`
	Address string `yaml:"address" doc:"Its address."`
}

// Rates is an entry of rates.
type Rates struct {
	Input            float64   `yaml:"input" is:"required" doc:"Dollars for a million input tokens."`
	Output           float64   `yaml:"output" is:"required" doc:"Dollars for a million output tokens."`
	Cached           *float64  `yaml:"cached" doc:"For cached input; as input by default."`
	CacheWrite       *float64  `yaml:"cacheWrite" doc:"For input that is written to the cache; as input by default."`
	LongContextAbove int64     `yaml:"longContextAbove" doc:"The input size above which long-context rates apply."`
	LongInput        *float64  `yaml:"longInput" doc:"For input of a long context; twice input by default. Cache rates rise in step."`
	LongOutput       *float64  `yaml:"longOutput" doc:"For output of a long context; one and a half times output by default."`
	AsOf             time.Time `yaml:"asOf" is:"required" doc:"The day on which the prices were read, such as 2026-09-30."`
	ValidUntil       time.Time `yaml:"validUntil" doc:"The last day for which they are promised."`
}

// Millis is a duration as the format writes it.
type Millis int64

// Duration returns m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }
