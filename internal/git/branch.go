package git

import (
	"cmp"
	"context"
	"strings"
)

// MainBranch returns the branch that changes are most likely for: origin's default,
// or else main or master, or else the current one, which need have no commit yet.
func (r Repo) MainBranch(ctx context.Context) string {
	if ref, err := r.run(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(ref, "refs/remotes/origin/")
	}
	for _, name := range []string{"main", "master"} {
		if r.Resolve(ctx, "refs/heads/"+name) != "" {
			return name
		}
	}
	ref, _ := r.run(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails if HEAD is detached
	return cmp.Or(strings.TrimPrefix(ref, "refs/heads/"), "main")
}
