package scaffold

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"
)

// starter is a few files of C that include no header, so that a young compiler can take them.
//
//go:embed starter
var starter embed.FS

// addIRCorpus gives a draft the user's IR, or else generated code, which needs no front end.
func (p *project) addIRCorpus(d *draft) error {
	patterns, err := p.ownCorpus("ir", "**/*.ll.zst")
	if len(patterns) > 0 || err != nil {
		d.Workloads = []workload{{Name: "corpus", Key: "files", Patterns: patterns}}
		return err
	}
	d.Starter, d.Workloads = true, []workload{{Name: "synthetic"}}
	return nil
}

// addSourceCorpus gives a draft the user's sources, or else those of the starter.
func (p *project) addSourceCorpus(d *draft) error {
	d.Sources = true
	patterns, err := p.ownCorpus("source", "**/*.{i,ii}.zst")
	if len(patterns) > 0 || err != nil {
		d.Workloads = []workload{{Name: "corpus", Key: "sources", Patterns: patterns}}
		return err
	}
	d.Starter, d.Workloads = true, []workload{{Name: "starter", Key: "sources", Patterns: []string{"starter/*.c"}}}
	d.notes = append(d.notes, "The starter corpus is C. For another language, name your own files under `sources` in the config.")
	return fs.WalkDir(starter, "starter", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := starter.ReadFile(name)
		// One that is there already is from an earlier init, and may have been edited since.
		if target := path.Join(path.Dir(ConfigPath), name); !p.has(target) {
			d.edits = append(d.edits, edit{path: target, text: string(text)})
		}
		return err
	})
}

var globSpecial = regexp.MustCompile(`[\\*?\[\]{}]`)

func escapeGlob(name string) string { return globSpecial.ReplaceAllString(name, `\$0`) }

// ownCorpus returns patterns from the config's folder: those of --corpus, or else one for each
// folder into which `collect` has written files of a form.
func (p *project) ownCorpus(form, collected string) ([]string, error) {
	var patterns []string
	for _, pattern := range p.Corpus {
		if p.mode(pattern).IsDir() {
			return nil, fmt.Errorf("--corpus takes files, as in %q", path.Join(pattern, "**/*.ll"))
		}
		whole := pattern
		if !filepath.IsAbs(pattern) {
			whole, pattern = path.Join(escapeGlob(p.dir), pattern), path.Join("..", pattern)
		}
		matches, _ := doublestar.FilepathGlob(whole, doublestar.WithFilesOnly()) // a malformed pattern matches nothing
		if len(matches) == 0 && !exists(whole) {
			return nil, fmt.Errorf("--corpus: no file matches %s", whole)
		}
		patterns = append(patterns, pattern)
	}
	if len(patterns) > 0 {
		return patterns, nil
	}
	for _, name := range p.files {
		if path.Base(name) == "manifest.json" && p.collectedForm(name) == form {
			patterns = append(patterns, path.Join("..", escapeGlob(path.Dir(name)), collected))
		}
	}
	return patterns, nil
}

// collectedForm returns the --as with which `collect` wrote a manifest, or "" if it wrote no such file.
func (p *project) collectedForm(name string) string {
	var manifest struct {
		Version int    `json:"optbench_collect"`
		As      string `json:"as"`
	}
	text, err := os.ReadFile(p.path(name))
	if err != nil || json.Unmarshal(text, &manifest) != nil || manifest.Version == 0 {
		return ""
	}
	return manifest.As
}
