package collect

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

// A project holds the places that all its sources share: its root, and its build folder if that is apart.
type project struct{ places places }

// findProject works out the root, unless one is given.
func findProject(invocations []invocation.Invocation, root string) (project, error) {
	here, err := os.Getwd()
	if err != nil {
		return project{}, err
	}
	var found places
	if root != "" {
		found = found.with(invocation.RealDir(here, root), "")
	}
	var workDirs, sourceDirs []string
	for _, in := range invocations {
		if packagePlaces(&in) == nil {
			workDirs = append(workDirs, in.Dir)
			sourceDirs = append(sourceDirs, filepath.Dir(in.Source))
		}
	}
	if len(workDirs) == 0 {
		return project{found}, nil
	}
	build, roots := findFolders(mainDir(workDirs), sourceDirs)
	if root == "" {
		for _, dir := range roots {
			found = found.with(dir, "")
		}
	}
	if build != "" {
		found = found.with(build, "build")
	}
	return project{found}, nil
}

// findFolders returns the build folder, or "" for a build among the sources, and the names of the root.
func findFolders(workDir string, sourceDirs []string) (build string, roots []string) {
	if build, home := findCMakeFolders(workDir); home != "" {
		// The sources that CMake generates include others by the name that it was given, links and all.
		roots = []string{invocation.RealDir(build, home), home}
		if slices.Contains(roots, build) {
			return "", roots
		}
		return build, roots
	}
	build, isMarked := findAbove(workDir, "config.status", "meson-info")
	if !isMarked {
		build = workDir
	}
	outside := slices.DeleteFunc(slices.Clone(sourceDirs), func(dir string) bool { return within(build, dir) })
	mostAreOutside := 2*len(outside) > len(sourceDirs)
	if mostAreOutside || (isMarked && len(outside) > 0) {
		return build, []string{mainDir(outside)}
	}
	return "", []string{mainDir(append(sourceDirs, build))}
}

// findCMakeFolders returns the top of CMake's build folder and of its sources, or "" for both.
func findCMakeFolders(workDir string) (build, home string) {
	const cacheName = "CMakeCache.txt"
	build, found := findAbove(workDir, cacheName)
	if !found {
		return "", ""
	}
	cache, _ := os.ReadFile(filepath.Join(build, cacheName)) // without it, the sources show where the root is
	for line := range strings.Lines(string(cache)) {
		value, found := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "CMAKE_HOME_DIRECTORY:INTERNAL=")
		if found && filepath.IsAbs(value) {
			return build, filepath.Clean(value)
		}
	}
	return "", ""
}

// findAbove returns the nearest folder, from dir upwards, that holds one of the names.
func findAbove(dir string, names ...string) (string, bool) {
	for ; !isShared(dir); dir = filepath.Dir(dir) {
		for _, name := range names {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return dir, true
			}
		}
	}
	return "", false
}

// mainDir is [commonDir] without the outliers, such as /usr/src/googletest, that would make it a shared folder.
func mainDir(dirs []string) string {
	common := commonDir(dirs)
	if !isShared(common) {
		return common
	}
	byChild := map[string][]string{}
	for _, dir := range dirs {
		child, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(dir, common), "/"), "/")
		byChild[child] = append(byChild[child], dir)
	}
	largest := slices.MaxFunc(slices.Sorted(maps.Keys(byChild)), func(a, b string) int { return cmp.Compare(len(byChild[a]), len(byChild[b])) })
	if largest == "" {
		return common
	}
	return mainDir(byChild[largest])
}

// isShared reports whether a folder is one that holds unrelated projects: the home or temporary folder, or one above.
func isShared(dir string) bool {
	home, _ := os.UserHomeDir() // "" is within nothing
	return dir == "/" || within(dir, home) || within(dir, os.TempDir())
}

// placesOf returns a name for each folder that a compilation reads, apart from those of the system.
func (p project) placesOf(in *invocation.Invocation) places {
	all := packagePlaces(in)
	if all == nil {
		all = p.places
	}
	if !all.hold(in.Source) {
		all = all.with(filepath.Dir(in.Source), "external")
	}
	for _, flag := range in.Includes {
		dir, found := flag.SearchDir()
		if header, isForced := flag.ForcedHeader(); isForced {
			dir, found = filepath.Dir(header), filepath.IsAbs(header)
		}
		if found && !all.hold(dir) && !isShared(dir) && !within("/usr", dir) {
			all = all.with(dir, "include")
		}
	}
	return all
}

// packagePlaces returns nil unless the source is part of a Cargo package. That is named
// for itself, whether it lies in the workspace, beside it, or in the registry's cache.
func packagePlaces(in *invocation.Invocation) places {
	name := in.Getenv("CARGO_PKG_NAME") + "-" + in.Getenv("CARGO_PKG_VERSION")
	if !filepath.IsLocal(name) {
		return nil
	}
	var all places
	for _, p := range []place{{in.Getenv("CARGO_MANIFEST_DIR"), name}, {in.Getenv("OUT_DIR"), name + "/out"}} {
		if filepath.IsAbs(p.dir) {
			all = all.with(invocation.RealDir(in.Dir, p.dir), p.name).with(filepath.Clean(p.dir), p.name)
		}
	}
	if !all.hold(in.Source) {
		return nil
	}
	return all.with(in.Dir, "") // the workspace
}
