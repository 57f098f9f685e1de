// Package git asks questions of the tracked repository, and checks its commits out elsewhere.
//
// Nothing here writes to the user's tree, index, refs or list of worktrees.
// Another commit is checked out in a repository of its own, which borrows the
// user's objects.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/process"
)

// A Repo is a working tree. The zero Repo is the one around the current folder.
type Repo struct {
	Root string
	env  []string // added to [Environ]
}

// ErrNoRepository is the cause of an error for a folder outside git, or for having no git.
var ErrNoRepository = errors.New("there is no git repository here")

// redirections are what git sets for a hook. Each would lead any other
// folder's git, or one that is run in a subfolder, to the wrong place.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_SHALLOW_FILE",
}

// Environ returns the environment of this process, fit for use in another checkout.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirections, name)
	})
}

// Open returns the working tree that holds a folder.
func Open(ctx context.Context, dir string) (Repo, error) {
	r := Repo{Root: dir}
	root, err := r.run(ctx, "rev-parse", "--show-toplevel")
	if isOutsideGit(err) && os.Getenv("GIT_DIR") != "" {
		// The tree has no .git of its own, so the variables are meant.
		gitDir, _ := filepath.Abs(os.Getenv("GIT_DIR"))
		workTree, _ := filepath.Abs(os.Getenv("GIT_WORK_TREE"))
		r.env = []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + workTree}
		root, err = r.run(ctx, "rev-parse", "--show-toplevel")
	}
	if isOutsideGit(err) {
		return Repo{}, fmt.Errorf("%w: %w", ErrNoRepository, err)
	}
	r.Root = root
	return r, err
}

func isOutsideGit(err error) bool {
	return err != nil && (errors.Is(err, process.ErrNotFound) || strings.Contains(err.Error(), "not a git repository"))
}

// Relative returns an absolute path as one from the root, if it lies in the tree.
// Links to folders are followed, as git does for the root, but a link to a file is not.
func (r Repo) Relative(path string) (string, bool) {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	inside, err := filepath.Rel(r.Root, path)
	if err != nil || !filepath.IsLocal(inside) {
		return "", false
	}
	return filepath.ToSlash(inside), true
}

// Resolve returns the commit that a revision names, or "" if it names none.
func (r Repo) Resolve(ctx context.Context, revision string) string {
	// In two steps, since a suffix would become part of a search such as :/text.
	object, _ := r.run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	if object == "" || strings.HasPrefix(object, "^") {
		return ""
	}
	sha, _ := r.run(ctx, "rev-parse", "--quiet", "--verify", object+"^{commit}")
	return sha
}

// with returns the same tree, with more variables.
func (r Repo) with(variables ...string) Repo {
	r.env = slices.Concat(r.env, variables)
	return r
}

// A setting is a key of git's configuration, and its value.
type setting struct{ key, value string }

// withSettings passes settings in variables, which unlike arguments are hidden from other users.
func (r Repo) withSettings(settings ...setting) Repo {
	first := 0
	for _, variable := range slices.Concat(os.Environ(), r.env) {
		if count, ok := strings.CutPrefix(variable, "GIT_CONFIG_COUNT="); ok {
			first, _ = strconv.Atoi(count) // git refuses one that is no number
		}
	}
	for i, s := range settings {
		r = r.with(fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", first+i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", first+i, s.value))
	}
	return r.with(fmt.Sprint("GIT_CONFIG_COUNT=", first+len(settings)))
}

// settings returns those in force whose keys match a regular expression.
func (r Repo) settings(ctx context.Context, pattern string) (all []setting) {
	entries, _ := r.list(ctx, "config", "-z", "--get-regexp", pattern) // it fails if there is none
	for _, entry := range entries {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		all = append(all, setting{key, value})
	}
	return all
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.feed(ctx, "", args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// list runs a command whose entries each end in a NUL.
func (r Repo) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.feed(ctx, "", args...)
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}

func (r Repo) feed(ctx context.Context, input string, args ...string) ([]byte, error) {
	command := process.Command{
		Words: append([]string{"git"}, args...), Dir: r.Root,
		// Messages are matched in English, and looking must not write to the index.
		Env: slices.Concat(Environ(), []string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0"}, r.env),
	}
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	out, err := command.Output(ctx)
	if err != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}

// StampedByGo reports whether the commit that Go stamps into a program built here is this tree's.
// Go takes only a folder named .git for a repository, so in a linked worktree it asks the one around it.
func (r Repo) StampedByGo() bool {
	info, err := os.Stat(filepath.Join(r.Root, ".git"))
	return err == nil && info.IsDir()
}
