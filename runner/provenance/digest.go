package provenance

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/conditions"
)

// A stamp changes whenever its file does. A file that is absent has the zero stamp.
type stamp struct {
	contents contentStamp
	changed  int64 // which cannot be set back, and moves for a new mode or link too
}

type contentStamp struct {
	size, modified int64
	inode          uint64
}

func stampBy(stat func(string, *unix.Stat_t) error, path string) stamp {
	var s unix.Stat_t
	if stat(path, &s) != nil {
		return stamp{}
	}
	return stamp{contentStamp{s.Size, s.Mtim.Nano(), s.Ino}, s.Ctim.Nano()}
}

func stampOf(path string) stamp     { return stampBy(unix.Stat, path) }
func stampOfLink(path string) stamp { return stampBy(unix.Lstat, path) }

// fileClock returns the time that a file would be stamped with now, which lags behind the system's clock.
func fileClock() (int64, error) {
	dir, err := claim.TempDir()
	if err != nil {
		return 0, err
	}
	defer dir.Remove()
	return stampOf(dir.Path()).changed, nil
}

func format(sum uint64) conditions.Digest { return conditions.Digest(fmt.Sprintf("%016x", sum)) }

// digestPath returns the stamp and the digest of a file or a folder. What cannot be read has no digest.
func digestPath(path string) (stamp, conditions.Digest) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return stamp{}, ""
	case info.IsDir():
		return digestFolder(path)
	case !info.Mode().IsRegular():
		return stamp{}, ""
	}
	found := stampOf(path)
	file, err := os.Open(path)
	if err != nil {
		return found, ""
	}
	defer func() { _ = file.Close() }() // nothing was written
	digest := xxhash.New()
	if _, err := io.Copy(digest, file); err != nil {
		return found, ""
	}
	return found, format(digest.Sum64())
}

// Differ reports whether two paths are both files, and have other contents.
func Differ(a, b string) bool {
	if info, err := os.Stat(b); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, ofA := digestPath(a)
	_, ofB := digestPath(b)
	return ofA != ofB
}

const mostEntries = 20_000

// tooLarge is the digest of a folder with more than mostEntries.
const tooLarge conditions.Digest = "too large"

// digestFolder goes by the stamps of the files within, since they may be many gigabytes. Its own stamp is the latest.
func digestFolder(dir string) (latest stamp, _ conditions.Digest) {
	digest, entries := xxhash.New(), 0
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		found := stampOf(filepath.Join(dir, name))
		fmt.Fprintln(digest, name, found)
		latest.changed = max(latest.changed, found.changed)
		entries++
		if entries > mostEntries {
			return fs.SkipAll
		}
		return nil
	})
	if entries > mostEntries {
		return stamp{}, tooLarge
	}
	return latest, format(digest.Sum64())
}

// getenv is like [os.LookupEnv] in env, or in this process for nil.
func getenv(env []string, name string) (string, bool) {
	if env == nil {
		return os.LookupEnv(name)
	}
	for _, variable := range slices.Backward(env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value, true
		}
	}
	return "", false
}

// digestVariables uses a hash that cannot be reversed, since a value may be a secret.
func digestVariables(names, env []string) conditions.Digest {
	if len(names) == 0 {
		return ""
	}
	digest := sha256.New()
	for _, name := range names {
		value, isSet := getenv(env, name)
		fmt.Fprintf(digest, "%s %t %q\n", name, isSet, value)
	}
	return conditions.Digest(hex.EncodeToString(digest.Sum(nil)[:16]))
}
