package scaffold

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

const cmakeCache = "CMakeCache.txt"

// A cmakeBuild is a build folder of CMake's, which need not exist yet.
type cmakeBuild struct {
	dir   string            // from the project's folder
	cache map[string]string // its settings; empty if it is not configured
}

// isOfLLVM goes by the project's name, since a plugin's build has some of LLVM's settings too.
func (b cmakeBuild) isOfLLVM() bool { return b.cache["CMAKE_PROJECT_NAME"] == "LLVM" }

// carried are the settings that another commit must be built with, for the two builds to be comparable.
var carried = []string{
	"CMAKE_BUILD_TYPE", "CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER", "CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "BUILD_SHARED_LIBS",
	"LLVM_ENABLE_ASSERTIONS", "LLVM_TARGETS_TO_BUILD", "LLVM_LINK_LLVM_DYLIB", "LLVM_USE_LINKER",
}

// placeOfLLVM matches the settings by which a project finds LLVM. Many have one of their own besides LLVM_DIR.
var placeOfLLVM = regexp.MustCompile(`^(\w+_)?LLVM_(INSTALL_)?(DIR|ROOT|PREFIX)$`)

// cmakeBuildAt reads the settings of a build folder.
func (p *project) cmakeBuildAt(dir string) cmakeBuild {
	b := cmakeBuild{dir: dir, cache: map[string]string{}}
	for line := range strings.Lines(p.read(path.Join(dir, cmakeCache))) {
		typed, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=") // as in NAME:TYPE=VALUE
		if name, _, ok := strings.Cut(typed, ":"); ok {
			b.cache[name] = value
		}
	}
	return b
}

// cmakeBuilds returns the folders that are configured, the shallowest first.
func (p *project) cmakeBuilds() []cmakeBuild {
	var builds []cmakeBuild
	for _, name := range p.files {
		if path.Base(name) == cmakeCache {
			builds = append(builds, p.cmakeBuildAt(path.Dir(name)))
		}
	}
	return builds
}

// cmakeBuildOf returns the folder in which a file is built, or else the project's first, or else a new one.
func (p *project) cmakeBuildOf(product string) cmakeBuild {
	// A build of LLVM may lie beside a plugin's own.
	builds := slices.DeleteFunc(p.cmakeBuilds(), cmakeBuild.isOfLLVM)
	for _, b := range builds {
		if strings.HasPrefix(product, b.dir+"/") {
			return b
		}
	}
	return append(builds, p.newBuild())[0]
}

// newBuild keeps out of a folder named build that has something else, since git will ignore it.
func (p *project) newBuild() cmakeBuild {
	if entries, _ := os.ReadDir(p.path("build")); len(entries) > 0 {
		return cmakeBuild{dir: "build-optbench"}
	}
	return cmakeBuild{dir: "build"}
}

// cmakeLines configure a build folder unless it is configured, so the user's own is never changed, and then build.
// The defaults are for a project that has no such folder yet.
func (p *project) cmakeLines(b cmakeBuild, source string, defaults map[string]string, target string) []string {
	settings := map[string]string{}
	if len(b.cache) == 0 {
		settings["CMAKE_BUILD_TYPE"] = "Release"
		maps.Copy(settings, defaults)
	}
	for name, value := range b.cache {
		if slices.Contains(carried, name) || (placeOfLLVM.MatchString(name) && !b.isOfLLVM()) {
			settings[name] = value
		}
	}
	configure := "test -f " + p.shellPath(path.Join(b.dir, cmakeCache)) + " || cmake -S " + p.shellPath(source) + " -B " + p.shellPath(b.dir)
	if generator := b.cache["CMAKE_GENERATOR"]; generator != "" {
		configure += " -G " + shellquote.Join(generator)
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if settings[name] != "" {
			configure += " \\\n  -D" + name + "=" + shellquote.Join(settings[name])
		}
	}
	// With no number, make would start every job at once.
	build := "cmake --build " + p.shellPath(b.dir) + ` --parallel "$(getconf _NPROCESSORS_ONLN)"`
	if target != "" {
		build += " --target " + target
	}
	return []string{configure, build}
}

// useCMake has a draft build with CMake.
func (p *project) useCMake(d *draft, b cmakeBuild, source string, defaults map[string]string, target string) {
	d.Build = p.cmakeLines(b, source, defaults, target)
	d.packages = append(d.packages, "cmake", "ninja-build")
	if b.dir != "." {
		d.products = append(d.products, b.dir+"/")
	}
}
