// Package scratch runs other people's programs in a temporary folder: without a
// shell, under a timeout, and leaving no process or file behind.
//
// Each is started by a worker that does nothing else, and not by the runner. Linux counts
// the memory of a parent in the peak of its child, and such a worker has little.
// It also notices when the runner is killed, and takes the program with it.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/optbench/optbench/internal/claim"
)

// A Folder is a temporary folder for the files of a command, and its TMPDIR.
type Folder struct{ dir *claim.Claim }

// New makes a folder, which must be removed.
func New() (Folder, error) {
	dir, err := claim.TempDir()
	return Folder{dir}, err
}

// Path returns the path of a file in the folder.
func (s Folder) Path(name string) string { return filepath.Join(s.dir.Path(), name) }

// Hide takes the folder's name out of a message, so that equal failures read alike.
func (s Folder) Hide(message string) string {
	return strings.ReplaceAll(message, s.dir.Path()+string(filepath.Separator), "")
}

// Remove deletes the folder.
func (s Folder) Remove() { s.dir.Remove() }

// CheckRoom returns an error if a failure with that message may be the fault of
// a full disk, and so is no finding. The message counts too, because a program
// that fails often deletes what it had written.
func (s Folder) CheckRoom(message string) error {
	const probeBytes = 16 << 10
	err := os.WriteFile(s.Path(".optbench-probe"), make([]byte, probeBytes), 0o600)
	for _, full := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT} {
		if errors.Is(err, full) || strings.Contains(strings.ToLower(message), full.Error()) {
			return fmt.Errorf("a command failed for want of disk space; its files are in %s, or wherever TMPDIR says: %w", filepath.Dir(s.dir.Path()), full)
		}
	}
	return nil
}
