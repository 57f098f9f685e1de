package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/atomicfile"
)

// borrow makes r a repository that sees the objects and tags of another, and writes files as that does.
func (r Repo) borrow(ctx context.Context, from Repo) error {
	objects, objectsErr := from.gitPath(ctx, "objects")
	format, formatErr := from.run(ctx, "rev-parse", "--show-object-format")
	if err := errors.Join(objectsErr, formatErr, os.MkdirAll(r.Root, 0o777)); err != nil {
		return err
	}
	if _, err := r.run(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(r.Root, ".git/objects/info/alternates"), []byte(objects+"\n"), 0o666); err != nil {
		return err
	}
	for _, name := range []string{"shallow", "info/attributes"} {
		if err := r.copyGitFile(ctx, from, name); err != nil {
			return err
		}
	}
	for _, s := range from.settings(ctx, `^core\.(autocrlf|eol|symlinks|attributesfile)$`) {
		if _, err := r.run(ctx, "config", "--", s.key, s.value); err != nil {
			return err
		}
	}
	r.copyTags(ctx, from)
	return nil
}

// copyGitFile makes a file of the .git folder the same as another repository's, even in being absent.
func (r Repo) copyGitFile(ctx context.Context, from Repo, name string) error {
	source, err := from.gitPath(ctx, name)
	if err != nil {
		return err
	}
	target := filepath.Join(r.Root, ".git", name)
	data, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(target)
	} else if err != nil {
		return err
	}
	return atomicfile.Write(target, data)
}

// copyTags serves builds that call `git describe`, which will say so if this failed.
// Fetching them would not do: git refuses to fetch from a folder of another owner.
func (r Repo) copyTags(ctx context.Context, from Repo) {
	updates, _ := from.feed(ctx, "", "for-each-ref", "--format=update %(refname) %(objectname)", "refs/tags")
	if len(updates) > 0 {
		_, _ = r.withSettings(noHooks).feed(ctx, string(updates), "update-ref", "--stdin")
	}
}

// fetchSettings lets a checkout of a partial clone fetch the files that the clone
// lacks, into its own store. They may hold credentials, so they are not written down.
func (r Repo) fetchSettings(ctx context.Context) []setting {
	promisors := r.settings(ctx, `^remote\..*\.promisor$`)
	for _, s := range r.settings(ctx, `^extensions\.partialclone$`) {
		promisors = append(promisors, setting{"remote." + s.value + ".promisor", "true"})
	}
	if len(promisors) == 0 {
		return nil
	}
	return append(promisors, r.settings(ctx, `^(remote|url|http|credential|protocol)\.|^core\.(sshcommand|askpass)$`)...)
}

// withoutFilters turns off the filters that the user has for all repositories. See [Repo.applyFilters].
func (r Repo) withoutFilters(ctx context.Context) []setting {
	filters := r.settings(ctx, `^filter\..*\.(clean|smudge|process|required)$`)
	for i := range filters {
		filters[i].value = ""
	}
	return filters
}

// applyFilters has the user's repository make the contents of the files that have
// a filter, such as that of Git LFS, since only it has their objects, keys and remotes.
func (r Repo) applyFilters(ctx context.Context, from Repo, sha string) error {
	if len(from.settings(ctx, `^filter\..*\.(smudge|process)$`)) == 0 {
		return nil
	}
	filtered, err := r.list(ctx, "ls-files", "-z", "--", ".", ":(exclude,attr:!filter)", ":(exclude,attr:-filter)")
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range filtered {
		group.Go(func() error { return r.applyFilter(ctx, from, sha, path) })
	}
	return group.Wait()
}

func (r Repo) applyFilter(ctx context.Context, from Repo, sha, path string) error {
	target, users := filepath.Join(r.Root, path), filepath.Join(from.Root, path)
	if info, err := os.Lstat(target); err != nil || !info.Mode().IsRegular() {
		return err
	}
	if isLFSPointer(users) {
		return nil // the user's own build does without its contents
	}
	data, err := from.feed(ctx, "", "cat-file", "--filters", sha+":"+path)
	switch {
	case err == nil:
		return os.WriteFile(target, data, 0o666)
	case !exists(users) && isLFSPointer(target):
		return nil // nothing says that the build reads it
	}
	return fmt.Errorf("the contents of %s: %w", path, err)
}

func isLFSPointer(path string) bool {
	const longest = 1024 // by the specification of Git LFS
	if info, err := os.Stat(path); err != nil || info.Size() >= longest {
		return false
	}
	data, _ := os.ReadFile(path)
	return bytes.HasPrefix(data, []byte("version https://git-lfs"))
}
