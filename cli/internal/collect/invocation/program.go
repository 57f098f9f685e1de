package invocation

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/process"
)

// ccName matches the drivers that take GCC's options. Its groups are the prefix and the driver.
var ccName = regexp.MustCompile(`^(?:(.+)-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+|tcc|icc|icpc|icx|icpx)(?:-?[0-9][0-9.]*)?(?:-posix|-win32)?$`)

// launchers take a compiler's command line as their arguments, and may never start it.
var launchers = []string{"ccache", "sccache", "buildcache", "distcc", "icecc", "cachepot"}

func isCC(program string) bool { return ccName.MatchString(filepath.Base(program)) }

func isRustc(program string) bool { return filepath.Base(program) == "rustc" }

func isLauncher(program string) bool { return slices.Contains(launchers, filepath.Base(program)) }

// withoutLaunchers returns a command from its compiler on.
func withoutLaunchers(words []string) []string {
	for len(words) > 1 && isLauncher(words[0]) {
		words = words[1:]
		for len(words) > 1 && setting.MatchString(words[0]) {
			words = words[1:]
		}
		if strings.HasPrefix(words[0], "-") { // distcc's compiler may be left out
			return append([]string{"cc"}, words...)
		}
	}
	return words
}

// setting matches NAME=VALUE.
var setting = regexp.MustCompile(`^[A-Za-z_]\w*=`)

// Target returns the triple in the name of a cross compiler such as aarch64-linux-gnu-gcc, or "".
func (in *Invocation) Target() string {
	parts := ccName.FindStringSubmatch(filepath.Base(in.Compiler))
	if parts == nil {
		return ""
	}
	prefix := parts[1]
	if prefix == "avr" || strings.Contains(prefix, "-") { // musl-gcc names no target
		return prefix
	}
	return ""
}

// locate returns the path of a program as the build found it, or else its bare name.
// Links are kept, since a driver goes by the name that it is called by.
func locate(program, dir string, env []string) string {
	if path := realFile(dir, program); strings.Contains(program, "/") && !leadsToLauncher(path) {
		return path
	}
	name := filepath.Base(program)
	for _, folder := range filepath.SplitList(getenv(env, "PATH")) {
		if path, err := process.Find(dir, filepath.Join(RealDir(dir, folder), name)); err == nil && !leadsToLauncher(path) {
			return path
		}
	}
	return name
}

// leadsToLauncher tells a link such as /usr/lib/ccache/gcc, which stands for the next gcc on PATH.
func leadsToLauncher(path string) bool { return isLauncher(RealDir("/", path)) }
