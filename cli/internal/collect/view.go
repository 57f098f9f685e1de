package collect

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

// A view is how a C or C++ compiler is shown the files of a unit.
type view struct {
	real   places
	places places            // the same, as the compiler sees them
	links  map[string]string // for a folder that it sees through a link
}

// viewOf makes a link to each folder with = in its path, since clang cuts a prefix map at the first of those.
func (c *collector) viewOf(u *unit) (view, error) {
	v := view{real: u.places, links: map[string]string{}}
	for i, p := range u.places {
		if strings.Contains(p.dir, "=") {
			link := filepath.Join(c.scratch, fmt.Sprintf("link-%d-%d", u.index, i))
			if err := os.Symlink(p.dir, link); err != nil {
				return view{}, err
			}
			v.links[p.dir] = link
			p.dir = link
		}
		v.places = v.places.with(p.dir, p.name)
	}
	return v, nil
}

func (v view) path(file string) string {
	for _, p := range slices.Backward(v.real) {
		if link := v.links[p.dir]; link != "" && within(p.dir, file) {
			return link + strings.TrimPrefix(file, p.dir)
		}
	}
	return file
}

// includes returns the words of the preprocessor's flags.
func (v view) includes(flags []invocation.Flag, isClang bool) []string {
	var words []string
	for _, flag := range flags {
		dir, isSearch := flag.SearchDir()
		header, isForced := flag.ForcedHeader()
		switch {
		case isSearch:
			words = append(words, flag[0], v.path(dir))
		case isForced && isClang: // or else it would take the build's precompiled header in place of this one
			words = append(words, "-Xclang", flag[0], "-Xclang", v.path(header))
		case isForced:
			words = append(words, flag[0], v.path(header))
		default:
			words = append(words, flag...)
		}
	}
	return words
}

// prefixMaps returns an option for each place. Of those that match a path, the last or the longest counts.
func (v view) prefixMaps(option string) []string {
	var words []string
	for _, p := range v.places {
		if p.dir != "/" {
			words = append(words, option+"="+p.dir+"/="+p.prefix())
		}
	}
	return words
}

// explain keeps the links out of a compiler's message.
func (v view) explain(err error) error { return errors.New(v.places.rewrite(err.Error())) }
