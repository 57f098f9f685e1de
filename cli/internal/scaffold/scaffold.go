// Package scaffold works out how to track what a folder holds, for `optbench init`.
//
// It surveys the folder, and picks the first [Kind] that fits. That kind drafts a config: how
// to build, what to run, and on which corpus. [Prepare] turns the draft into a [Plan] of edits,
// which is checked whole before anything is written. No program of the folder is ever run.
package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/configs"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/internal/suggest"
)

// A Kind is a sort of project.
type Kind string

// The kinds, as --for names them.
const (
	LLVM     Kind = "llvm"
	GoPass   Kind = "go-pass"
	LLVMPass Kind = "llvm-pass"
	Compiler Kind = "compiler"
	Builtin  Kind = "builtin"
)

// ConfigPath is where the config goes, from the folder.
const ConfigPath = "configs/default.yaml"

// Options are what the user says. Whatever is left out is found by looking.
type Options struct {
	Dir        string
	Kind       Kind
	CI         string   // "github" or "gitlab"
	Build      string   // a line for a shell, to run in Dir
	Corpus     []string // patterns, from Dir
	Command    []string // of a Compiler, as if run in Dir
	Emit       string   // what Command writes
	Passes     string   // of LLVM or an LLVMPass, for opt's -passes
	LLVMConfig string   // of the LLVM that an LLVMPass is for
	Checkout   string   // of optbench, for a GoPass

	OwnPasses []string // that the running program has beyond the built-in ones
}

// A kind can tell whether a folder is of it, and draft its config.
type kind struct {
	name  Kind
	fits  func(*project) bool
	draft func(context.Context, *project) (draft, error)
}

// kinds are in the order in which they are tried. LLVM has plugins among its examples, and both look like compilers.
var kinds = []kind{
	{LLVM, isLLVM, draftLLVM},
	{GoPass, isGoPass, draftGoPass},
	{LLVMPass, isPlugin, draftPlugin},
	{Compiler, isCompiler, draftCompiler},
	{Builtin, func(*project) bool { return true }, draftBuiltin},
}

// A project is the folder that is being set up.
type project struct {
	Options
	dir   string // absolute, with links followed
	root  string // of the checkout, where a config's commands run; dir if that is outside git
	repo  *git.Repo
	files []string // as [survey] finds them
}

// Prepare plans the edits that set a folder up, and makes none.
func Prepare(ctx context.Context, o Options) (*Plan, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	p, err := open(ctx, o)
	if err != nil {
		return nil, err
	}
	configured := exists(p.path(ConfigPath))
	if configured && o.CI == "" {
		return nil, existsError(filepath.Join(o.Dir, ConfigPath))
	}
	d, err := p.draft(ctx)
	// Beside a config that is there, a draft only helps to say what CI must install.
	if err != nil && !configured {
		return nil, err
	}
	plan := &Plan{dir: p.dir, Branch: "main"}
	if p.repo != nil {
		plan.Branch = p.repo.MainBranch(ctx)
	}
	if configured {
		plan.Found = ConfigPath + " exists already, and was left as it is."
	} else if err := p.planConfig(plan, d); err != nil {
		return nil, err
	}
	if o.CI != "" {
		p.planCI(plan, d)
	}
	return plan, plan.check()
}

func (o *Options) check() error {
	var names []string
	for _, k := range kinds {
		names = append(names, string(k.name))
	}
	if o.Kind != "" && !slices.Contains(names, string(o.Kind)) {
		return fmt.Errorf("--for takes one of %s, not %q%s", strings.Join(names, ", "), o.Kind, suggest.Hint(string(o.Kind), names))
	}
	if !slices.Contains([]string{"", github, gitlab}, o.CI) {
		return fmt.Errorf("--ci takes %s or %s, not %q", github, gitlab, o.CI)
	}
	if !slices.Contains([]string{"", "object", "assembly", "table", "ir"}, o.Emit) {
		return fmt.Errorf("--emit takes object, assembly, table or ir, not %q", o.Emit)
	}
	if len(o.Command) > 0 {
		o.Kind = cmp.Or(o.Kind, Compiler)
	}
	return nil
}

