package workloads

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/cespare/xxhash/v2"
)

// A source is never parsed, so nothing says which other files it uses. Its neighbours are taken to
// be those of its own folder, of each above that up to where its pattern begins, and of all
// folders below these that hold no source. Other sources are not: one may be edited alone.

const (
	mostNeighbours = 200_000
	longestRead    = 4 << 20 // of each; the rest counts only by its length
)

// products are what builds and interpreters leave beside sources.
var products = []string{".o", ".obj", ".a", ".so", ".dylib", ".d", ".pyc"}

type neighbourhood struct {
	ignored []string
	sources map[string]bool // and the folders that hold any, at any depth
	digests map[string]uint64
	found   []string
}

func resolveSources(ctx context.Context, patterns []string, opts Options) (Corpus, error) {
	corpus, err := sourceFiles.resolve(patterns, opts.Dir)
	if err != nil {
		return Corpus{}, err
	}
	n := neighbourhood{ignored: opts.Ignored, sources: map[string]bool{}, digests: map[string]uint64{}}
	for _, m := range corpus.Modules {
		for path := m.Path; !n.sources[path]; path = filepath.Dir(path) {
			n.sources[path] = true
		}
	}
	tops, err := topsOf(patterns, opts.Dir)
	for i := 0; i < len(corpus.Modules) && err == nil; i++ {
		m := &corpus.Modules[i]
		if _, packed := UnpackedName(m.Path); !packed { // or else it is unpacked elsewhere
			m.Neighbours, err = n.around(ctx, m.Path, tops)
		}
	}
	corpus.Neighbours = n.found
	return corpus, err
}

// A top is where the neighbours of a pattern's sources end: at the folder in which it begins,
// or where it goes on as python3.*/ does, at each folder that this matches.
type top struct {
	folder string
	deeper bool
}

func topsOf(patterns []string, dir string) (tops []top, err error) {
	dir, err = filepath.Abs(dir)
	for _, pattern := range patterns {
		base, glob := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
		first, _, more := strings.Cut(glob, "/")
		tops = append(tops, top{within(dir, base), more && first != "**"})
	}
	return tops, err
}

// isAbove reports whether the neighbours of a folder's sources go on in its parent.
func (t top) isAbove(folder string) bool {
	relative, err := filepath.Rel(t.folder, folder)
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return false
	}
	return !t.deeper || filepath.Dir(relative) != "."
}

// around digests the neighbours of one source.
func (n *neighbourhood) around(ctx context.Context, source string, tops []top) (uint64, error) {
	digest := xxhash.New()
	for folder := filepath.Dir(source); ; folder = filepath.Dir(folder) {
		own, err := n.digest(ctx, folder)
		if err != nil {
			return 0, err
		}
		fmt.Fprintln(digest, own)
		if !slices.ContainsFunc(tops, func(t top) bool { return t.isAbove(folder) }) {
			return digest.Sum64(), nil
		}
	}
}

// digest covers the neighbours in a folder, and in those below it that hold no source.
func (n *neighbourhood) digest(ctx context.Context, folder string) (uint64, error) {
	if sum, known := n.digests[folder]; known {
		return sum, nil
	}
	digest := xxhash.New()
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case name == ".":
			return err
		case err != nil: // a compiler could not read it either
		case n.sources[path] || strings.HasPrefix(entry.Name(), ".") || slices.Contains(n.ignored, path):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir():
			return n.add(digest, name, path)
		}
		return ctx.Err()
	})
	n.digests[folder] = digest.Sum64()
	return digest.Sum64(), err
}

func (n *neighbourhood) add(digest *xxhash.Digest, name, path string) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || isProduct(name, info) {
		return nil //nolint:nilerr // a link that leads nowhere is no file
	}
	n.found = append(n.found, path)
	if len(n.found) > mostNeighbours {
		return fmt.Errorf("the files around the sources count as their input, and there are over %d, such as %s; "+
			"keep the sources in a folder of their own", mostNeighbours, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil //nolint:nilerr // a compiler could not read it either
	}
	defer func() { _ = file.Close() }() // nothing was written
	fmt.Fprintln(digest, name, info.Size())
	_, err = io.Copy(digest, io.LimitReader(file, longestRead))
	return err
}

// isProduct takes a file that can be run and has no extension for a program. Some file systems let every file be run.
func isProduct(name string, info fs.FileInfo) bool {
	extension := filepath.Ext(name)
	return slices.Contains(products, extension) || (extension == "" && info.Mode()&0o111 != 0)
}
