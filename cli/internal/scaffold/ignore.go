package scaffold

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/optbench/optbench/store"
)

const ignoreFile = ".gitignore"

// planIgnoring has git ignore the results, and what the config's build writes.
func (p *project) planIgnoring(plan *Plan, products []string) {
	patterns := p.resultPatterns()
	for _, name := range products {
		patterns = append(patterns, "/"+escapeGlob(name))
	}
	e, err := p.addition(ignoreFile, func(old string) (string, error) {
		return appendLines(old, slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return ignores(old, pattern) })), nil
	})
	// Git reads no link of that name, and what it leads to may be shared.
	if info, _ := os.Lstat(p.path(ignoreFile)); err != nil || (info != nil && info.Mode()&fs.ModeSymlink != 0) {
		plan.Notes = append(plan.Notes, ignoreFile+" is no plain file that can be read, and was left as it is. Have git ignore "+strings.Join(patterns, " and ")+".")
		return
	}
	plan.edits = append(plan.edits, e)
}

// resultPatterns spares whatever else the project keeps in a folder named results.
func (p *project) resultPatterns() []string {
	entries, _ := os.ReadDir(p.path("results")) // it need not exist
	for _, entry := range entries {
		if name := entry.Name(); name != "report" && !strings.HasPrefix(name, store.FileName) && !strings.HasPrefix(name, ".") {
			return []string{"/results/" + store.FileName + "*", "/results/report/"}
		}
	}
	return []string{"/results/"}
}

// ignores reports whether the text of a .gitignore has a line for a pattern, or for a folder above it.
func ignores(text, pattern string) bool {
	pattern = strings.Trim(pattern, "/") + "/"
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimRight(line, " \r\n"), "/*")
		if line = strings.Trim(line, "/"); line != "" && strings.HasPrefix(pattern, line+"/") {
			return true
		}
	}
	return false
}
