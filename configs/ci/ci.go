// Package ci writes the workflow that gates a user's repository, for GitHub Actions or GitLab.
//
// This package is the program's own part, and changes freely.
package ci

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"text/template"
)

// Where the workflows get optbench. They build it from its source, so
// these name a repository on GitHub and a branch, tag or commit of it.
const (
	repository = "optbench/optbench"
	revision   = "main"
)

// Options describe the user's repository.
type Options struct {
	Config string // the config's path from the root, with slashes; "" is configs/default.yaml
	Branch string // the branch whose history is kept; "" is main

	// Setup are shell lines that install what the build needs. GitHub runs them on
	// Ubuntu, as a user who needs sudo. GitLab runs them on Debian as root, with no sudo.
	Setup []string
}

// GitHub returns the text of .github/workflows/optbench.yml.
func GitHub(o Options) []byte { return render("github.tmpl", o) }

// GitLab returns the text of .gitlab-ci.yml.
func GitLab(o Options) []byte { return render("gitlab.tmpl", o) }

//go:embed *.tmpl
var files embed.FS

func render(name string, o Options) []byte {
	o.Config = cmp.Or(o.Config, "configs/default.yaml")
	o.Branch = cmp.Or(o.Branch, "main")
	// The usual delimiters are those of GitHub's expressions.
	workflow := template.New(name).Delims("<%", "%>").Funcs(template.FuncMap{
		"repository": func() string { return repository },
		"revision":   func() string { return revision },
		"scalar":     scalar,
		"indented":   indented,
		"script":     script,
		"literal":    literal,
		"pattern":    pattern,
		"argument":   argument,
	})
	var text bytes.Buffer
	if err := template.Must(workflow.ParseFS(files, name)).Execute(&text, o); err != nil {
		panic(fmt.Errorf("the embedded template is broken: %w", err))
	}
	return text.Bytes()
}
