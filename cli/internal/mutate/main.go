// Mutate measures how many miscompiles fail the gate. It optimises each file of a corpus
// with LLVM, makes one instruction of the output wrong, and gates that against the right one.
//
//	go run ./cli/internal/mutate DIR
//
// Each round is one gate, with one mutant in each file. A mutant is caught if the
// gate reports a miscompile in its file. Some that are not change no behaviour.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/workloads"
)

var (
	opt      = flag.String("opt", "opt-22", "LLVM's opt")
	pipeline = flag.String("passes", "default<O2>", "its pipeline")
	rounds   = flag.Int("rounds", 20, "the mutants of each file")
	seed     = flag.Uint64("seed", 1, "which chooses them")
	keep     = flag.String("keep", "", "a `folder` for the two sides of each mutant that passes")
	program  = flag.String("optbench", "", "the program to measure (default: build this checkout's)")
)

// config has an optimiser that looks its output up by the digest of its input.
const config = `workloads:
  - {name: corpus, files: ["corpus/*.ll"]}
pipelines:
  - {name: llvm, command: [sh, -c, 'cat "$0/$(sha256sum | cut -c 1-64)"', "{repo}/outputs"]}
codegen: none
gate: {instructions: 100%}
`

// A file is one of the corpus, and how its mutants have fared.
type file struct {
	name, outputPath string
	output           *ir.Module
	mutants, caught  int
}

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := measure(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func measure(ctx context.Context) (err error) {
	paths, _ := filepath.Glob(filepath.Join(flag.Arg(0), "*.ll"))
	if flag.NArg() != 1 || len(paths) == 0 {
		return errors.New("give one folder that has .ll files")
	}
	dir, err := os.MkdirTemp("", "optbench-mutate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if *program == "" {
		*program = filepath.Join(dir, "optbench")
		if _, err := (process.Command{Words: []string{"go", "build", "-o", *program, "./cmd/optbench"}}).Output(ctx); err != nil {
			return err
		}
	}
	repo := filepath.Join(dir, "repo")
	files, err := makeRepository(ctx, repo, paths)
	if err != nil {
		return err
	}
	for round := range *rounds {
		if err := gateRound(ctx, repo, files, round); err != nil {
			return err
		}
	}
	all := &file{name: "all"}
	for _, f := range files {
		all.mutants, all.caught = all.mutants+f.mutants, all.caught+f.caught
	}
	for _, f := range append(files, all) {
		fmt.Printf("%-24s %4d of %4d fail the gate (%.1f%%)\n", f.name, f.caught, f.mutants, 100*float64(f.caught)/float64(max(f.mutants, 1)))
	}
	return nil
}

// makeRepository commits the corpus with its right outputs.
func makeRepository(ctx context.Context, repo string, paths []string) (files []*file, err error) {
	for _, path := range paths {
		input, err := workloads.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text, err := process.Command{Words: []string{*opt, "-S", "-passes=" + *pipeline}, Stdin: bytes.NewReader(input)}.Output(ctx)
		if err != nil {
			return nil, err
		}
		f := &file{name: filepath.Base(path), outputPath: filepath.Join(repo, "outputs", fmt.Sprintf("%x", sha256.Sum256(input)))}
		if f.output, err = llvm.Parse(f.name, text, 1); err != nil {
			return nil, err
		}
		if err := errors.Join(write(filepath.Join(repo, "corpus", f.name), input), f.writeOutput()); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	err = errors.Join(write(filepath.Join(repo, "config.yaml"), []byte(config)), write(filepath.Join(repo, ".gitignore"), []byte("results\n")))
	for _, words := range []string{"init -q", "add -A", "-c user.name=mutate -c user.email=mutate@example.invalid commit -q -m base"} {
		if err == nil {
			_, err = process.Command{Words: strings.Fields("git " + words), Dir: repo}.Output(ctx)
		}
	}
	return files, err
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666))
}

func (f *file) writeOutput() error {
	var text bytes.Buffer
	if err := llvm.Print(&text, f.output, 1); err != nil {
		return err
	}
	return write(f.outputPath, text.Bytes())
}

// writeMutant writes the output with a mutant in the place of its function.
func (f *file) writeMutant(m mutant) error {
	info := f.output.GlobalInfo(m.Global)
	right := info.Body
	info.Body = m.Func
	defer func() { info.Body = right }()
	return f.writeOutput()
}

func randomFor(name string, round int) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %s %d", *seed, name, round))))
}

func gateRound(ctx context.Context, repo string, files []*file, round int) error {
	mutants := map[*file]mutant{}
	for _, f := range files {
		if m, found := mutate(f.output, randomFor(f.name, round)); found {
			if err := f.writeMutant(m); err != nil {
				return err
			}
			mutants[f] = m
		}
	}
	miscompiled, err := gate(ctx, repo)
	if err != nil {
		return err
	}
	for _, f := range files {
		m, mutated := mutants[f]
		if !mutated {
			continue
		}
		f.mutants++
		if slices.Contains(miscompiled, f.name) {
			f.caught++
			continue
		}
		fmt.Printf("passes: %s in @%s of %s, round %d\n", m.mutation, m.Name(), f.name, round)
		if *keep != "" {
			stem := filepath.Join(*keep, fmt.Sprintf("%s-%d", f.name, round))
			right := llvm.FuncString(f.output.GlobalInfo(m.Global).Body)
			if err := errors.Join(write(stem+".right", []byte(right)), write(stem+".wrong", []byte(llvm.FuncString(m.Func)))); err != nil {
				return err
			}
		}
	}
	return nil
}

// gate returns the files in which the gate finds a new miscompile.
func gate(ctx context.Context, repo string) (files []string, err error) {
	var out, log bytes.Buffer
	command := process.Command{Words: []string{*program, "gate", "config.yaml", "--base", "HEAD", "--format", "json"}, Dir: repo, Stdout: &out, Stderr: &log}
	failure := command.Run(ctx)
	var verdict struct {
		Checks []struct{ Status, Module, Remark string }
	}
	if err := json.Unmarshal(out.Bytes(), &verdict); err != nil || len(verdict.Checks) == 0 {
		return nil, fmt.Errorf("the gate gave no verdict: %w\n%s", errors.Join(failure, err), &log)
	}
	for _, c := range verdict.Checks {
		if c.Status == "fail" && strings.HasPrefix(c.Remark, "miscompile") {
			files = append(files, filepath.Base(c.Module))
		}
	}
	return files, nil
}
