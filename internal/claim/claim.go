// Package claim tells what a living process is using from what a dead one left behind.
//
// A process that is killed cannot tidy up, but the kernel drops its locks. So
// whatever must not outlive its owner is locked for as long as it is in use, and
// any later process may remove what it can lock. Unlike a process id, a lock is
// never reused, and means the same in every container.
package claim

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// ErrHeld says that the path is claimed already, by this process or another.
var ErrHeld = errors.New("in use by another process")

// A Claim is a locked file or folder.
type Claim struct{ file *os.File }

// Take claims a file, which it creates if need be. It does not wait.
func Take(path string) (*Claim, error) { return claimFile(path, syscall.LOCK_EX) }

// Share is like [Take], but any number may share a file at once. Such a claim ends with [Claim.Leave].
func Share(path string) (*Claim, error) { return claimFile(path, syscall.LOCK_SH) }

func claimFile(path string, how int) (*Claim, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666) // NFS locks only what is open for writing
		if errors.Is(err, fs.ErrPermission) {
			if theirs, readErr := os.Open(path); readErr == nil {
				file, err = theirs, nil
			}
		}
		if err != nil {
			return nil, err
		}
		if c, err := lock(file, how); !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
	}
}

// lock takes over the file. It fails with [fs.ErrNotExist] if the last owner removed it meanwhile.
func lock(file *os.File, how int) (*Claim, error) {
	err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB)
	locked, _ := file.Stat()
	named, _ := os.Stat(file.Name())
	switch {
	case errors.Is(err, syscall.EWOULDBLOCK):
		err = ErrHeld
	case err != nil:
	case !os.SameFile(locked, named):
		err = fs.ErrNotExist
	default:
		return &Claim{file}, nil
	}
	return nil, errors.Join(&fs.PathError{Op: "lock", Path: file.Name(), Err: err}, file.Close())
}

// Held reports whether a path is claimed. It creates nothing.
func Held(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = file.Close() }() // nothing was written
	return syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

// Path returns what is claimed.
func (c *Claim) Path() string { return c.file.Name() }

// Remove deletes the file or folder, and ends the claim.
func (c *Claim) Remove() {
	removeAll(c.Path())
	_ = c.file.Close() // nothing was written
}

// Leave ends a shared claim. The last to leave removes the file.
func (c *Claim) Leave() {
	_ = c.file.Close() // nothing was written
	if last, err := Take(c.Path()); err == nil {
		last.Remove()
	}
}
