package labfile

// SignIn is the block under signIn.
type SignIn struct {
	Cookies      []Cookie          `yaml:"cookies" doc:"Set before the first page loads."`
	LocalStorage map[string]string `yaml:"localStorage" is:"verbatim" doc:"Set once for the subject's origin, before the first page loads."`
	Headers      map[string]string `yaml:"headers" doc:"Added to HTTP requests to the subject's origin."`
	Username     string            `yaml:"username" doc:"For basic authentication."`
	Password     string            `yaml:"password" is:"verbatim" doc:"For basic authentication; write a secret's {{NAME}}."`
	Steps        []Step            `yaml:"steps" doc:"Performed before the session begins, also for a participant with no pointer."`
}
