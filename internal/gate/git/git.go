// Package git asks questions of the tracked repository, and checks its commits out elsewhere.
//
// Nothing here writes to the user's repository: not its tree, its index, its
// refs or its list of worktrees. Another commit is checked out in a repository
// of its own, which borrows the user's objects.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A Repo is a working tree.
type Repo struct{ Root string }

// Open returns the working tree that holds a folder. It also unsets the
// variables that would send git, or a build, back there from another checkout.
func Open(ctx context.Context, dir string) (Repo, error) {
	root, err := Repo{dir}.run(ctx, "rev-parse", "--show-toplevel")
	for _, name := range redirections {
		err = errors.Join(err, os.Unsetenv(name))
	}
	return Repo{root}, err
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

// redirections are what git sets for a hook.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_SHALLOW_FILE",
}

func (r Repo) run(ctx context.Context, args ...string) (string, error) {
	out, err := r.output(ctx, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

func (r Repo) output(ctx context.Context, args ...string) ([]byte, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = r.Root, &stderr, append(os.Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	out, err := cmd.Output()
	if err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String())))
	}
	return out, nil
}