// checkFlags refuses an option that a kind would ignore.
func (o *Options) checkFlags(k Kind) error {
	for _, flag := range []struct {
		name  string
		given bool
		kinds []Kind
	}{
		{"a command after --", len(o.Command) > 0, []Kind{Compiler}},
		{"--emit", o.Emit != "", []Kind{Compiler}},
		{"--build", o.Build != "", []Kind{Compiler, LLVMPass, LLVM}},
		{"--passes", o.Passes != "", []Kind{LLVMPass, LLVM}},
		{"--llvm-config", o.LLVMConfig != "", []Kind{LLVMPass}},
		{"--checkout", o.Checkout != "", []Kind{GoPass}},
	} {
		if flag.given && !slices.Contains(flag.kinds, k) {
			return fmt.Errorf("%s goes with --for %s, and this folder is taken for %s", flag.name, flag.kinds[0], k)
		}
	}
	return nil
}

func open(ctx context.Context, o Options) (*project, error) {
	dir, err := filepath.Abs(o.Dir)
	if err != nil {
		return nil, err
	}
	// The folder need not exist yet.
	existing, missing := dir, ""
	for !exists(existing) {
		existing, missing = filepath.Dir(existing), filepath.Join(filepath.Base(existing), missing)
	}
	if existing, err = filepath.EvalSymlinks(existing); err != nil {
		return nil, err
	}
	if info, err := os.Stat(existing); err != nil || !info.IsDir() {
		return nil, cmp.Or(err, fmt.Errorf("%s is no folder", existing))
	}
	dir = filepath.Join(existing, missing)
	p := &project{Options: o, dir: dir, root: dir, files: survey(dir)}
	repo, err := git.Open(ctx, existing)
	if errors.Is(err, git.ErrNoRepository) {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	p.repo, p.root = &repo, repo.Root
	return p, nil
}

func (p *project) draft(ctx context.Context) (draft, error) {
	k := kinds[slices.IndexFunc(kinds, func(k kind) bool { return k.name == p.Kind || (p.Kind == "" && k.fits(p)) })]
	if err := p.checkFlags(k.name); err != nil {
		return draft{}, err
	}
	d, err := k.draft(ctx, p)
	// A guess alone must not keep init from writing a config that runs.
	if err != nil && p.Kind == "" && p.checkFlags(Builtin) == nil {
		fallback, fallbackErr := draftBuiltin(ctx, p)
		fallback.found = fmt.Sprintf("This looks like a folder for %s, but %v.", k.name, err)
		fallback.found += " So the config measures optbench's own passes: remove it before you run init again."
		return fallback, fallbackErr
	}
	if p.Build != "" {
		d.Build = p.inDir(p.Build)
	}
	return d, err
}

func draftBuiltin(_ context.Context, p *project) (draft, error) {
	d := draft{
		Subject:   "optbench's built-in passes",
		found:     "Found no compiler or pass to track, so the config measures optbench's own passes.",
		Pipelines: []pipeline{{Name: "O1", Passes: []string{"O1"}}, {Name: "O2", Passes: []string{"O2"}}},
		compare:   "O1,O2",
	}
	if p.Kind == Builtin {
		d.found = "The config measures optbench's own passes."
	} else if looksLikeCompiler(p) {
		d.found = "Found what looks like a compiler, but no command that runs it, so the config measures optbench's own passes."
		d.notes = append(d.notes, "To track the compiler, remove "+ConfigPath+" and give its command: "+commandExample)
	}
	err := p.addIRCorpus(&d)
	if d.Starter {
		text, warning := configs.Runnable()
		d.Starter, d.text = false, text
		if warning != "" {
			d.notes = append(d.notes, warning+".")
		}
	}
	return d, err
}
