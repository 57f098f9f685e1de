package collect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
	"github.com/optbench/optbench/internal/atomicfile"
	"github.com/optbench/optbench/internal/textfile"
)

const (
	manifestName    = "manifest.json"
	manifestVersion = 1
)

// A manifest says where each file of a corpus came from, and so which files a later collection may replace.
type manifest struct {
	Version int             `json:"optbench_collect"`
	As      Form            `json:"as"`
	Files   []record        `json:"files"`
	Skipped []skippedSource `json:"skipped,omitempty"`

	// Pending is set only while files are being written, so that those are known as ours if that is cut short.
	Pending []ownedFile `json:"pending,omitempty"`
}

type ownedFile struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

type record struct {
	ownedFile
	Source            string              `json:"source"`
	Language          invocation.Language `json:"language"`
	BuildCompiler     string              `json:"build_compiler"`
	MadeBy            string              `json:"made_by"`
	Flags             []string            `json:"flags"`
	PreprocessorFlags []string            `json:"preprocessor_flags,omitempty"`
	RefusedFlags      []string            `json:"refused_flags,omitempty"`
}

type skippedSource struct {
	Source string `json:"source"`
	Cause  string `json:"cause"`
}

func recordOf(u *unit) record {
	named := func(flags []invocation.Flag) []string {
		words := invocation.Words(flags)
		for i := range words {
			words[i] = u.places.rewrite(words[i])
		}
		return words
	}
	return record{
		ownedFile: ownedFile{u.file, u.digest},
		Source:    u.source, Language: u.Language, BuildCompiler: filepath.Base(u.Compiler), MadeBy: u.tool,
		Flags: named(u.Flags), PreprocessorFlags: named(u.Includes), RefusedFlags: named(u.refused),
	}
}

// owned returns every file that a collection may have left.
func (m manifest) owned() []ownedFile {
	files := slices.Clone(m.Pending)
	for _, r := range m.Files {
		files = append(files, r.ownedFile)
	}
	return files
}

// readManifest returns an empty manifest for a folder that has none, or that is yet to be made.
func readManifest(dir string) (manifest, error) {
	path := filepath.Join(dir, manifestName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return manifest{}, nil
	}
	if err != nil {
		return manifest{}, err
	}
	var m manifest
	if data, err = textfile.Decode(data); err == nil {
		err = json.Unmarshal(data, &m)
	}
	leadsOut := slices.ContainsFunc(m.owned(), func(f ownedFile) bool { return !filepath.IsLocal(f.File) })
	if err != nil || m.Version != manifestVersion || leadsOut {
		return manifest{}, fmt.Errorf("%s is not a manifest that this optbench wrote, and would be replaced; move it, or choose another folder", path)
	}
	return m, nil
}

func (m manifest) write(dir string) error {
	m.Version = manifestVersion
	return atomicfile.Replace(filepath.Join(dir, manifestName), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(m)
	})
}
