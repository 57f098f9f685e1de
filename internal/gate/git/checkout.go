package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// A Checkout is a working tree of optbench's own, which moves from commit to commit.
type Checkout struct {
	Repo
	source Repo
	lock   *os.File // nil for one that is temporary
}

// marker is the file that says that optbench made a checkout, and so may overwrite it.
const marker = ".git/optbench-checkout"

// Temporary returns an empty checkout in a new folder dir, which is the caller's to remove.
func (r Repo) Temporary(dir string) *Checkout { return &Checkout{Repo: Repo{dir}, source: r} }

// Keep returns a checkout in dir that outlives the program, with whatever is
// built in it. The folder must be new, empty, or one that Keep made.
func (r Repo) Keep(dir string) (*Checkout, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, marker)
	entries, _ := os.ReadDir(dir)
	if _, err := os.Stat(path); err != nil && len(entries) > 0 {
		return nil, fmt.Errorf("%s holds files that optbench did not put there; name a new folder", dir)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("another optbench is using %s: %w", dir, err), lock.Close())
	}
	return &Checkout{Repo{dir}, r, lock}, nil
}

// Close lets others use a kept checkout.
func (c *Checkout) Close() error {
	if c.lock == nil {
		return nil
	}
	return c.lock.Close()
}

// Switch checks out a commit. Only a kept checkout keeps what was built before.
func (c *Checkout) Switch(ctx context.Context, sha string) error {
	type job struct {
		from, to Repo
		sha      string
	}
	for queue := []job{{c.source, c.Repo, sha}}; len(queue) > 0; queue = queue[1:] {
		j := queue[0]
		if err := j.to.borrow(ctx, j.from); err != nil {
			return err
		}
		if err := j.to.checkOut(ctx, j.from, j.sha, c.lock == nil); err != nil {
			return err
		}
		links, err := j.to.submodules(ctx)
		if err != nil {
			return err
		}
		for path, sha := range links {
			// One that the user has not checked out is not needed for their build either.
			if _, err := os.Stat(filepath.Join(j.from.Root, path, ".git")); err == nil {
				queue = append(queue, job{Repo{filepath.Join(j.from.Root, path)}, Repo{filepath.Join(j.to.Root, path)}, sha})
			}
		}
	}
	return nil
}

// borrow makes r a repository that sees the objects and tags of another.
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
	shallow := filepath.Join(r.Root, ".git/shallow")
	if err := os.Remove(shallow); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if boundary := from.boundary(ctx); len(boundary) > 0 {
		if err := os.WriteFile(shallow, []byte(strings.Join(boundary, "\n")+"\n"), 0o666); err != nil {
			return err
		}
	}
	// Only for builds that call `git describe`, which will say so if it failed.
	_, _ = r.run(ctx, "-c", noHooks, "fetch", "--quiet", "--no-auto-gc", "--no-recurse-submodules", from.Root, "+refs/tags/*:refs/tags/*")
	return nil
}

const noHooks = "core.hooksPath=" + os.DevNull

func (r Repo) checkOut(ctx context.Context, from Repo, sha string, tidy bool) error {
	if partial, _ := from.run(ctx, "config", "--get-regexp", `^remote\..*\.promisor$`); partial != "" {
		// A partial clone fetches files only when it is asked for them itself.
		if _, err := from.run(ctx, "archive", "--output="+os.DevNull, sha); err != nil {
			return err
		}
	}
	// Not `checkout`, which fails if the commit that a kept checkout was at has been pruned.
	for _, command := range [][]string{{"update-ref", "--no-deref", "HEAD", sha}, {"read-tree", "--reset", "-u", "--no-recurse-submodules", sha}} {
		if _, err := r.run(ctx, append([]string{"-c", noHooks}, command...)...); err != nil {
			return err
		}
	}
	if !tidy {
		return nil
	}
	_, err := r.run(ctx, "clean", "-ffdxq")
	return err
}

// submodules returns the commit of each, by its path.
func (r Repo) submodules(ctx context.Context) (map[string]string, error) {
	index, err := r.run(ctx, "ls-files", "--stage", "-z")
	links := map[string]string{}
	for entry := range strings.SplitSeq(index, "\x00") {
		if rest, ok := strings.CutPrefix(entry, "160000 "); ok {
			sha, _, _ := strings.Cut(rest, " ")
			_, path, _ := strings.Cut(rest, "\t")
			links[path] = sha
		}
	}
	return links, err
}
