package explain

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// Annotations returns, under GitHub Actions, the commands that mark each signal's
// likeliest line. They may be indented. root is the project's directory.
func Annotations(found []labs.Signal, root string) (lines []string) {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	// GitHub's paths start at the repository, in which the module may be a folder.
	folder, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), root)
	if err != nil || !filepath.IsLocal(folder) {
		folder = "."
	}
	message := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, s := range found {
		if len(s.Source) > 0 && !s.Accepted {
			file := filepath.ToSlash(filepath.Join(folder, s.Source[0].File))
			lines = append(lines, fmt.Sprintf("::warning file=%s,line=%d,title=%s::%s",
				property.Replace(Plain(file)), s.Source[0].Line, property.Replace(Line(string(s.Kind)+" on "+s.Page)), message.Replace(Line(s.Text))))
		}
	}
	return lines
}
