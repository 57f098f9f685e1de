package runner

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/workloads"
)

// A tool is the `command` of a pipeline, in one checkout.
type tool struct {
	Words   []string // with their placeholders
	Root    string   // absolute
	Timeout time.Duration
	Optnone bool // it gets its input without the optnone attribute
}

// The files of a command, in its scratch folder.
const (
	inFile  = "in.ll"
	outFile = "out.ll"
)

var llvmName = regexp.MustCompile(`^(opt|llc|clang)(-[\d.]+)?$`)

// command returns the command of a pipeline, which has no words if there is none.
func (s *session) command(pipeline string) tool {
	at := slices.IndexFunc(s.config.Pipelines, func(p config.Pipeline) bool { return p.Name == pipeline })
	if at < 0 {
		return tool{}
	}
	options := s.slots[0].launcher.options
	return tool{s.config.Pipelines[at].Command, s.checkout.Root, options.Timeout, options.Setup.Optnone}
}

func (c tool) isOpt() bool { return config.Pipeline{Command: c.Words}.RunsOpt() }

// invoke runs the command on a module, and leaves its output in outFile. The
// command gets a copy, as plain text, so it can do the corpus no harm. e may
// hold further words, which follow the program's name.
func (c tool) invoke(ctx context.Context, scratch command.Scratch, m protocol.Module, e protocol.Exec) (command.Result, error) {
	in, out := scratch.Path(inFile), scratch.Path(outFile)
	text, err := workloads.ReadFile(m.Path)
	if err != nil {
		return command.Result{}, err
	}
	if m.Digest != 0 && m.Digest != protocol.Hash(xxhash.Sum64(text)) {
		return command.Result{}, fmt.Errorf("%s changed during the run", m.Name)
	}
	if c.Optnone {
		blankOptnone(text)
	}
	if err := os.WriteFile(in, text, 0o600); err != nil {
		return command.Result{}, err
	}
	if !c.mentions(config.In) {
		e.Stdin = in
	}
	if !c.mentions(config.Out) {
		e.Stdout = out
	}
	e.Limited = []string{out, e.Stderr}
	e.Words = slices.Insert(config.Expand(c.Words, config.In, in, config.Out, out, config.Repo, c.Root), 1, e.Words...)
	return scratch.Run(ctx, c.Root, c.Timeout, e)
}

func (c tool) mentions(placeholder string) bool {
	return slices.ContainsFunc(c.Words, func(word string) bool { return strings.Contains(word, placeholder) })
}

// findTool makes sure that the program which a key names can be run. If that is
// an LLVM from outside the checkout, it is part of the run's toolchain.
func (s *session) findTool(ctx context.Context, key string, words []string) error {
	root := s.checkout.Root
	path, err := lookPath(root, config.Expand(words[:1], config.Repo, root)[0])
	if err != nil {
		if len(words) == 1 && strings.Contains(words[0], " ") {
			err = fmt.Errorf("%w; a command is a list of words, and no shell splits them", err)
		}
		return s.config.Blame(key+"[0]", err)
	}
	if isInside(root, path) || !llvmName.MatchString(filepath.Base(path)) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	banner, _ := exec.CommandContext(ctx, path, "--version").Output() // without one, nothing is recorded
	if match := llvmVersion.FindSubmatch(banner); match != nil && !slices.Contains(s.tools, "LLVM "+string(match[1])) {
		s.tools = append(s.tools, "LLVM "+string(match[1]))
	}
	return nil
}

// lookPath finds a program as a process in root would.
func lookPath(root, program string) (string, error) {
	if strings.ContainsRune(program, filepath.Separator) && !filepath.IsAbs(program) {
		program = filepath.Join(root, program)
	}
	return exec.LookPath(program)
}

var llvmVersion = regexp.MustCompile(`(?:LLVM|clang) version (\S+)`)
