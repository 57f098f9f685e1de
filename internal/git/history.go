package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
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
	Time    time.Time // the committer's date; [Repo.Log] leaves it out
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
			commits = append(commits, Commit{SHA: fields[0], Parents: fields[1:], Subject: subject})
		}
	}
	return commits, err
}

// ReadCommit reads the object itself, since `git log` hides the parents that a shallow clone lacks.
func (r Repo) ReadCommit(ctx context.Context, sha string) (Commit, error) {
	object, err := r.run(ctx, "cat-file", "commit", sha)
	header, message, _ := strings.Cut(object, "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n\n")
	subject = strings.Join(strings.Fields(subject), " ")
	commit := Commit{SHA: sha, Subject: strings.ToValidUTF8(subject, "\uFFFD")}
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
