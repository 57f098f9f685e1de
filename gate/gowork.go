package gate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/optbench/optbench/internal/atomicfile"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/internal/process"
)

func readGoMod(path string) (*modfile.File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(path, data, nil)
	if err == nil && mod.Module == nil {
		err = errors.New("it names no module")
	}
	return mod, err
}

func readGoWork(path string) (*modfile.WorkFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return modfile.ParseWork(path, data, nil)
}

// workspaceAt returns the go.work that Go would use in a folder.
func workspaceAt(ctx context.Context, dir string) string {
	// The installed Go answers alike, so none is fetched. With no Go, there is no workspace.
	env := append(os.Environ(), "GOTOOLCHAIN=local")
	answer, _ := process.Command{Words: []string{"go", "env", "GOWORK"}, Dir: dir, Env: env}.Output(ctx)
	return strings.TrimSuffix(string(answer), "\n")
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func replacementFolders(replacements []*modfile.Replace, dir string) (folders []string) {
	for _, r := range replacements {
		if r.New.Version == "" {
			folders = append(folders, within(dir, r.New.Path))
		}
	}
	return folders
}

// counterpart returns the folder that the checkout at root uses where the user's tree uses another.
func (g goSetup) counterpart(folder, root string) string {
	if name, inside := g.repo.Relative(filepath.Join(folder, "go.mod")); inside {
		return filepath.Join(root, filepath.Dir(name))
	}
	return folder
}

// redirectReplacements rewrites each `replace` of a checkout that would lead elsewhere than it
// does from the user's tree: a relative one that leaves the tree, or an absolute one into it.
func (g goSetup) redirectReplacements(ctx context.Context, checkout git.Repo) error {
	for _, name := range checkout.Tracked(ctx, goMods) {
		path := filepath.Join(checkout.Root, name)
		mod, err := readGoMod(path)
		if err != nil {
			continue // Go says what is wrong with it, if it is used
		}
		redirected := false
		for _, r := range slices.Clone(mod.Replace) {
			wanted := g.counterpart(within(filepath.Join(g.repo.Root, filepath.Dir(name)), r.New.Path), checkout.Root)
			if r.New.Version != "" || wanted == within(filepath.Dir(path), r.New.Path) {
				continue
			}
			if err := mod.AddReplace(r.Old.Path, r.Old.Version, wanted, ""); err != nil {
				return err
			}
			redirected = true
		}
		// A vendored build reads no replacement, and insists that they are as recorded.
		if redirected && !exists(filepath.Join(filepath.Dir(path), "vendor", "modules.txt")) {
			if err := atomicfile.Write(path, modfile.Format(mod.Syntax)); err != nil {
				return err
			}
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// workspaceFor returns the GOWORK of the checkout at root, or "" if Go finds the right one
// by itself. Left alone, Go may find the user's, and so build that checkout from the user's
// source. If a file has to be written, it is at spare.
func (g goSetup) workspaceFor(ctx context.Context, root, spare string) (string, error) {
	if !g.isGo || g.workspace == "off" {
		return "", nil
	}
	if g.workspace == "" {
		found := workspaceAt(ctx, g.buildFolder(root))
		if _, own := (git.Repo{Root: root}).Relative(found); found == "" || own {
			return "", nil
		}
		return "off", nil
	}
	source := g.workspace
	if name, inside := g.repo.Relative(source); inside && exists(filepath.Join(root, name)) {
		source = filepath.Join(root, name)
	}
	work, err := readGoWork(source)
	if err != nil {
		return "", err
	}
	if moved, err := g.redirectWorkspace(work, filepath.Dir(source), root); err != nil || !moved {
		return source, err
	}
	sums, _ := os.ReadFile(source + ".sum") // it need not have any
	return spare, errors.Join(os.WriteFile(spare, modfile.Format(work.Syntax), 0o666), os.WriteFile(spare+".sum", sums, 0o666))
}

// redirectWorkspace makes each folder of a file in dir the absolute one for the
// checkout at root. It reports whether any is now another folder than before.
func (g goSetup) redirectWorkspace(work *modfile.WorkFile, dir, root string) (moved bool, err error) {
	redirect := func(folder string) string {
		wanted := g.counterpart(within(filepath.Dir(g.workspace), folder), root)
		moved = moved || wanted != within(dir, folder)
		return wanted
	}
	var uses []*modfile.Use
	for _, use := range work.Use {
		// A module may be newer than the checkout.
		if folder := redirect(use.Path); exists(filepath.Join(folder, "go.mod")) {
			uses = append(uses, &modfile.Use{Path: folder})
		}
	}
	work.SetUse(uses)
	for _, r := range slices.Clone(work.Replace) {
		if r.New.Version == "" {
			err = errors.Join(err, work.AddReplace(r.Old.Path, r.Old.Version, redirect(r.New.Path), ""))
		}
	}
	work.Cleanup()
	return moved, err
}
