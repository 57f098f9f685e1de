package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
)

// A goSetup is how Go builds the user's tree. Another checkout must take its
// own copy of the tree's modules, and the same outside modules as the tree does.
type goSetup struct {
	repo      git.Repo
	isGo      bool     // the tree has a module
	program   *program // nil unless one of them is the running program's
	workspace string   // the go.work in force, "off", or ""
	outside   string   // a folder outside the commit from which a module is taken, if there is one
}

// A program is the running one, as a package of the tracked repository.
type program struct {
	path   string // of its main package
	module string // the folder of its go.mod, from the root
	tags   string
}

const goMods = ":(glob)**/go.mod"

func findGoSetup(ctx context.Context, repo git.Repo) goSetup {
	g := goSetup{repo: repo}
	var folders []string
	for _, name := range repo.Tracked(ctx, goMods) {
		mod, err := readGoMod(filepath.Join(repo.Root, name))
		if err != nil {
			continue // Go says what is wrong with it, if it is used
		}
		g.isGo = true
		g.program = cmp.Or(g.program, ownProgram(mod.Module.Mod.Path, path.Dir(name)))
		folders = append(folders, replacementFolders(mod.Replace, filepath.Join(repo.Root, path.Dir(name)))...)
	}
	if !g.isGo {
		return g
	}
	g.workspace = workspaceAt(ctx, g.buildFolder(repo.Root))
	if work, err := readGoWork(g.workspace); err == nil {
		dir := filepath.Dir(g.workspace)
		folders = append(folders, replacementFolders(work.Replace, dir)...)
		for _, use := range work.Use {
			folders = append(folders, within(dir, use.Path))
		}
	}
	for _, folder := range folders {
		if _, inside := repo.Relative(filepath.Join(folder, "go.mod")); !inside {
			g.outside = folder
		}
	}
	return g
}

func ownProgram(module, folder string) *program {
	info, ok := debug.ReadBuildInfo()
	if !ok || strings.HasSuffix(info.Path, ".test") || info.Main.Path != module {
		return nil
	}
	p := &program{path: info.Path, module: folder}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			p.tags = setting.Value
		}
	}
	return p
}

// build builds the program as it is in a checkout. The working tree's is built too,
// since the running one may be stale, or built with other flags than its base.
func (p *program) build(ctx context.Context, checkout runner.Checkout, output string) error {
	env := checkout.Env
	if env == nil {
		env = os.Environ()
	}
	err := process.Command{
		// Without its commit stamped into it, its run could not serve as a baseline.
		Words: []string{"go", "build", "-buildvcs=auto", "-tags=" + p.tags, "-o", output, p.path},
		Dir:   filepath.Join(checkout.Dir, p.module),
		// So that an interrupted build leaves its files where they are tidied.
		Env: append(slices.Clone(env), "GOTMPDIR="+filepath.Dir(output)),
	}.Run(ctx)
	if err != nil {
		return fmt.Errorf("%w: go build %s: %w", runner.ErrBuild, p.path, err)
	}
	return nil
}

// originOfProgram says whether the program, built in any checkout, follows from that checkout's commit.
func (g goSetup) originOfProgram() conditions.Origin {
	if g.outside != "" || g.program.tags != "" {
		return conditions.Outside
	}
	return conditions.Checkout
}

// buildsOwnWorker reports whether each checkout's passes are run by its own build of the running program.
func (t *tracker) buildsOwnWorker(cfg *config.Config) bool {
	isOwnWorker := func(c engine.Command) bool { return c.Own == conditions.OwnWorker }
	return t.golang.program != nil && slices.ContainsFunc(kinds.Commands(cfg), isOwnWorker)
}

// doubtOfGo names a folder whose contents may go into what a config builds or runs, and are not recorded.
func (t *tracker) doubtOfGo(cfg *config.Config) string {
	onlyOptbench := len(cfg.Build) == 0 && len(commandWords(cfg)) == 0 // which is digested
	if onlyOptbench || t.golang.outside == "" {
		return ""
	}
	return "Go takes a module from " + t.golang.outside
}

func (g goSetup) buildFolder(root string) string {
	if g.program == nil {
		return root
	}
	return filepath.Join(root, g.program.module)
}
