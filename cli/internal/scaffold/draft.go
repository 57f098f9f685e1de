package scaffold

import (
	_ "embed" // for go:embed
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/optbench/optbench/runner/config"
)

// A draft is what a kind makes of a project. The config's template reads the exported fields.
type draft struct {
	Subject   string   // what is tracked, to follow "Tracks"
	Build     []string // lines for a shell, at the root of the checkout
	Worker    string
	Workloads []workload
	Pipelines []pipeline
	Sources   bool // the workloads are no IR
	Starter   bool // they are not the user's own
	Table     bool // the compiler reports its own counts

	text     string // the whole config, in place of the template
	found    string // a sentence on what the folder holds
	notes    []string
	compare  string   // two pipelines to compare, where there is no other commit to gate against
	edits    []edit   // besides the config
	products []string // what the build writes that git should ignore, from the folder
	packages []string // of Debian's, that the build needs in CI
	ciNote   string
}

type workload struct {
	Name     string
	Key      string // files, sources or go; "" for generated code
	Patterns []string
}

type pipeline struct {
	Name    string
	Comment string
	Passes  []string
	Command []string
	Output  string
}

//go:embed config.yaml.tmpl
var configText string

// planConfig adds the config, and all that it needs in order to run.
func (p *project) planConfig(plan *Plan, d draft) error {
	if d.text == "" {
		form := template.New("config").Funcs(template.FuncMap{"word": word, "list": list, "script": script})
		var text strings.Builder
		if err := template.Must(form.Parse(configText)).Execute(&text, d); err != nil {
			return err
		}
		d.text = text.String()
	}
	if _, err := config.Parse(ConfigPath, []byte(d.text), nil); err != nil {
		return fmt.Errorf("the config would not be valid, so nothing was written: %w", err)
	}
	plan.Found, plan.Notes, plan.Compare = d.found, d.notes, d.compare
	plan.edits = append([]edit{{path: ConfigPath, text: d.text}}, d.edits...)
	if d.Starter {
		plan.Notes = append(plan.Notes, "The corpus is only a start. `optbench collect` makes one of any C, C++ or Rust project.")
	}
	p.planIgnoring(plan, d.products)
	return nil
}

var plainWord = regexp.MustCompile(`^(?:-*[A-Za-z]|\.{0,2}/)[\w./=+-]*$`)

// word writes text as a YAML scalar that is that text, within a list too. Go's escapes are all YAML's.
func word(text string) string {
	if plainWord.MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

func list(texts []string) string {
	var words []string
	for _, text := range texts {
		words = append(words, word(text))
	}
	return "[" + strings.Join(words, ", ") + "]"
}

// script writes lines for a shell as an item of a YAML list: as a block, unless that would alter them.
func script(lines []string) string {
	text := strings.Join(lines, "\n")
	unfit := func(c rune) bool { return c != '\n' && !strconv.IsPrint(c) }
	if strings.ContainsFunc(text, unfit) || text != strings.TrimSpace(text) {
		return strconv.Quote(text)
	}
	return "|\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}
