package invocation

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Crate is what ties one run of rustc to the others.
type Crate struct {
	Name    string
	Types   []string // such as "lib", "bin" and "proc-macro"
	Stem    string   // the path of its library, without the extension
	Externs []Extern
	Search  []Flag // the -L flags
}

// An Extern is a dependency of a crate.
type Extern struct {
	Name string
	Path string // absolute, or "" for one that rustc finds itself
}

// Stem returns the [Crate.Stem] of the crate that is meant.
func (e Extern) Stem() string { return strings.TrimSuffix(e.Path, filepath.Ext(e.Path)) }

var rustTakesValue = setOf(`
	-o -L -l -A -W -D -F -C -Z --cfg --check-cfg --crate-type --crate-name --edition --emit --print --out-dir --explain --target
	--allow --warn --force-warn --deny --forbid --cap-lints --codegen --extern --sysroot --error-format --json --color
	--diagnostic-width --remap-path-prefix --remap-path-scope --env-set`)

// rustIgnored holds the options for outputs, diagnostics and linking.
var rustIgnored = setOf(`
	-o -l -A -W -D -F -v --verbose --check-cfg --allow --warn --force-warn --deny --forbid --cap-lints
	--error-format --json --color --diagnostic-width --remap-path-prefix --remap-path-scope`)

// codegenIgnored holds the keys of -C that act after the front end, or would tie the code to this build.
var codegenIgnored = setOf(`
	metadata incremental codegen-units lto linker-plugin-lto embed-bitcode passes no-prepopulate-passes save-temps remark
	split-debuginfo strip linker linker-flavor link-arg link-args rpath profile-generate profile-use instrument-coverage`)

// A rustLine is the command line of rustc, taken apart.
type rustLine struct {
	Invocation
	outDir, extraName string
	makesNoCode       bool
}

// parseRustc reports false for a command that makes no code of the program:
// one that answers a question, only checks a crate, or compiles a build script.
func parseRustc(words []string, dir string, env []string) (Invocation, bool) {
	line := rustLine{Invocation: Invocation{Dir: dir, Env: env, Compiler: locate(words[0], dir, env), Language: Rust}}
	args, err := expandRustResponses(words[1:], dir)
	if err != nil {
		return Invocation{}, false // and so rustc fails too
	}
	for len(args) > 0 {
		var flag Flag
		flag, args = nextRustFlag(args)
		line.add(flag)
	}
	if line.Crate.Name == "" {
		stem := strings.TrimSuffix(filepath.Base(line.Source), ".rs")
		line.Crate.Name = strings.ReplaceAll(stem, "-", "_")
	}
	line.Crate.Stem = filepath.Join(RealDir(dir, line.outDir), "lib"+line.Crate.Name+line.extraName)

	isBuildScript := strings.HasPrefix(line.Crate.Name, "build_script_")
	isProbe := getenv(env, "OPT_LEVEL") != "" && getenv(env, "OUT_DIR") != "" // cargo sets both only for a build script
	return line.Invocation, line.Source != "" && !line.makesNoCode && !isBuildScript && !isProbe
}

// nextRustFlag gives an option and its value a word each, however they were written.
func nextRustFlag(args []string) (flag Flag, rest []string) {
	word := args[0]
	option, value, hasValue := strings.Cut(word, "=")
	switch {
	case rustTakesValue[word] && len(args) > 1:
		return Flag{word, args[1]}, args[2:]
	case hasValue && strings.HasPrefix(word, "--"):
		return Flag{option, value}, args[1:]
	case len(word) > 2 && rustTakesValue[word[:2]]:
		return Flag{word[:2], word[2:]}, args[1:]
	}
	return Flag{word}, args[1:]
}

func (l *rustLine) add(flag Flag) {
	option, value := flag[0], flag[len(flag)-1]
	switch option {
	case "-", "--print", "--explain", "-V", "-vV", "--version", "-h", "--help":
		l.makesNoCode = true
	case "--emit":
		l.makesNoCode = l.makesNoCode || !slices.ContainsFunc(strings.Split(value, ","), isCodeOutput)
	case "--out-dir":
		l.outDir = value
	case "--crate-name":
		l.Crate.Name = value
		l.Flags = append(l.Flags, flag)
	case "--crate-type":
		l.Crate.Types = append(l.Crate.Types, strings.Split(value, ",")...)
		l.Flags = append(l.Flags, flag)
	case "--extern":
		l.addExtern(value)
	case "-L":
		l.Crate.Search = append(l.Crate.Search, flag)
	case "-C", "--codegen":
		l.addCodegen(value)
	case "-O":
		l.addCodegen("opt-level=3")
	default:
		l.addOther(flag)
	}
}

func isCodeOutput(output string) bool {
	return hasAnyPrefix(output, []string{"link", "obj", "asm", "llvm-"})
}

func (l *rustLine) addExtern(value string) {
	name, path, hasPath := strings.Cut(value, "=")
	if hasPath {
		path = realFile(l.Dir, path)
	}
	l.Crate.Externs = append(l.Crate.Externs, Extern{name, path})
}

func (l *rustLine) addCodegen(option string) {
	key, value, hasValue := strings.Cut(option, "=")
	key = strings.ReplaceAll(key, "_", "-") // rustc takes either
	switch {
	case key == "extra-filename":
		l.extraName = value
	case codegenIgnored[key]:
	case hasValue:
		l.Flags = append(l.Flags, Flag{"-C" + key + "=" + value})
	default:
		l.Flags = append(l.Flags, Flag{"-C" + key})
	}
}

func (l *rustLine) addOther(flag Flag) {
	switch option := flag[0]; {
	case rustIgnored[option]:
	case strings.HasPrefix(option, "-"), strings.HasPrefix(option, "+"): // +nightly is for rustup
		l.Flags = append(l.Flags, flag)
	default:
		l.Source = realFile(l.Dir, option)
	}
}
