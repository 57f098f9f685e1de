package collect

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/optbench/optbench/internal/atomicfile"
	"github.com/optbench/optbench/internal/claim"
)

// replaceCorpus puts the units' files in place of those of an earlier collection.
// A file is ours only if a manifest lists it with the contents that it has now. No other is touched.
func (c *collector) replaceCorpus(units []*unit, skipped []skippedSource) error {
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	lock, err := claim.Take(filepath.Join(c.Dir, atomicfile.DraftPrefix+"collect"))
	if err != nil {
		return err
	}
	defer lock.Remove()
	old, err := readManifest(c.Dir)
	if err != nil {
		return err
	}
	next := manifest{As: c.As, Skipped: skipped}
	for _, u := range units {
		next.Files = append(next.Files, recordOf(u))
	}
	ours := c.intactFiles(slices.Concat(old.owned(), next.owned()))
	if err := c.checkFree(units, ours); err != nil {
		return err
	}

	old.Pending = append(old.Pending, next.owned()...)
	if err := old.write(c.Dir); err != nil {
		return err
	}
	// Stale files go first: where case is ignored, one may be a new file's namesake.
	if err := c.removeStale(units, ours); err != nil {
		return err
	}
	if err := c.writeFiles(units, ours); err != nil {
		return err
	}
	return next.write(c.Dir)
}

// intactFiles returns the digest of each of the files that has the contents given for it.
func (c *collector) intactFiles(files []ownedFile) map[string]string {
	intact := map[string]string{}
	for _, f := range files {
		path := filepath.Join(c.Dir, f.File)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(path); err == nil && digestOf(data) == f.SHA256 {
			intact[f.File] = f.SHA256
		}
	}
	return intact
}

func digestOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (c *collector) checkFree(units []*unit, ours map[string]string) error {
	var taken []string
	for _, u := range units {
		_, err := os.Lstat(filepath.Join(c.Dir, u.file))
		if ours[u.file] == "" && !errors.Is(err, fs.ErrNotExist) {
			taken = append(taken, u.file)
		}
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s was left as it is, since collecting would replace what no collection wrote, or what was changed since: %s", c.Dir, abridged(taken))
	}
	return nil
}

func (c *collector) removeStale(units []*unit, ours map[string]string) error {
	wanted := map[string]bool{}
	for _, u := range units {
		wanted[u.file] = true
	}
	var stale []string
	for file := range ours {
		if !wanted[file] {
			stale = append(stale, file)
		}
	}
	slices.Sort(stale)
	for _, file := range stale {
		if err := os.Remove(filepath.Join(c.Dir, file)); err != nil {
			return err
		}
		c.removeEmptyFolders(filepath.Dir(file))
	}
	if len(stale) > 0 {
		c.Log.Warnf("removed what only an earlier collection had: %s", abridged(stale))
	}
	return nil
}

// removeEmptyFolders goes from a folder of the corpus upwards. It leaves a link to a folder alone.
func (c *collector) removeEmptyFolders(folder string) {
	for ; folder != "."; folder = filepath.Dir(folder) {
		if syscall.Rmdir(filepath.Join(c.Dir, folder)) != nil {
			return
		}
	}
}

func (c *collector) writeFiles(units []*unit, ours map[string]string) error {
	for _, u := range units {
		if ours[u.file] == u.digest {
			continue
		}
		data, err := os.ReadFile(u.staged)
		if err != nil {
			return err
		}
		if err := atomicfile.Write(filepath.Join(c.Dir, u.file), data); err != nil {
			return err
		}
	}
	return nil
}
