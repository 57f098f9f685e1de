package invocation

import (
	"slices"
	"strings"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// takesValue holds the options of GCC and clang whose value may be the next word.
var takesValue = setOf(`
	-o --output -x -D -U -A -I -F -B -L -l -T -u -z -e -G -MF -MT -MQ -MJ
	-include -imacros -include-pch -isystem -iquote -idirafter -iframework -isysroot --sysroot -iprefix -iwithprefix
	-iwithprefixbefore -iwithsysroot -imultilib -cxx-isystem -ivfsoverlay -resource-dir --config
	-target -arch -mllvm --param -specs -wrapper -gcc-toolchain --std
	-Xclang -Xpreprocessor -Xassembler -Xlinker -Xanalyzer -framework -install_name -rpath
	-aux-info -dumpbase -dumpbase-ext -dumpdir -dependency-file -serialize-diagnostics --serialize-diagnostics
	-index-store-path -index-unit-output-path -gen-cdb-fragment-path -fdebug-compilation-dir`)

// makesNoCode holds the options with which a compiler only answers a question, or is a part of another.
var makesNoCode = setOf(`-E -M -MM -fsyntax-only -### -cc1 -cc1as --analyze --precompile --version --help`)

// ignoredFlags and ignoredPrefixes say nothing of the code that a front end makes, or would tie it to this build.
var (
	ignoredFlags = setOf(`
		-c -S -v -w -H -pipe -emit-llvm -C -CC -P -dD -time
		-s -r -u -z -e -T -shared -static -pie -no-pie -rdynamic -nostdlib -nostartfiles -nodefaultlibs -framework -install_name -rpath`)
	ignoredPrefixes = []string{
		// Outputs
		"-o", "--output", "-M", "--write-", "-dependency-file", "-save-temps", "--save-temps", "-save-stats", "-dump", "-fdump-", "-aux-info",
		"-ftime-", "-fstack-usage", "-fcallgraph-info", "-fopt-info", "-fsave-optimization-record", "-foptimization-record-", "-fproc-stat-report",
		"-gsplit-dwarf", "-serialize-diagnostics", "--serialize-diagnostics", "-index-", "-gen-cdb-fragment-path", "-fdeps-",
		"-fmodule-output", "-fmodule-mapper", "-fmodules-cache-path", "-fcrash-diagnostics",
		// Diagnostics, and the options for the assembler and the linker, which begin alike
		"-W", "-R", "-pedantic", "--pedantic", "-fdiagnostics-", "-fcolor-diagnostics", "-fno-color-diagnostics", "-fmessage-length",
		"-fmax-errors", "-ferror-limit", "-fanalyzer", "-Xanalyzer", "-Xassembler", "-Xlinker", "-l", "-L", "-static-lib", "-fuse-ld", "-fuse-linker-plugin",
		// Work that follows the front end, or needs files of its own
		"-flto", "-fno-lto", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fwhole-program-vtables", "-fembed-bitcode", "-fplugin", "-fpass-plugin", "-wrapper",
		"--coverage", "-coverage", "-ftest-coverage", "-fprofile-", "-fcs-profile-", "-fauto-profile", "-fbranch-probabilities", "-fcoverage-",
		// Precompiled headers suit one compiler with one set of flags. The header itself is still included.
		"-include-pch", "-fpch-",
		// Paths and command lines in the output
		"-ffile-prefix-map", "-fdebug-prefix-map", "-fmacro-prefix-map", "-fdebug-compilation-dir", "-ffile-compilation-dir",
		"-frecord-", "-grecord-", "-frandom-seed", "-fworking-directory",
	}
)

func isIgnored(option string) bool {
	return ignoredFlags[option] || hasAnyPrefix(option, ignoredPrefixes)
}

// searchOptions name a folder of headers.
var searchOptions = []string{"-I", "-isystem", "-iquote", "-idirafter", "-iframework", "-cxx-isystem", "-F", "-isysroot", "--sysroot"}

// forcedOptions name a header that is read before the source.
var forcedOptions = []string{"-include", "-imacros"}

// preprocessorPrefixes begin the other options that only the preprocessor reads.
var preprocessorPrefixes = []string{
	"-D", "-U", "-A", "-iprefix", "-iwith", "-imultilib", "-ivfsoverlay", "-nostdinc", "-nostdlibinc", "-nobuiltininc", "-undef",
	"-stdlib=", "-finput-charset", "-Xpreprocessor",
}

// cutOption returns the option among those that a flag has, and its value, whether or not the two are one word.
func cutOption(flag Flag, options []string) (option, value string, found bool) {
	if len(flag) == 2 {
		return flag[0], flag[1], slices.Contains(options, flag[0])
	}
	for _, option := range options {
		if value, found := strings.CutPrefix(flag[0], option); found {
			if strings.HasPrefix(option, "--") {
				value = strings.TrimPrefix(value, "=")
			}
			return option, value, true
		}
	}
	return "", "", false
}

// SearchDir returns the folder of headers that a flag of [Invocation.Includes] names, if it does.
func (f Flag) SearchDir() (dir string, found bool) {
	if len(f) != 2 || !slices.Contains(searchOptions, f[0]) {
		return "", false
	}
	return f[1], strings.HasPrefix(f[1], "/")
}

// ForcedHeader returns the header that a flag of [Invocation.Includes] has read before the source, if it does.
func (f Flag) ForcedHeader() (path string, found bool) {
	if len(f) != 2 || !slices.Contains(forcedOptions, f[0]) {
		return "", false
	}
	return f[1], true
}
