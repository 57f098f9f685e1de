package git

import (
	"bytes"
	"context"
	"strings"
)

// File returns what a commit has at a path from the root, if anything. Links within the commit are followed.
func (r Repo) File(ctx context.Context, sha, path string) (data []byte, ok bool) {
	if path == "" || strings.Contains(path, "\n") {
		return nil, false
	}
	reply, err := r.feed(ctx, sha+":"+path+"\n", "cat-file", "--batch=%(objecttype)", "--follow-symlinks")
	data, ok = bytes.CutPrefix(reply, []byte("blob\n"))
	if err != nil || !ok {
		return nil, false
	}
	return bytes.TrimSuffix(data, []byte("\n")), true
}

// Files returns the paths of all that a commit has.
func (r Repo) Files(ctx context.Context, sha string) ([]string, error) {
	return r.list(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", sha)
}

// ChangedSince returns the files of a commit that the working tree has with other contents.
func (r Repo) ChangedSince(ctx context.Context, sha string) ([]string, error) {
	// Not `git diff`, which refreshes the index.
	committed, err := r.list(ctx, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=M", sha, "HEAD", "--")
	if err != nil {
		return nil, err
	}
	status, err := r.Status(ctx)
	return append(committed, status.Edited...), err
}

// Tracked returns the files of the index that a pathspec matches.
func (r Repo) Tracked(ctx context.Context, pathspec string) []string {
	paths, _ := r.list(ctx, "ls-files", "-z", "--", pathspec)
	return paths
}
