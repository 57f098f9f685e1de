package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// ErrHistory is the cause of an error when this clone lacks the history that is needed.
var ErrHistory = errors.New("the history is missing")

const deepen = "run `git fetch --unshallow`, or have CI clone in full (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)"

// Commit is like Resolve, with an error that says what to do.
func (r Repo) Commit(ctx context.Context, revision string) (string, error) {
	switch sha := r.Resolve(ctx, revision); {
	case sha != "":
		return sha, nil
	case r.Resolve(ctx, "origin/"+revision) != "":
		return "", fmt.Errorf("git knows no revision %q; did you mean %q?", revision, "origin/"+revision)
	case len(r.boundary(ctx)) > 0:
		return "", fmt.Errorf("%w: this shallow clone has no revision %q; fetch it, and %s", ErrHistory, revision, deepen)
	}
	return "", fmt.Errorf("%w: git knows no revision %q; check the name, or fetch it", ErrHistory, revision)
}

// gitPath returns where a file of the .git folder is.
func (r Repo) gitPath(ctx context.Context, name string) (string, error) {
	return r.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

// boundary returns the commits whose parents a shallow clone hides.
func (r Repo) boundary(ctx context.Context) []string {
	path, _ := r.gitPath(ctx, "shallow")
	list, _ := os.ReadFile(path) // a full clone has none
	return strings.Fields(string(list))
}

// MergeBase returns the latest commit that two others share.
func (r Repo) MergeBase(ctx context.Context, base, head string) (string, error) {
	shared, _ := r.run(ctx, "merge-base", base, head)
	boundary := r.boundary(ctx)
	switch {
	case shared == base || shared == head:
		return shared, nil
	case shared == "" && len(boundary) == 0:
		return "", fmt.Errorf("%w: %.7s and %.7s have no commit in common", ErrHistory, base, head)
	case shared != "":
		// Behind a cut between here and there, git may have missed a later one.
		between, err := r.run(ctx, "rev-list", base, head, "^"+shared, "--")
		if err != nil || !slices.ContainsFunc(boundary, func(sha string) bool { return strings.Contains(between, sha) }) {
			return shared, err
		}
	}
	return "", fmt.Errorf("%w: this clone is too shallow to find the merge base of %.7s and %.7s; %s", ErrHistory, base, head, deepen)
}

// A Commit is an entry of the history.
type Commit struct {
	SHA     string
	Parents []string
	Subject string
}

func (c Commit) String() string { return fmt.Sprintf("%.7s %s", c.SHA, c.Subject) }

// Log returns the commits of a range, each after its parents. The options are those of git rev-list.
func (r Repo) Log(ctx context.Context, span string, options ...string) ([]Commit, error) {
	out, err := r.run(ctx, slices.Concat(
		[]string{"rev-list", "--topo-order", "--reverse", "--no-commit-header", "--format=%H %P%x00%s"},
		options, []string{"--end-of-options", span, "--"})...)
	var commits []Commit
	for line := range strings.Lines(out) {
		hashes, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		if fields := strings.Fields(hashes); len(fields) > 0 {
			commits = append(commits, Commit{fields[0], fields[1:], subject})
		}
	}
	return commits, err
}

// File returns what a commit has at a path from the root, if anything.
func (r Repo) File(ctx context.Context, sha, path string) (data []byte, ok bool) {
	data, err := r.output(ctx, "cat-file", "blob", sha+":"+path)
	return data, err == nil
}

// Has reports whether a commit has a file or a folder at a path from the root.
func (r Repo) Has(ctx context.Context, sha, path string) bool {
	_, err := r.run(ctx, "rev-parse", "--quiet", "--verify", sha+":"+path)
	return err == nil
}

// Tracked returns the files of the index that a pathspec matches.
func (r Repo) Tracked(ctx context.Context, pathspec string) []string {
	out, _ := r.run(ctx, "ls-files", "-z", "--", pathspec)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// Clean reports whether every tracked file is as it was committed.
func (r Repo) Clean(ctx context.Context) bool {
	changes, err := r.run(ctx, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=untracked")
	return err == nil && changes == ""
}
