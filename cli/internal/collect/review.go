package collect

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/workloads"
	"github.com/optbench/optbench/workloads/optimised"
)

// survey reads a unit's IR as a run will, where one bad file would stop it.
func (u *unit) survey(text []byte) error {
	if len(text) > workloads.MaxModuleBytes {
		return fmt.Errorf("its IR is over the limit of %d MiB", workloads.MaxModuleBytes>>20)
	}
	file, err := llvm.Open("IR", text)
	if err != nil {
		return unreadable(err)
	}
	reader, f := file.NewReader(), new(ir.Func)
	for i := range file.Funcs {
		if err := reader.Read(i, f); err != nil {
			return unreadable(err)
		}
		if optimised.Marked(f) {
			u.marked++
		}
	}
	u.functions = len(file.Funcs)
	return nil
}

func unreadable(err error) error {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("optbench cannot read what it compiles to: %s", line)
}

// review warns of what makes a corpus less than it seems.
func (c *collector) review(units []*unit) {
	refused := map[string]bool{}
	var withPath []string
	functions, marked := 0, 0
	for _, u := range units {
		for _, flag := range u.refused {
			refused[strings.Join(flag, " ")] = true
		}
		if u.holdsPath {
			withPath = append(withPath, u.source)
		}
		functions += u.functions
		marked += u.marked
	}
	if len(refused) > 0 {
		c.Log.Warnf("these flags were refused, and left out: %s", strings.Join(slices.Sorted(maps.Keys(refused)), " "))
	}
	if len(withPath) > 0 {
		c.Log.Warnf("%d of %d files hold a path of this machine, the first being %s, and would differ in another folder; a macro or a generated header may put it there",
			len(withPath), len(units), withPath[0])
	}
	if c.As == IR && functions == 0 {
		c.Log.Warnf("the corpus defines no function, so a run has nothing to measure")
	}
	if optimised.Likely(marked, functions) {
		c.Log.Warnf("%d of %d functions look optimised already; a wrapper of the compiler may have run its passes, so name the real one with --clang", marked, functions)
	}
}

// warnOfStrangers tells of files that the config's patterns match, and that are no part of the collection.
func (c *collector) warnOfStrangers(groups []*group, units []*unit) {
	ours := map[string]bool{}
	for _, u := range units {
		ours[u.file] = true
	}
	var strangers []string
	for _, g := range groups {
		matches, _ := doublestar.Glob(os.DirFS(c.Dir), g.pattern(), doublestar.WithNoFollow()) // the pattern is sound
		strangers = append(strangers, slices.DeleteFunc(matches, func(file string) bool { return ours[file] })...)
	}
	if len(strangers) > 0 {
		c.Log.Warnf("the config also matches what is no part of this collection, and was left as it is: %s", abridged(strangers))
	}
}

// abridged names the first of some files, and counts the rest.
func abridged(files []string) string {
	if len(files) == 1 {
		return files[0]
	}
	return fmt.Sprintf("%s and %d more", files[0], len(files)-1)
}
