package scaffold

import (
	"errors"
	"fmt"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// findAbove returns the nearest folder from dir upwards, within the checkout, that has a file. Both are from the project's folder.
func (p *project) findAbove(dir, name string) (string, bool) {
	for ; !filepath.IsAbs(p.fromRoot(dir)); dir = path.Join(dir, "..") {
		if p.has(path.Join(dir, name)) {
			return dir, true
		}
		if p.path(dir) == p.root {
			break
		}
	}
	return "", false
}

func (p *project) isOptbench(dir string) bool {
	return modfile.ModulePath([]byte(p.read(filepath.Join(dir, "go.mod")))) == modulePath
}

// isInCopyOfOptbench reports whether a file is of a copy of optbench that lies below the folder.
func (p *project) isInCopyOfOptbench(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if p.isOptbench(dir) {
			return true
		}
	}
	return false
}

// requireOptbench lets a program's module import optbench from a checkout, unless it has optbench from somewhere.
// The checkout's own requirements and sums are copied, so that Go has nothing to look up.
func (p *project) requireOptbench(d *draft, program string) error {
	dir, found := p.findAbove(program, "go.mod")
	if !found {
		dir = "."
	}
	modName := path.Join(dir, "go.mod")
	mod, err := modfile.Parse(filepath.Join(p.Dir, modName), []byte(p.read(modName)), nil)
	if err != nil {
		return err
	}
	const absentInCI = "CI will not have the optbench that go.mod points to. Commit a copy with `go mod vendor`, or point it to a submodule."
	for _, r := range mod.Replace {
		if r.Old.Path == modulePath && r.New.Version == "" && filepath.IsAbs(p.fromRoot(resolve(dir, r.New.Path))) && !p.has(path.Join(dir, "vendor")) {
			d.ciNote = absentInCI
		}
	}
	_, inWorkspace := p.findAbove(program, "go.work")
	if p.isOptbench(dir) || inWorkspace || required(mod, modulePath) != "" {
		if p.Checkout != "" {
			return errors.New("--checkout has no use, since go.mod or go.work says where optbench is")
		}
		return nil
	}
	checkout, err := p.findCheckout()
	if err != nil {
		return err
	}
	replacement := checkout
	if filepath.IsAbs(p.fromRoot(checkout)) {
		d.ciNote = absentInCI
	} else if replacement, err = filepath.Rel(p.path(dir), checkout); err != nil {
		return err
	} else if !modfile.IsDirectoryPath(replacement) {
		replacement = "./" + replacement
	}
	modEdit, modErr := p.addition(modName, func(string) (string, error) {
		return addRequirements(mod, filepath.Base(p.path(dir)), checkout, replacement)
	})
	sumEdit, sumErr := p.addition(path.Join(dir, "go.sum"), func(old string) (string, error) { return addSums(old, checkout) })
	d.edits = append(d.edits, modEdit, sumEdit)
	return errors.Join(modErr, sumErr)
}

func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

// findCheckout returns the source of optbench: that of --checkout, or else that from which this program was built.
func (p *project) findCheckout() (string, error) {
	if p.Checkout != "" {
		dir, err := filepath.Abs(p.Checkout)
		if err != nil || !p.isOptbench(dir) {
			return "", fmt.Errorf("--checkout: %s has no go.mod of %s", p.Checkout, modulePath)
		}
		return filepath.EvalSymlinks(dir)
	}
	_, thisFile, _, _ := runtime.Caller(0)
	if dir := filepath.Join(thisFile, "../../../.."); filepath.IsAbs(dir) && p.isOptbench(dir) {
		return dir, nil
	}
	return "", errors.New("a pass in Go is built with optbench's source: clone that, and name the folder with --checkout")
}

// required returns the version of a module that a go.mod asks for, or "".
func required(mod *modfile.File, path string) string {
	for _, r := range mod.Require {
		if r.Mod.Path == path {
			return r.Mod.Version
		}
	}
	return ""
}

// addRequirements does to a go.mod, which may be empty, what `go get` would for a module that was published.
func addRequirements(mod *modfile.File, name, checkout, replacement string) (string, error) {
	text, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	if err != nil {
		return "", err
	}
	ours, err := modfile.Parse(filepath.Join(checkout, "go.mod"), text, nil)
	if err != nil {
		return "", err
	}
	var errs []error
	if mod.Module == nil {
		// With no prefix, a name such as sort would clash with Go's library.
		if name = "local/" + name; module.CheckImportPath(name) != nil {
			name = "local/passes"
		}
		errs = append(errs, mod.AddModuleStmt(name))
	}
	if ours.Go != nil && (mod.Go == nil || version.Compare("go"+mod.Go.Version, "go"+ours.Go.Version) < 0) {
		errs = append(errs, mod.AddGoStmt(ours.Go.Version))
	}
	mod.AddNewRequire(modulePath, "v0.0.0", false)
	for _, r := range ours.Require {
		if had := required(mod, r.Mod.Path); had == "" {
			mod.AddNewRequire(r.Mod.Path, r.Mod.Version, true)
		} else if semver.Compare(had, r.Mod.Version) < 0 {
			errs = append(errs, mod.AddRequire(r.Mod.Path, r.Mod.Version))
		}
	}
	if !slices.ContainsFunc(mod.Replace, func(r *modfile.Replace) bool { return r.Old.Path == modulePath }) {
		errs = append(errs, mod.AddReplace(modulePath, "", replacement, ""))
	}
	return string(modfile.Format(mod.Syntax)), errors.Join(errs...)
}

func addSums(old, checkout string) (string, error) {
	ours, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	var missing []string
	for line := range strings.Lines(string(ours)) {
		if line = strings.TrimSpace(line); !strings.Contains(old, line) {
			missing = append(missing, line)
		}
	}
	return appendLines(old, missing), err
}
