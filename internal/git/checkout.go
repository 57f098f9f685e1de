package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
func (r Repo) Temporary(dir string) *Checkout { return &Checkout{Repo: Repo{Root: dir}, source: r} }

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
	return &Checkout{Repo{Root: dir}, r, lock}, nil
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
	return c.checkOut(ctx, c.source, sha, c.lock == nil)
}

var noHooks = setting{"core.hooksPath", os.DevNull}

// checkOut gives r the files of a commit of another repository, and of its submodules.
func (r Repo) checkOut(ctx context.Context, from Repo, sha string, tidy bool) error {
	if err := r.borrow(ctx, from); err != nil {
		return err
	}
	// Not `checkout`, which fails if the commit that a kept checkout was at has been pruned.
	commands := [][]string{{"update-ref", "--no-deref", "HEAD", sha}, {"read-tree", "--reset", "-u", "--no-recurse-submodules", sha}}
	if tidy {
		commands = append(commands, []string{"clean", "-ffdxq"})
	}
	writer := r.withSettings(slices.Concat(from.fetchSettings(ctx), r.withoutFilters(ctx), []setting{noHooks})...)
	for _, command := range commands {
		if _, err := writer.run(ctx, command...); err != nil {
			return err
		}
	}
	if err := r.applyFilters(ctx, from, sha); err != nil {
		return err
	}
	return r.checkOutSubmodules(ctx, from, tidy)
}

func (r Repo) checkOutSubmodules(ctx context.Context, from Repo, tidy bool) error {
	entries, err := r.index(ctx)
	if err != nil {
		return err
	}
	for _, e := range entries {
		source, ok := from.submodule(e)
		if !ok {
			continue // one that the user has not checked out is not needed for their build either
		}
		if source.Resolve(ctx, e.object) == "" {
			return fmt.Errorf("%w: the submodule %s lacks its commit %.7s; fetch it, with `git -C %[2]s fetch --unshallow` if the submodule is shallow",
				ErrHistory, source.Root, e.object)
		}
		target := Repo{Root: filepath.Join(r.Root, e.path)}
		if err := target.checkOut(ctx, source, e.object, tidy); err != nil {
			return err
		}
	}
	return nil
}
