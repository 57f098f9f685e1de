package program

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
)

// A Recipe is a workload's `program`, with the files that it names.
type Recipe struct {
	config.Program
	Workload string
	Files    []string // which are a part of the corpus
	Digest   uint64

	config   *config.Config
	expected []byte
}

// ReadRecipe reads that of the workload at a position of the config.
func ReadRecipe(cfg *config.Config, position int) (*Recipe, error) {
	w := cfg.Workloads[position]
	r := &Recipe{Program: *w.Program, Workload: w.Name, config: cfg}
	var err error
	if r.expected, err = os.ReadFile(r.within(r.Expect)); err != nil {
		return nil, cfg.Blame(fmt.Sprintf("workloads[%d].program.expect", position), err)
	}
	digest := xxhash.New()
	for _, word := range slices.Concat(r.Link, r.RunWords(), []string{r.Expect}) {
		fmt.Fprintf(digest, "%q", word)
		path := r.within(config.Expand([]string{word[strings.Index(word, "=")+1:]}, config.Folder, cfg.Dir)[0])
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		fmt.Fprint(digest, xxhash.Sum64(data))
		r.Files = append(r.Files, path)
	}
	r.Digest = digest.Sum64()
	return r, nil
}

func (r *Recipe) within(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.config.Dir, path)
}

// Commands returns all that the programs of a config run to be made and started.
func Commands(cfg *config.Config) (commands []engine.Command) {
	for _, w := range cfg.Workloads {
		if w.Program != nil {
			commands = append(commands, engine.Command{Words: w.Program.Link}, engine.Command{Words: w.Program.RunWords()})
		}
	}
	return commands
}

// expand gives {config} the folder of the config that the user named, since a program is a part of the corpus.
func (p *Program) expand(words []string, pairs ...string) []string {
	return p.Host.Expand(words, append(pairs, config.Folder, p.config.Dir)...)
}
