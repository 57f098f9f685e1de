package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A bench measures pipelines into one folder of results.
type bench struct {
	dir, optbench, opt string
	files              []string
	passes             map[bool]string // of O2, by whether it is LLVM's
	measured           map[string]bool // labels
}

func newBench(dir, opt string, files []string) (b *bench, err error) {
	b = &bench{dir: dir, optbench: filepath.Join(dir, "optbench"), opt: opt, passes: map[bool]string{}, measured: map[string]bool{}}
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		b.files = append(b.files, path)
	}
	if _, err := output("go", "build", "-ldflags=-w", "-o", b.optbench, "./cmd/optbench"); err != nil {
		return nil, err
	}

	listed, err := output(b.optbench, "passes", "--json")
	if err != nil {
		return nil, err
	}
	var entries []struct{ Name, Passes string }
	if err := json.Unmarshal(listed, &entries); err != nil {
		return nil, err
	}
	for _, e := range entries {
		if e.Name == "O2" {
			b.passes[false] = e.Passes
		}
	}
	printed, err := output(opt, "-O2", "-print-pipeline-passes", "-disable-output", b.files[0])
	b.passes[true] = strings.TrimSpace(string(printed))
	return b, err
}

// try measures a fault, and compares that with the same compiler without it.
func (b *bench) try(f fault, label string) (score, error) {
	sound, soundLabel := fault{pass: f.pass}, fmt.Sprint("sound-", f.ofOpt())
	if err := b.measure(sound, soundLabel); err != nil {
		return score{}, err
	}
	if err := b.measure(f, label); err != nil {
		return score{}, err
	}
	words := []string{b.optbench, "compare", soundLabel, label, "--results", b.dir, "--format", "json"}
	if f.ofOpt() {
		words = append(words, "--trace", b.config(soundLabel), "--trace", b.config(label))
	}
	comparison, err := output(words...)
	if err != nil {
		return score{}, err
	}
	return scoreOf(comparison, f.pass)
}

func (b *bench) config(label string) string { return filepath.Join(b.dir, label+".yaml") }

type pipeline struct {
	Name    string   `json:"name"`
	Passes  []string `json:"passes,omitempty"`
	Command []string `json:"command,omitempty"`
}

func (b *bench) measure(f fault, label string) (err error) {
	if b.measured[label] {
		return nil
	}
	b.measured[label] = true
	passes := "," + b.passes[f.ofOpt()] + ","
	if !strings.Contains(passes, f.old) {
		return fmt.Errorf("O2 has no %s", f.old)
	}
	passes = strings.Trim(strings.ReplaceAll(passes, f.old, f.new), ",")
	p := pipeline{Name: "O2", Passes: []string{passes}}
	if f.ofOpt() {
		p = pipeline{Name: "O2", Command: slices.Concat([]string{b.opt, "-S", "-passes=" + passes}, strings.Fields(f.option))}
	}
	files, _ := json.Marshal(b.files) // strings always encode
	described, _ := json.Marshal(p)
	config := fmt.Sprintf("workloads: [{name: w, files: %s}]\npipelines: [%s]\ncheck: false\ncodegen: none\n", files, described)
	if err := os.WriteFile(b.config(label), []byte(config), 0o600); err != nil {
		return err
	}

	program := b.optbench
	if f.rule != "" {
		if program, err = b.buildWithout(f.rule); err != nil {
			return err
		}
	}
	_, err = output(program, "run", b.config(label), "--results", b.dir, "--label", label, "--no-report")
	return err
}

// buildWithout builds optbench with an overlay in which a rule of combine is for no opcode.
func (b *bench) buildWithout(rule string) (program string, err error) {
	row := regexp.MustCompile(`(\{"` + regexp.QuoteMeta(rule) + `", )(?:on\([^()]*\)|\w+)`)
	sources, err := filepath.Glob("passes/internal/combine/*.go")
	if err != nil {
		return "", err
	}
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	for _, source := range sources {
		text, err := os.ReadFile(source)
		if err != nil {
			return "", err
		}
		if !row.Match(text) {
			continue
		}
		overlay.Replace[source] = filepath.Join(b.dir, filepath.Base(source))
		if err := os.WriteFile(overlay.Replace[source], row.ReplaceAll(text, []byte("${1}on()")), 0o600); err != nil {
			return "", err
		}
	}
	if len(overlay.Replace) == 0 {
		return "", fmt.Errorf("combine has no rule %s", rule)
	}
	encoded, _ := json.Marshal(overlay) // strings always encode
	path, program := filepath.Join(b.dir, "overlay.json"), filepath.Join(b.dir, "faulty")
	if err := os.WriteFile(path, encoded, 0o600); err != nil {
		return "", err
	}
	_, err = output("go", "build", "-ldflags=-w", "-overlay", path, "-o", program, "./cmd/optbench")
	return program, err
}
