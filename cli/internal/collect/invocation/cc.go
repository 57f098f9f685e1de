package invocation

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A ccLine is the command line of a C or C++ compiler, taken apart.
type ccLine struct {
	dir, compiler   string
	flags, includes []Flag
	inputs          []input
	makesNoCode     bool
	language        string // the value of the last -x
}

// An input is a file on a command line, with the -x that holds for it.
type input struct{ path, language string }

func parseCC(words []string, dir string, env []string) (*ccLine, error) {
	args, err := expandResponses(words[1:], dir, 0)
	if err != nil {
		return nil, err
	}
	line := &ccLine{dir: dir, compiler: locate(words[0], dir, env)}
	line.addAll(args)
	return line, nil
}

// AddFlags takes words as if they had ended the command line of a C or C++ compiler.
func (in *Invocation) AddFlags(words []string) {
	line := ccLine{dir: in.Dir, flags: slices.Clip(in.Flags), includes: slices.Clip(in.Includes)}
	line.addAll(words)
	in.Flags, in.Includes = line.flags, line.includes
}

func (l *ccLine) addAll(args []string) {
	for len(args) > 0 {
		size := min(flagSize(args), len(args))
		l.add(args[:size:size])
		args = args[size:]
	}
}

// flagSize returns the number of words in the flag that args begins with.
func flagSize(args []string) int {
	isRelayedTwice := len(args) >= 4 && isRelay(args[0]) && args[2] == args[0]
	switch {
	case isRelayedTwice && takesValueInside(args[1]): // -Xclang -include -Xclang pch.h
		return 4
	case takesValue[args[0]]:
		return 2
	}
	return 1
}

// takesValueInside is for the options of a part of the compiler, where a few more take a file.
func takesValueInside(option string) bool {
	return takesValue[option] || option == "-MD" || option == "-MMD" || option == "-load"
}

// isRelay reports whether an option hands its value on, as an option for a part of the compiler.
func isRelay(option string) bool { return option == "-Xclang" || option == "-Xpreprocessor" }

func (l *ccLine) add(flag Flag) {
	option := flag[0]
	switch {
	case !strings.HasPrefix(option, "-"):
		l.inputs = append(l.inputs, input{realFile(l.dir, option), l.language})
	case option == "-", option == "--":
	case makesNoCode[option]:
		l.makesNoCode = true
	case strings.HasPrefix(option, "-x"):
		_, l.language, _ = cutOption(flag, []string{"-x"})
	case strings.HasPrefix(option, "-Wp,"):
		l.addPreprocessorList(strings.Split(option, ",")[1:])
	case isRelay(option) && len(flag) > 1:
		l.addRelayed(flag)
	case isIgnored(option):
	default:
		l.addKept(flag)
	}
}

// addPreprocessorList takes the parts of -Wp,-D_FORTIFY_SOURCE=2,-MD,main.d.
func (l *ccLine) addPreprocessorList(parts []string) {
	for len(parts) > 0 {
		size := 1
		if takesValueInside(parts[0]) {
			size = min(2, len(parts))
		}
		if strings.HasPrefix(parts[0], "-") {
			l.add(parts[:size:size])
		}
		parts = parts[size:]
	}
}

func (l *ccLine) addRelayed(flag Flag) {
	inner := flag[1]
	switch {
	case inner == "-emit-pch":
		l.makesNoCode = true
	case isIgnored(inner), inner == "-load":
	case len(flag) == 4 && (slices.Contains(forcedOptions, inner) || slices.Contains(searchOptions, inner)):
		l.addKept(Flag{inner, flag[3]})
	default:
		l.addKept(flag)
	}
}

func (l *ccLine) addKept(flag Flag) {
	if option, dir, found := cutOption(flag, searchOptions); found {
		l.includes = append(l.includes, l.searchFlag(option, dir))
		return
	}
	if option, header, found := cutOption(flag, forcedOptions); found {
		path := realFile(l.dir, header)
		if _, err := os.Stat(path); err == nil { // or else it is looked for on the search path
			header = path
		}
		l.includes = append(l.includes, Flag{option, header})
		return
	}
	if hasAnyPrefix(flag[0], preprocessorPrefixes) {
		l.includes = append(l.includes, flag)
		return
	}
	l.flags = append(l.flags, flag)
}

func (l *ccLine) searchFlag(option, dir string) Flag {
	isPath := dir != "-" && !strings.HasPrefix(dir, "=") && !strings.HasPrefix(dir, "$SYSROOT")
	if !isPath {
		return Flag{option + dir}
	}
	return Flag{option, RealDir(l.dir, dir)}
}

var cxxExtensions = []string{".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP"}

// languageOf returns "" for a file that is no source of C or C++.
func (l *ccLine) languageOf(file input) Language {
	if file.language != "" && file.language != "none" {
		if named := Language(file.language); named == C || named == CXX {
			return named
		}
		return ""
	}
	extension := filepath.Ext(file.path)
	driver := filepath.Base(l.compiler)
	isCXXDriver := strings.Contains(driver, "++") || strings.HasPrefix(driver, "icp")
	switch {
	case slices.Contains(cxxExtensions, extension), extension == ".c" && isCXXDriver:
		return CXX
	case extension == ".c":
		return C
	}
	return ""
}

func (l *ccLine) invocation(file input, env []string) Invocation {
	return Invocation{
		Dir: l.dir, Env: env, Compiler: l.compiler, Source: file.path, Language: l.languageOf(file),
		Flags: l.flags, Includes: l.includes,
	}
}
