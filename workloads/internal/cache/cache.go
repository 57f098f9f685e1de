// Package cache keeps built modules on disk, for several processes at once.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/optbench/optbench/internal/atomicfile"
)

const (
	manifestName = "manifest.json"
	keyBytes     = 16

	// An entry that has not been used for this long goes when another is built.
	maxIdle = 30 * 24 * time.Hour

	// No write takes this long, so an older draft is one whose writer was killed.
	maxDraftAge = time.Hour
)

// An Entry is the folder of one workload: a file for each module, and a
// manifest, written last, that vouches for them. It needs no lock. Equal keys
// mean equal modules, so processes that race write the same files.
type Entry struct {
	dir string

	mu    sync.Mutex
	items []item
}

type item struct {
	Name string `json:"name"`
	Sum  uint64 `json:"sum"` // of the file
}

// A manifest repeats its items as a sum, so that damage to it shows too.
type manifest struct {
	Items []item `json:"modules"`
	Sum   uint64 `json:"sum"`
}

func sumOf(items []item) uint64 { return xxhash.Sum64String(fmt.Sprint(items)) }

// Open returns the entry whose key is the hash of what describe writes.
// An empty root is optbench in the user's cache folder.
func Open(root string, describe func(io.Writer) error) (*Entry, error) {
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("there is no folder to cache workloads in: %w", err)
		}
		root = filepath.Join(user, "optbench")
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	key := sha256.New()
	if err := describe(key); err != nil {
		return nil, err
	}
	return &Entry{dir: filepath.Join(root, "workloads", hex.EncodeToString(key.Sum(nil)[:keyBytes]))}, nil
}

// Path returns the file of a module.
func (e *Entry) Path(name string) string {
	hash := sha256.Sum256([]byte(name))
	return filepath.Join(e.dir, hex.EncodeToString(hash[:keyBytes])+".ll.zst")
}

// Modules returns the sorted names in the entry, or nil if it is missing,
// unfinished or damaged. It counts as a use.
func (e *Entry) Modules() []string {
	// First, so that no other process takes it for idle meanwhile. A cache that is read-only still serves.
	_ = os.Chtimes(e.dir, time.Time{}, time.Now())
	var m manifest
	data, err := os.ReadFile(filepath.Join(e.dir, manifestName))
	if err != nil || json.Unmarshal(data, &m) != nil || m.Sum != sumOf(m.Items) {
		return nil
	}
	var names []string
	for _, it := range m.Items {
		if data, err := os.ReadFile(e.Path(it.Name)); err != nil || xxhash.Sum64(data) != it.Sum {
			return nil
		}
		names = append(names, it.Name)
	}
	return names
}

var encoder = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
})

// Add stores a module. Several goroutines may call it.
func (e *Entry) Add(name string, text []byte) error {
	compressor, err := encoder()
	if err != nil {
		return err
	}
	data := compressor.EncodeAll(text, nil)
	e.mu.Lock()
	e.items = append(e.items, item{name, xxhash.Sum64(data)})
	e.mu.Unlock()
	return write(e.Path(name), data)
}

// Finish makes the entry valid, and returns the sorted names of the modules that were added.
func (e *Entry) Finish() ([]string, error) {
	slices.SortFunc(e.items, func(a, b item) int { return strings.Compare(a.Name, b.Name) })
	data, err := json.Marshal(manifest{e.items, sumOf(e.items)})
	if err != nil {
		return nil, err
	}
	if err := write(filepath.Join(e.dir, manifestName), data); err != nil {
		return nil, err
	}
	removeIdle(filepath.Dir(e.dir))
	e.removeDrafts()
	names := make([]string, len(e.items))
	for i, it := range e.items {
		names[i] = it.Name
	}
	return names, nil
}

func write(path string, data []byte) error {
	// Damage may have put a folder where a file belongs, or the reverse. If it stays, the write says so.
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.RemoveAll(path)
	} else if info, err := os.Stat(filepath.Dir(path)); err == nil && !info.IsDir() {
		_ = syscall.Unlink(filepath.Dir(path)) // which spares a folder that another writer has just made
	}
	if err := atomicfile.Write(path, data); err != nil {
		return fmt.Errorf("writing to the cache: %w", err)
	}
	return nil
}

// removeIdle does what it can: an entry that stays costs only space.
func removeIdle(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if key, err := hex.DecodeString(entry.Name()); err != nil || len(key) != keyBytes {
			continue
		}
		if info, err := entry.Info(); err == nil && info.IsDir() && time.Since(info.ModTime()) > maxIdle {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

func (e *Entry) removeDrafts() {
	files, _ := os.ReadDir(e.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), atomicfile.DraftPrefix) && time.Since(info.ModTime()) > maxDraftAge {
			_ = os.Remove(filepath.Join(e.dir, file.Name()))
		}
	}
}
