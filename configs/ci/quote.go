package ci

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
	"go.yaml.in/yaml/v3"
)

// scalar writes text as a YAML string on one line.
func scalar(text string) string {
	encoded, err := yaml.Marshal(text)
	line := strings.TrimSuffix(string(encoded), "\n")
	if err != nil || strings.ContainsAny(line, "\n\u2028\u2029") {
		return strconv.Quote(text) // YAML has all of Go's escapes
	}
	return line
}

// fitsBlock matches text that a YAML block holds as it is: printable ASCII, which does not begin with a space.
var fitsBlock = regexp.MustCompile(`^[!-~][ -~\n]*$`)

// indented writes text as a YAML block, whose lines begin with the given number of spaces.
func indented(spaces int, text string) string {
	if !strings.Contains(text, "\n") || !fitsBlock.MatchString(text) {
		return scalar(text)
	}
	return strings.ReplaceAll("|\n"+text, "\n", "\n"+strings.Repeat(" ", spaces))
}

func script(lines []string) string { return strings.Join(lines, "\n") }

// literal keeps GitHub from finding an expression in text.
func literal(text string) string { return strings.ReplaceAll(text, "${{", "${{ '${{' }}") }

var wildcard = regexp.MustCompile(`[*?+\[\]\\]|^!`)

// pattern returns the filter of GitHub's that matches only the given branch.
func pattern(branch string) string { return wildcard.ReplaceAllString(branch, `\$0`) }

// argument writes a path as one word for a shell, which no program takes for a flag.
func argument(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "#") { // shellquote leaves a comment as it is
		path = "./" + path
	}
	return shellquote.Join(path)
}
