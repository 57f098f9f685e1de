package scaffold

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// foreign are folders that hold what others wrote, or what only tests and tools read.
var foreign = []string{"vendor", "node_modules", "third_party", "third-party", "testdata", "CMakeFiles", "deps", "_deps"}

// survey returns the files of a folder by their paths from it, the shallowest first.
// It is bounded, since the folder may be a home, and it stays out of other repositories.
func survey(dir string) []string {
	const deepest, most = 4, 50_000
	var files []string
	level := []string{"."}
	for range deepest {
		var below []string
		for _, folder := range level {
			entries, _ := os.ReadDir(filepath.Join(dir, folder)) // what cannot be read says nothing of the project
			for _, entry := range entries {
				name := path.Join(folder, entry.Name())
				switch {
				case len(files)+len(below) >= most:
					return files
				case strings.HasPrefix(entry.Name(), "."):
				case entry.Type().IsRegular():
					files = append(files, name)
				case entry.IsDir() && !slices.Contains(foreign, entry.Name()) && !exists(filepath.Join(dir, name, ".git")):
					below = append(below, name)
				}
			}
		}
		level = below
	}
	return files
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// path makes a path from the folder absolute.
func (p *project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.dir, name)
}

func (p *project) has(name string) bool { return exists(p.path(name)) }

// mode is that of a file, and has the bit fs.ModeIrregular if there is none.
func (p *project) mode(name string) fs.FileMode {
	info, err := os.Stat(p.path(name))
	if err != nil {
		return fs.ModeIrregular
	}
	return info.Mode()
}

// read returns the start of a file, or "" if there is none.
func (p *project) read(name string) string {
	const most = 1 << 20
	if !p.mode(name).IsRegular() {
		return ""
	}
	file, err := os.Open(p.path(name))
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // nothing was written
	text, _ := io.ReadAll(io.LimitReader(file, most))
	return string(text)
}

// withExtension returns the files that end in one of the extensions.
func (p *project) withExtension(extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(p.files), func(name string) bool { return !slices.Contains(extensions, path.Ext(name)) })
}

// fromRoot returns a path as a config's commands reach it: from the root of the checkout, or else absolute.
func (p *project) fromRoot(name string) string {
	inside, err := filepath.Rel(p.root, p.path(name))
	if err != nil || !filepath.IsLocal(inside) {
		return p.path(name)
	}
	return inside
}

// inCheckout names a file of whichever checkout is being measured.
func (p *project) inCheckout(name string) string {
	name = p.fromRoot(name)
	if filepath.IsAbs(name) {
		return name
	}
	return "{repo}/" + name
}

// shellPath is [project.fromRoot] as a word for a shell.
func (p *project) shellPath(name string) string {
	name = p.fromRoot(name)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	return shellquote.Join(name)
}

// inDir returns a build whose lines run in the folder.
func (p *project) inDir(lines ...string) []string {
	if p.dir == p.root {
		return lines
	}
	return append([]string{"cd " + p.shellPath(".")}, lines...)
}
