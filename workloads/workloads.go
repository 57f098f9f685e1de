// Package workloads turns a description of code to measure into files.
//
// IR comes from files that a front end wrote, Go packages, or a seeded generator.
// Sources are files of any kind, which are never parsed. [Resolve] gives the same thing for each, a list of modules
// on disk, so that every engine sees one kind of input. Go and generated
// modules live in a cache, under a key of all that they depend on.
//
// A module's file may be compressed, or bitcode. [ReadFile] gives its text.
package workloads

import (
	"context"
	"errors"
	"fmt"
)

// A Spec describes a workload. Exactly one of Go, Files, Sources and Generate is set.
type Spec struct {
	Name     string
	Go       []string // package patterns, as the go command reads them
	Files    []string // paths and globs, in which ** stands for any folders
	Sources  []string // the same, of files that need not be IR
	Generate *Generate
}

// Generate describes a synthetic workload. Equal values give equal modules.
type Generate struct {
	Kind      string // "scalar", "dynamic", or "programs", which takes neither of the rest
	Seed      int64
	Functions int // from 1 to a million
}

// Options say where and how a workload is resolved. The zero value works.
type Options struct {
	Dir      string // what paths and patterns are relative to; "" is the current folder
	CacheDir string // "" is optbench in the user's cache folder
	Jobs     int    // 0 is one for each core

	// Ignored are absolute paths of files and folders that are no source's neighbours.
	Ignored []string

	// Progress, if set, hears of each module that has to be built. Calls do not overlap.
	Progress func(done, total int)
}

// A Corpus is a resolved workload.
type Corpus struct {
	Modules   []Module // sorted by name, and never empty
	Toolchain string   // for Go packages, the version of Go that they were read with
	Warnings  []string

	Neighbours []string // the absolute paths of the other files that its sources may use
}

// A Module is one file.
type Module struct {
	Name string // a Go import path, or a slash-separated path relative to [Options.Dir], or for a source outside that, absolute
	Path string // absolute; read it with [ReadFile], or a source with [ReadSource]

	Neighbours uint64 // of a source, a digest of the other files that it may use
}

// Validate reports what is wrong with s, without looking at any file.
func (s Spec) Validate() error {
	sources := 0
	for _, set := range []bool{len(s.Go) > 0, len(s.Files) > 0, len(s.Sources) > 0, s.Generate != nil} {
		if set {
			sources++
		}
	}
	if sources != 1 {
		return s.blame(errors.New("it needs exactly one of go, files, sources and generate"))
	}
	if s.Generate != nil {
		return s.blame(s.Generate.validate())
	}
	return nil
}

func (s Spec) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("workload %q: %w", s.Name, err)
}

// Resolve finds the modules of a workload, and builds those that the cache lacks.
func Resolve(ctx context.Context, spec Spec, opts Options) (Corpus, error) {
	if err := spec.Validate(); err != nil {
		return Corpus{}, err
	}
	if err := ctx.Err(); err != nil {
		return Corpus{}, err
	}
	var corpus Corpus
	var err error
	switch {
	case len(spec.Go) > 0:
		corpus, err = resolveGo(ctx, spec.Go, opts)
	case len(spec.Files) > 0:
		corpus, err = irFiles.resolve(spec.Files, opts.Dir)
	case len(spec.Sources) > 0:
		corpus, err = resolveSources(ctx, spec.Sources, opts)
	default:
		corpus.Modules, err = cached(ctx, spec.Generate.recipe(), opts)
	}
	return corpus, spec.blame(err)
}
