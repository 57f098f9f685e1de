package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/modfile"

	"github.com/optbench/optbench/internal/gate/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
)

// A program is the running one, as a package of the tracked repository.
type program struct {
	path   string // of its main package
	module string // the folder of its go.mod, from the root
	tags   string
}

// ownProgram returns nil unless the repository holds the running program's module.
func ownProgram(ctx context.Context, repo git.Repo) *program {
	info, ok := debug.ReadBuildInfo()
	if !ok || strings.HasSuffix(info.Path, ".test") {
		return nil
	}
	for _, file := range repo.Tracked(ctx, ":(glob)**/go.mod") {
		data, _ := os.ReadFile(filepath.Join(repo.Root, file)) // if it is gone, it names no module
		if module := modfile.ModulePath(data); module == "" || module != info.Main.Path {
			continue
		}
		p := &program{path: info.Path, module: path.Dir(file)}
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				p.tags = setting.Value
			}
		}
		return p
	}
	return nil
}

// build builds the program as it is at root. The working tree's is built too,
// since the running one may be stale, or built with other flags than its base.
func (p *program) build(ctx context.Context, root, output string) error {
	// Without its commit stamped into it, its run could never serve as a baseline.
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=auto", "-tags="+p.tags, "-o", output, p.path)
	// So that an interrupted build leaves its files where they are tidied.
	cmd.Dir, cmd.Env = filepath.Join(root, p.module), append(os.Environ(), "GOTMPDIR="+filepath.Dir(output))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: go build %s: %w\n%s", runner.ErrBuild, p.path, err, strings.TrimSpace(string(out)))
	}
	return nil
}

func hasPasses(cfg *config.Config) bool {
	return slices.ContainsFunc(cfg.Pipelines, func(p config.Pipeline) bool { return len(p.Passes) > 0 })
}

func runsOpt(cfg *config.Config) bool {
	return slices.ContainsFunc(cfg.Pipelines, config.Pipeline.RunsOpt)
}

func usesOwnWorker(cfg *config.Config) bool { return hasPasses(cfg) && len(cfg.Worker) == 0 }

// staleWorker reports whether a run's worker says that it is of another commit of this repository.
func (t *tracker) staleWorker(ctx context.Context, run store.Run) bool {
	revision := run.Worker.Revision
	return revision != "" && revision != run.Commit.SHA && t.repo.Resolve(ctx, revision) != ""
}

func (t *tracker) checkWorker(ctx context.Context, session *runner.Session) error {
	run, err := session.Describe()
	if err == nil && t.staleWorker(ctx, run) {
		err = fmt.Errorf("the worker was built from %.7s, and the checkout is at %.7s; build it again, or have `build` in the config do so",
			run.Worker.Revision, run.Commit.SHA)
	}
	return err
}

// cameFromItsCommit reports whether the programs of a clean run are known to be those of its commit.
func (t *tracker) cameFromItsCommit(ctx context.Context, run store.Run, cfg *config.Config) bool {
	stamped := run.Worker.Revision == run.Commit.SHA && !run.Worker.Modified
	now, _ := t.corpus.Describe() // without it, no hash matches
	switch {
	case usesOwnWorker(cfg) && t.program != nil:
		if !stamped {
			return false
		}
	case len(cfg.Worker) == 0:
		// The running program did the optimising or the counting, and another release may do either differently.
		if run.Worker.Hash != now.Worker.Hash && (hasPasses(cfg) || t.program == nil) {
			return false
		}
	case t.staleWorker(ctx, run) || run.Worker.Revision == run.Commit.SHA && !stamped:
		return false
	}
	if len(cfg.Build) > 0 {
		return true
	}
	// With no build, a file that git does not track may be of any age.
	words := commandWords(cfg)
	if !stamped {
		words = append(words, cfg.Worker...)
	}
	return !slices.ContainsFunc(t.pathsIn(words), func(path string) bool { return !t.repo.Has(ctx, run.Commit.SHA, path) })
}

// commandWords returns the words of the commands that the config measures with, but not the worker's.
func commandWords(cfg *config.Config) []string {
	words := slices.Clone(cfg.Codegen.LLC)
	for _, p := range cfg.Pipelines {
		words = append(words, p.Command...)
	}
	return words
}

// pieces returns the words, and whatever may be a path within one, as in -load=x.so or a line for a shell.
func pieces(words []string) (all []string) {
	for _, word := range words {
		all = append(append(all, word), strings.FieldsFunc(word, func(c rune) bool {
			return unicode.IsSpace(c) || strings.ContainsRune(`=,:;|&<>()'"`, c)
		})...)
	}
	return all
}

// pathsIn returns the files and folders of a checkout that words name, from its root.
func (t *tracker) pathsIn(words []string) (paths []string) {
	for _, piece := range pieces(words) {
		if _, rest, found := strings.Cut(piece, config.Repo); found {
			piece = "./" + rest
		}
		if _, err := os.Stat(filepath.Join(t.repo.Root, piece)); err == nil && filepath.IsLocal(piece) {
			paths = append(paths, strings.TrimPrefix(path.Clean("/"+piece), "/"))
		}
	}
	return paths
}

// checkDependence refuses a config under which all commits would run the same programs, and so always agree.
func (t *tracker) checkDependence(ctx context.Context, commits ...string) error {
	cfg := t.config
	words := slices.Concat(commandWords(cfg), cfg.Worker)
	paths := t.pathsIn(words)
	if len(paths) > 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, config.Repo) }) {
		return t.checkEscapes(false)
	}
	if err := t.checkEscapes(true); err != nil || len(cfg.Build) > 0 || t.program != nil && usesOwnWorker(cfg) {
		return err
	}
	for _, sha := range commits {
		other, err := t.configAt(ctx, sha)
		// A repository may track nothing but lists of passes. A command that never changes is more likely a slip.
		_, tracked := t.repo.File(ctx, sha, t.configPath)
		if err != nil || tracked && hasPasses(cfg) || !slices.Equal(commandWords(other), commandWords(cfg)) {
			return nil //nolint:nilerr // measuring that commit reports it
		}
	}
	return fmt.Errorf("%w: nothing that is measured depends on the checkout, so every commit would get the same results; "+
		"in the config, name the repository's optimiser in `command` or `worker`, as in {repo}/build/opt, and say in `build` how to build it",
		report.ErrCannotJudge)
}

// checkEscapes refuses a program of the user's tree that is named so that every checkout would run that same one.
func (t *tracker) checkEscapes(anyFile bool) error {
	commands := [][]string{t.config.Worker}
	for _, p := range t.config.Pipelines {
		commands = append(commands, p.Command)
	}
	var errs []error
	for _, words := range slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 }) {
		suspects := words[:1]
		if anyFile {
			suspects = pieces(words)
			onPath, _ := exec.LookPath(words[0])
			suspects = append(suspects, onPath)
		}
		for _, suspect := range suspects {
			if inside, ok := t.inRepo(suspect); ok {
				errs = append(errs, fmt.Errorf("%w: every commit would use the working tree's %s; write {repo}/%s in the config", report.ErrCannotJudge, suspect, inside))
				break
			}
		}
	}
	return errors.Join(errs...)
}
