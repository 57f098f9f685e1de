// Package host describes where a run happens: the checkout, the machine and the binary.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/optbench/optbench/store"
)

// A Checkout is a working tree. Outside git, it is just a folder.
type Checkout struct {
	Root   string
	Commit store.Commit // zero if there is none
	Dirty  bool         // a tracked file differs from the commit
}

// FindCheckout describes the working tree that holds the absolute folder dir.
// Having no git, no repository or no commit is no error. If git fails in another
// way, the checkout is still fit for use, and has no commit.
func FindCheckout(ctx context.Context, dir string) (Checkout, error) {
	root, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		if errors.Is(err, exec.ErrNotFound) || strings.Contains(err.Error(), "not a git repository") {
			err = nil
		}
		return Checkout{Root: dir}, err
	}
	sha, err := git(ctx, root, "rev-parse", "--quiet", "--verify", "HEAD")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return Checkout{Root: root}, nil
	}
	commit, commitErr := readCommit(ctx, root, sha)
	changes, statusErr := git(ctx, root, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=untracked")
	if err := errors.Join(err, commitErr, statusErr); err != nil {
		return Checkout{Root: root}, err
	}
	return Checkout{root, commit, changes != ""}, nil
}

// readCommit reads the object itself, since `git log` hides the parents that a shallow clone lacks.
func readCommit(ctx context.Context, root, sha string) (store.Commit, error) {
	object, err := git(ctx, root, "cat-file", "commit", sha)
	header, message, _ := strings.Cut(object, "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n\n")
	commit := store.Commit{SHA: sha, Subject: strings.ToValidUTF8(strings.Join(strings.Fields(subject), " "), "\uFFFD")}
	for line := range strings.Lines(header) {
		words := strings.Fields(line)
		switch {
		case strings.HasPrefix(line, "parent ") && len(words) == 2:
			commit.Parents = append(commit.Parents, words[1])
		case strings.HasPrefix(line, "committer ") && len(words) > 2:
			if seconds, err := strconv.ParseInt(words[len(words)-2], 10, 64); err == nil {
				commit.Time = time.Unix(seconds, 0)
			}
		}
	}
	return commit, err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	// Messages are matched in English, and looking must not write to the index.
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Edited returns the tracked files that differ from the commit, by their paths from root.
func Edited(ctx context.Context, root string) ([]string, error) {
	list, err := git(ctx, root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=untracked")
	var names []string
	for entry := range strings.SplitSeq(list, "\x00") {
		if status := len("XY "); len(entry) > status {
			names = append(names, entry[status:])
		}
	}
	return names, err
}

// Tracked reports whether git tracks the file of that name in dir.
func Tracked(ctx context.Context, dir, name string) bool {
	listed, err := git(ctx, dir, "--literal-pathspecs", "ls-files", "--", name)
	return err == nil && listed != ""
}
