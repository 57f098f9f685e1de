package collect

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

// A unit is one source with one set of flags, on its way to being a file of the corpus.
type unit struct {
	invocation.Invocation
	index  int
	places places
	source string           // its name, wherever the project lies
	stem   string           // of its file; no two units have the same
	deps   map[string]*unit // for a crate, by the path that the build gave each
	done   chan struct{}

	// Compiling sets the rest, or else Fault.
	tool              string // the version of the program that made it
	refused           []invocation.Flag
	pipeline          []string // for a source, a compiler and flags that compile it
	library           string   // for a library crate, the file that its dependants read
	functions, marked int      // in IR: all that are defined, and those that look optimised
	holdsPath         bool
	staged, digest    string

	file string // relative to the corpus's folder
}

// plan returns a unit for each invocation that is no repeat, in the same order.
func plan(invocations []invocation.Invocation, project project, extraFlags []string) []*unit {
	var units []*unit
	seen := map[string]bool{}
	crates := map[string]*unit{}
	for _, in := range invocations {
		if in.Language != invocation.Rust {
			in.AddFlags(extraFlags)
		}
		u := &unit{Invocation: in, index: len(units), places: project.placesOf(&in), done: make(chan struct{})}
		u.source = u.places.nameOf(in.Source)
		identity := keyOf([]string{in.Source, in.Compiler, in.Crate.Stem, keyOf(u.words()), strconv.FormatBool(in.Fault == nil)})
		if seen[identity] {
			continue
		}
		seen[identity] = true
		units = append(units, u)
		if in.Language == invocation.Rust {
			u.linkCrate(crates)
		}
	}
	assignStems(units)
	return units
}

// words returns all that tells two compilations of one source apart.
func (u *unit) words() []string {
	return slices.Concat([]string{string(u.Language)}, invocation.Words(u.Flags), invocation.Words(u.Includes))
}

// assignStems numbers units of one name by their flags, since the order of a parallel build varies.
func assignStems(units []*unit) {
	order := map[*unit]string{}
	for _, u := range units {
		order[u] = u.places.rewrite(keyOf(u.words()))
	}
	sorted := slices.Clone(units)
	slices.SortStableFunc(sorted, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(order[a], order[b]), cmp.Compare(a.Compiler, b.Compiler), cmp.Compare(a.Source, b.Source))
	})
	taken := map[string]bool{}
	for _, u := range sorted {
		base := portable(u.source)
		u.stem = base
		for n := 2; taken[strings.ToLower(u.stem)]; n++ { // some file systems ignore case
			u.stem = base + "~" + strconv.Itoa(n)
		}
		taken[strings.ToLower(u.stem)] = true
	}
}

// portable returns a path that JSON can hold, and that has room for an extension.
func portable(name string) string {
	const longest = 200 // file systems allow 255 bytes
	dir, base := path.Split(name)
	name = dir + base[max(0, len(base)-longest):]
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar {
			return '_'
		}
		return r
	}, name)
}

// sortOut returns the units that become files, and the sources that failed, both by name.
// Where the flags of two units made no difference, the first stands for both, so that no function counts twice.
func sortOut(units []*unit) (good []*unit, skipped []skippedSource) {
	sorted := slices.Clone(units)
	slices.SortFunc(sorted, func(a, b *unit) int { return cmp.Compare(a.stem, b.stem) })
	type contents struct{ source, digest string }
	seen := map[contents]bool{}
	for _, u := range sorted {
		key := contents{u.Source, u.digest}
		switch {
		case u.Fault != nil:
			skipped = append(skipped, skippedSource{Source: u.source, Cause: u.places.rewrite(u.Fault.Error())})
		case !seen[key]:
			seen[key] = true
			good = append(good, u)
		}
	}
	return good, skipped
}
