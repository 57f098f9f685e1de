package scaffold

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
)

// llvmSource returns the folder of LLVM's top CMakeLists.txt, or "".
func llvmSource(p *project) string {
	for _, dir := range []string{"llvm", "."} {
		if p.has(path.Join(dir, "CMakeLists.txt")) && p.has(path.Join(dir, "tools/opt")) && p.has(path.Join(dir, "lib/IR")) {
			return dir
		}
	}
	return ""
}

// llvmBuild returns a build tree of LLVM itself, or else a new one.
func llvmBuild(p *project) (cmakeBuild, bool) {
	for _, b := range p.cmakeBuilds() {
		if b.isOfLLVM() {
			return b, true
		}
	}
	return p.newBuild(), false
}

// isLLVM leaves out a project that only keeps a build of LLVM in one of its folders.
func isLLVM(p *project) bool {
	b, built := llvmBuild(p)
	return llvmSource(p) != "" || (built && b.dir == ".")
}

func draftLLVM(_ context.Context, p *project) (draft, error) {
	b, built := llvmBuild(p)
	source := llvmSource(p)
	d := draft{Subject: "LLVM's opt", found: "Found LLVM's source. The first run builds opt in " + b.dir + "."}
	if built {
		d.found = "Found a build of LLVM in " + filepath.Join(p.Dir, b.dir) + ". The first run brings its opt up to date."
		source = cmp.Or(source, b.cache["CMAKE_HOME_DIRECTORY"])
	}
	if source == "" {
		return d, errors.New("there is no source or build tree of LLVM here")
	}
	p.useCMake(&d, b, source, map[string]string{"LLVM_TARGETS_TO_BUILD": "Native"}, "opt")
	opt := p.inCheckout(path.Join(b.dir, "bin/opt"))
	d.Pipelines = []pipeline{{Name: "opt", Command: optCommand(opt, "-passes="+cmp.Or(p.Passes, "default<O2>"))}}
	d.notes = append(d.notes, "A gate builds the base too. Give it --keep DIR, and only its first build is a whole one.")
	return d, p.addIRCorpus(&d)
}

func optCommand(opt string, options ...string) []string {
	return append(append([]string{opt, "-S"}, options...), "{in}", "-o", "{out}")
}
