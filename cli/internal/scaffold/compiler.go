package scaffold

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

const commandExample = "optbench init --build make --corpus 'tests/*.src' -- ./mycc -c {in} -o {out}"

var (
	// backEnd matches the names that compilers commonly give to the sources that write code.
	backEnd = regexp.MustCompile(`(?i)(?:^|[/_-])(?:codegen|code_gen|\w*gen(?:erator)?|emit\w*|isel|regalloc|backend)(?:/.*|\.(?:c|cc|cpp|rs|go|ml|zig|hs|py))$`)
	// frontEnd matches those that read it.
	frontEnd = regexp.MustCompile(`(?i)(?:^|/)\w*(?:pars(?:e|er)|lex(?:er)?|tokeniz(?:e|er)|tok|scan(?:ner)?)(?:/.*|\.(?:c|cc|cpp|rs|go|ml|mly|y|l|h|zig|hs|py))$`)

	// By custom the name of a C compiler ends in cc, and it takes cc's flags.
	cCompiler  = regexp.MustCompile(`^[\w+-]*cc$`)
	makeTarget = regexp.MustCompile(`(?m)^([\w+-]*cc)(?:\$[({]\w+[)}])?\s*:(?:[^=]|$)`)
)

func looksLikeCompiler(p *project) bool {
	return slices.ContainsFunc(p.files, frontEnd.MatchString) && slices.ContainsFunc(p.files, backEnd.MatchString)
}

// guessCompiler returns a C compiler that is built here or that the Makefile builds, or "".
func guessCompiler(p *project) string {
	for _, name := range p.files {
		if cCompiler.MatchString(path.Base(name)) && p.mode(name)&0o111 != 0 {
			return name
		}
	}
	if target := makeTarget.FindStringSubmatch(p.read("Makefile")); target != nil {
		return target[1]
	}
	return ""
}

func isCompiler(p *project) bool { return looksLikeCompiler(p) && guessCompiler(p) != "" }

func draftCompiler(_ context.Context, p *project) (draft, error) {
	d := draft{Subject: "a compiler", Table: p.Emit == "table"}
	words := p.Command
	if len(words) == 0 {
		guess := guessCompiler(p)
		if guess == "" {
			return d, errors.New("say after -- how to compile one file, as in: " + commandExample)
		}
		words = []string{"./" + guess, "-c", "{in}", "-o", "{out}"}
		d.found = "Found a compiler, " + guess + ", and took it for one of C with the flags of cc."
	}
	d.found = cmp.Or(d.found, "The config tracks "+words[0]+".")
	d.Pipelines = []pipeline{{Name: path.Base(words[0]), Command: p.anchor(words), Output: cmp.Or(p.Emit, outputOf(words))}}
	switch {
	case p.Build != "":
	case p.has("CMakeLists.txt"):
		p.useCMake(&d, p.cmakeBuildOf(path.Clean(words[0])), ".", nil, "")
	case !p.useBuildTool(&d, words[0]):
		d.notes = append(d.notes, "Found nothing to build. If the compiler must be built, add `build` to the config.")
	}
	return d, p.addSourceCorpus(&d)
}

// outputOf reads from the flags that C compilers share what a command writes.
func outputOf(words []string) string {
	switch {
	case slices.Contains(words, "-emit-llvm"):
		return "ir"
	case slices.Contains(words, "-S"):
		return "assembly"
	}
	return "object"
}

// anchor rewrites the words that name the project's files, so that each commit runs its own.
func (p *project) anchor(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		isPath := strings.Contains(word, "/")
		if i > 0 {
			isPath = p.mode(word).IsRegular() || (isPath && p.has(word))
		}
		if isPath && !strings.Contains(word, "{") {
			words[i] = p.inCheckout(word)
		}
	}
	return words
}

// useBuildTool has a draft build a product with make, Cargo or Go, if the folder is set up for one.
func (p *project) useBuildTool(d *draft, product string) bool {
	const makeAll = `make -j"$(getconf _NPROCESSORS_ONLN)"`
	switch {
	case p.has("configure"):
		// To configure again would lose the user's options.
		d.Build = p.inDir("test -f config.status || test -f config.mak || test -f config.mk || ./configure", makeAll)
	case p.has("Makefile") || p.has("GNUmakefile") || p.has("makefile"):
		d.Build = p.inDir(makeAll)
	case p.has("Cargo.toml") && strings.Contains(product, "/debug/"):
		d.Build = p.inDir("cargo build")
	case p.has("Cargo.toml"):
		d.Build = p.inDir("cargo build --release")
	case p.has("go.mod") && strings.Contains(product, "/") && !filepath.IsAbs(product):
		d.Build = p.inDir("go build -o " + shellquote.Join(path.Dir(product)+"/") + " ./...")
	}
	return d.Build != nil
}
