package collect

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A place is a folder of this machine, and what the corpus calls it.
type place struct {
	dir  string
	name string // "" for the root of the project
}

// prefix returns what stands for dir and its slash in a path.
func (p place) prefix() string {
	if p.name == "" {
		return ""
	}
	return p.name + "/"
}

// places are sorted with the outer first. The innermost that holds a path names it.
type places []place

// with adds a place, unless its folder has a name already.
func (all places) with(dir, name string) places {
	if slices.ContainsFunc(all, func(p place) bool { return p.dir == dir }) {
		return all
	}
	all = append(slices.Clone(all), place{dir, name})
	slices.SortStableFunc(all, func(a, b place) int { return cmp.Compare(len(a.dir), len(b.dir)) })
	return all
}

func (all places) hold(file string) bool {
	return slices.ContainsFunc(all, func(p place) bool { return within(p.dir, file) })
}

// nameOf returns the name of an absolute path, which is the path itself if no place holds it.
func (all places) nameOf(file string) string {
	for _, p := range slices.Backward(all) {
		if within(p.dir, file) {
			return path.Join(".", p.name, strings.TrimPrefix(file, p.dir))
		}
	}
	return file
}

// rewrite replaces the paths in a flag or a message by their names.
func (all places) rewrite(text string) string {
	var out strings.Builder
	for {
		at, p := all.find([]byte(text))
		if at < 0 {
			return out.String() + text
		}
		out.WriteString(text[:at])
		rest, isInside := strings.CutPrefix(text[at+len(p.dir):], "/")
		if isInside {
			out.WriteString(p.prefix())
		} else {
			out.WriteString(cmp.Or(p.name, "."))
		}
		text = rest
	}
}

func (all places) appearIn(text []byte) bool {
	at, _ := all.find(text)
	return at >= 0
}

// find returns the first path in text that begins with a place, and the innermost such place; or else -1.
func (all places) find(text []byte) (first int, found place) {
	first = -1
	for _, p := range all {
		if at := indexPath(text, p.dir); at >= 0 && (first < 0 || at <= first) {
			first, found = at, p
		}
	}
	return first, found
}

// indexPath finds dir as a whole: /src is not in lib/src, nor in /src2.
func indexPath(text []byte, dir string) int {
	for from := 0; dir != "/"; {
		offset := bytes.Index(text[from:], []byte(dir))
		if offset < 0 {
			break
		}
		start := from + offset
		from = start + len(dir)
		begins := start == 0 || !isNameByte(text[start-1])
		ends := from == len(text) || !isNameByte(text[from])
		if begins && ends {
			return start
		}
	}
	return -1
}

func isNameByte(b byte) bool {
	const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+"
	return strings.IndexByte(nameBytes, b) >= 0
}

// within reports whether file is dir or lies below it.
func within(dir, file string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// commonDir returns the innermost folder that holds all of dirs, of which there is at least one.
func commonDir(dirs []string) string {
	common := dirs[0]
	for _, dir := range dirs {
		for !within(common, dir) {
			common = filepath.Dir(common)
		}
	}
	return common
}
