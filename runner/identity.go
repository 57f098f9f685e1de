package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/host"
	"github.com/optbench/optbench/store"
)

// An identity digests the code of a run, as [store.Run.Sources] and [store.Run.Programs] describe.
type identity struct {
	*session
	sources, programs *xxhash.Digest
}

// identify finds what tells whether another run measured the same code. Shards
// may each be built on a machine of their own, so between them a program counts
// by what it was built from, where that is known.
func (s *session) identify(ctx context.Context, run *store.Run) error {
	id := identity{s, xxhash.New(), xxhash.New()}
	self, err := host.Binary() // it cuts the work into units, and counts what commands make
	if err != nil {
		return err
	}
	id.addBinary(self, false)
	id.addBinary(run.Worker, len(s.config.Worker) > 0 && id.isBuilt())
	id.addCommand(s.config.Worker)
	id.addCommand(s.config.Codegen.LLC)
	for _, p := range s.config.Pipelines {
		id.addCommand(p.Command)
	}
	if s.checkout.Dirty {
		err = id.addEdits(ctx)
	}
	run.Sources, run.Programs = id.sources.Sum64(), id.programs.Sum64()
	return err
}

// isBuilt reports whether the programs in the checkout follow from its commit and edits.
func (id identity) isBuilt() bool { return len(id.config.Build) > 0 && id.checkout.Commit.SHA != "" }

func (id identity) add(digest uint64, vouched bool) {
	if fmt.Fprintln(id.programs, digest); !vouched {
		fmt.Fprintln(id.sources, digest)
	}
}

func (id identity) addBinary(binary store.Worker, built bool) {
	clean := binary.Revision != "" && !binary.Modified
	if id.add(binary.Hash, built || clean); clean && !built {
		fmt.Fprintln(id.sources, binary.Revision)
	}
}

// codeSuffixes tell a script or a plugin among a command's words from a file that it writes.
var codeSuffixes = []string{".so", ".dylib", ".sh", ".py", ".pl", ".rb", ".js", ".lua", ".jar", ".wasm"}

func (id identity) addCommand(words []string) {
	root := id.checkout.Root
	for i, word := range config.Expand(words, config.Repo, root) {
		path := word[strings.LastIndex(word, "=")+1:]
		if i == 0 {
			path, _ = lookPath(root, word) // it has been found before
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 && !slices.Contains(codeSuffixes, filepath.Ext(path)) {
			continue
		}
		if isInside(root, path) {
			id.add(digestFile(path), id.isBuilt())
		} else {
			id.add(digestFile(path), len(id.tools) > 0 && llvmName.MatchString(filepath.Base(path))) // the toolchain has its version
		}
	}
}

func (id identity) addEdits(ctx context.Context) error {
	edited, err := host.Edited(ctx, id.checkout.Root)
	results, _ := filepath.Abs(id.options.Results)
	resolved, _ := filepath.EvalSymlinks(results) // as git does for the root
	for _, name := range edited {
		if path := filepath.Join(id.checkout.Root, name); !isInside(cmp.Or(resolved, results), path) {
			fmt.Fprintln(id.sources, name, digestFile(path))
		}
	}
	return err
}

func isInside(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// digestFile takes what cannot be read, such as a file that was deleted, for empty.
func digestFile(path string) uint64 {
	digest := xxhash.New()
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(digest, file)
		_ = file.Close() // nothing was written
	}
	return digest.Sum64()
}
