package provenance

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/process"
)

var library = regexp.MustCompile(`(?m) => (/.*) \(0x[0-9a-f]+\)$`)

// addLibraries asks the loader what the programs link to: a rebuilt libLLVM leaves opt itself as it was.
func (s *scanner) addLibraries(ctx context.Context) {
	words := []string{"ldd"}
	for _, f := range s.files {
		if f.IsCode() {
			words = append(words, f.path)
		}
	}
	if len(words) == 1 {
		return
	}
	// It fails for a script, and goes on with the next file.
	listing, _ := process.Command{Words: words, Dir: s.Root, Env: s.options.Env}.Output(ctx)
	for _, match := range library.FindAllSubmatch(listing, -1) {
		s.add(filepath.Clean(string(match[1])), conditions.Helper)
	}
}

var (
	llvmName   = regexp.MustCompile(`^(opt|llc|clang)(-[\d.]+)?$`)
	llvmBanner = regexp.MustCompile(`(?:LLVM|clang) version (\S+)`)
)

// llvmVersion returns "" for a program that is not one of LLVM's.
func llvmVersion(ctx context.Context, path string) string {
	if !llvmName.MatchString(filepath.Base(path)) {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	banner, _ := process.Command{Words: []string{path, "--version"}}.Output(ctx) // without one, nothing is recorded
	if match := llvmBanner.FindSubmatch(banner); match != nil {
		return string(match[1])
	}
	return ""
}

// LLVMVersions returns, each once, those of the programs outside the checkout that the commands themselves name.
func (w *Watch) LLVMVersions() (versions []string) {
	for _, f := range w.named {
		if f.Role == conditions.Program && f.Version != "" && !slices.Contains(versions, f.Version) {
			versions = append(versions, f.Version)
		}
	}
	return versions
}
