package provenance

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
)

// A file is one that the commands or the build name.
type file struct {
	conditions.File
	path   string // absolute
	inTree string // from the root, if that is where it lies once links are followed
	stamp  stamp
}

// A scanner reads commands and scripts for the files and the variables that they may use.
// It parses no language: any word may name a file, and one too many only costs a measurement.
type scanner struct {
	*Watch
	files     []*file
	variables map[string]bool
	written   strings.Builder // all that it has read, with no variable expanded
}

// Variables that are read with no script naming them.
var (
	loaderVariables = []string{"LD_PRELOAD", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONPATH"}
	buildVariables  = []string{"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "MAKEFLAGS", "GOFLAGS", "GOEXPERIMENT", "RUSTFLAGS"}
)

// passingVariables differ from one shell or job to the next. What PATH decides is in the files that are found.
var passingVariables = []string{"PATH", "PWD", "OLDPWD", "SHLVL", "TMPDIR", "GOWORK", "_"}

func (w *Watch) scanCommands(ctx context.Context, commands []engine.Command) *scanner {
	s := &scanner{Watch: w, variables: map[string]bool{}}
	for _, c := range commands {
		if c.Own == "" {
			s.addCommand(c.Words, conditions.Program)
			s.addVariables(loaderVariables)
		}
	}
	s.addScripts(0, conditions.Helper)
	s.addLibraries(ctx)
	return s
}

// Digest stands for all that some of the commands run and read, and for the running program. It is empty if that is not known.
func (w *Watch) Digest(ctx context.Context, commands []engine.Command) conditions.Digest {
	found := w.scanCommands(ctx, commands)
	digests := []conditions.Digest{w.record.Tracker.Digest}
	for _, f := range found.files {
		digests = append(digests, f.Digest)
	}
	if digests[0] == "" || slices.Contains(digests, tooLarge) || ctx.Err() != nil {
		return ""
	}
	variables := digestVariables(slices.Sorted(maps.Keys(found.variables)), w.options.Env)
	return format(xxhash.Sum64String(fmt.Sprint(digests, variables)))
}

func (w *Watch) scan(ctx context.Context) *scanner {
	s := w.scanCommands(ctx, w.options.Commands)
	if build, first := w.options.Config.Build, len(s.files); len(build) > 0 {
		s.addCommand(build, conditions.BuildTool)
		s.addVariables(buildVariables)
		s.addScripts(first, conditions.BuildTool)
	}
	for _, f := range s.files {
		if f.IsCode() && f.inTree == "" {
			f.Version = llvmVersion(ctx, f.path)
		}
	}
	return s
}

func (s *scanner) addVariables(names []string) {
	for _, name := range names {
		if !slices.Contains(passingVariables, name) {
			s.variables[name] = true
		}
	}
}

func (s *scanner) addCommand(words []string, role conditions.Role) {
	words = config.Expand(words, append(s.options.Config.Places(s.Root), config.In, os.DevNull, config.Out, os.DevNull)...)
	s.written.WriteString(strings.Join(words, " "))
	for _, word := range words {
		// As a whole, since it may be a path with spaces, or an option that ends in one.
		s.addWord(word, role)
		s.addWord(word[strings.Index(word, "=")+1:], role)
	}
	for _, word := range words {
		s.addText(word, role)
	}
}

// addScripts reads each script among the files from the first on, and so those that they add too.
func (s *scanner) addScripts(first int, role conditions.Role) {
	const most = 200 // lest a script that names all of /usr/bin leads everywhere
	for i, read := first, 0; i < len(s.files) && read < most; i++ {
		text, ok := readScript(s.files[i].path)
		if !ok {
			continue
		}
		read++
		text = comment.ReplaceAllString(text, "")
		s.addVariables(capitals.FindAllString(text, -1)) // as in os.environ["LEVEL"]
		s.addNeighbours(s.files[i], s.addText(text, role), role)
	}
}

var (
	comment     = regexp.MustCompile(`(?m)^\s*#(?:[^!].*)?$`)
	capitals    = regexp.MustCompile(`\b[A-Z][A-Z0-9_]{2,}\b`)
	variable    = regexp.MustCompile(`\$\{?([A-Za-z_]\w*)\}?`)
	redirection = regexp.MustCompile(`>\s*["']?[^\s;|&()<>]+`)
	quoted      = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'`)
)

// addText adds what a script or a line for a shell names, and returns its words.
func (s *scanner) addText(text string, role conditions.Role) (words []string) {
	s.written.WriteString(text)
	text = redirection.ReplaceAllString(text, " ") // what is written is no input
	text = variable.ReplaceAllStringFunc(text, s.expand)
	for _, phrase := range quoted.FindAllString(text, -1) {
		words = append(words, phrase[1:len(phrase)-1])
	}
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(text)
	words = append(words, strings.FieldsFunc(unquoted, func(c rune) bool {
		return unicode.IsSpace(c) || strings.ContainsRune("=,:;|&<>()[]{}`!@", c)
	})...)
	slices.Sort(words)
	words = slices.Compact(words)
	for _, word := range words {
		s.addWord(word, role)
	}
	return words
}

func (s *scanner) expand(mention string) string {
	name := strings.Trim(mention, "${}")
	s.addVariables([]string{name})
	switch {
	case name == "PWD":
		return s.Root
	case slices.Contains(passingVariables, name):
		return os.DevNull
	}
	value, _ := getenv(s.options.Env, name)
	return value
}

// addNeighbours adds what a script may find beside itself, by $(dirname "$0") or by an import.
func (s *scanner) addNeighbours(script *file, words []string, role conditions.Role) {
	resolved, _ := filepath.EvalSymlinks(script.path)
	for _, word := range words {
		beside := filepath.Join(filepath.Dir(resolved), word)
		for _, path := range []string{beside, beside + filepath.Ext(resolved)} {
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				s.add(path, role)
			}
		}
	}
}

var pathOption = regexp.MustCompile(`^(?:-[A-Za-z]?|@)(\.{0,2}/.*)`) // as in -I/usr/include

func (s *scanner) addWord(word string, role conditions.Role) {
	word = pathOption.ReplaceAllString(word, "$1")
	if rest, found := strings.CutPrefix(word, "~/"); found {
		word = filepath.Join(s.expand("HOME"), rest)
	}
	if at := strings.IndexAny(word, "*?$"); at >= 0 {
		word, _ = filepath.Split(word[:at]) // any file of the folder may be meant
	}
	if strings.Trim(word, "./") == "" || strings.ContainsAny(word, "\n\x00") {
		return
	}
	if filepath.IsAbs(word) {
		s.addAbsolute(filepath.Clean(word), role)
		return
	}
	if !strings.Contains(word, "/") && locate(s.Root, word) != "" {
		s.add(word, role)
		if word == "make" {
			s.addWord("Makefile", role)
		}
	}
	if path := filepath.Join(s.Root, word); stampOf(path) != (stamp{}) {
		s.add(path, role)
	}
}

// addAbsolute records, of a path that is absent, the first name that is missing, since a file may appear there.
// It leaves out a name that came from a variable, which may be a secret.
func (s *scanner) addAbsolute(path string, role conditions.Role) {
	absent := func(path string) bool { return stampOf(path) == stamp{} }
	for absent(filepath.Dir(path)) && path != "/" {
		path = filepath.Dir(path)
	}
	if !absent(path) || strings.Contains(s.written.String(), filepath.Base(path)) {
		s.add(path, role)
	}
}

// locate returns the path of a [conditions.File], by its name.
func locate(root, name string) string {
	switch {
	case filepath.IsAbs(name):
		return name
	case strings.Contains(name, "/"):
		return filepath.Join(root, name)
	}
	path, _ := process.Find(root, name)
	return path
}

var device = regexp.MustCompile(`^/(?:proc|sys|dev)(?:/|$)`)

// systemFolder matches those that nearly every configure script names, as places to search or to install in. They are too large to digest.
var systemFolder = regexp.MustCompile(`^(?:/usr(?:/local)?)?(?:/(?:s?bin|lib(?:32|64)?|include|share|etc|tmp))?$`)

// add takes an absolute path or the name of a program.
func (s *scanner) add(name string, role conditions.Role) {
	f := &file{path: locate(s.Root, name)}
	if relative, inside := (git.Repo{Root: s.Root}).Relative(name); inside {
		name = "./" + relative
	}
	ignored := device.MatchString(name) || (role == conditions.BuildTool && systemFolder.MatchString(name))
	if ignored || slices.ContainsFunc(s.files, func(known *file) bool { return known.Name == name }) {
		return
	}
	resolved, _ := filepath.EvalSymlinks(f.path)
	f.inTree, _ = git.Repo{Root: s.Root}.Relative(cmp.Or(resolved, f.path))
	info, err := os.Stat(f.path)
	isFile := err == nil && info.Mode().IsRegular()
	if f.inTree != "" && !isFile {
		return // the tree is watched as a whole
	}

	isCode := isFile && (info.Mode()&0o111 != 0 || slices.Contains(codeSuffixes, filepath.Ext(f.path)))
	if !isCode && role != conditions.BuildTool {
		role = conditions.Data
	}
	f.Name, f.Role = name, role
	f.stamp, f.Digest = digestPath(f.path)
	s.files = append(s.files, f)
}

var (
	scriptSuffixes = []string{".sh", ".bash", ".py", ".pl", ".rb", ".js", ".lua", ".mk"}
	codeSuffixes   = append([]string{".so", ".dylib", ".jar", ".wasm"}, scriptSuffixes...)
)

func readScript(path string) (text string, ok bool) {
	const longest = 256 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return "", false
	}
	data, _ := os.ReadFile(path) // what cannot be read cannot be run
	named := slices.Contains(scriptSuffixes, filepath.Ext(path)) || filepath.Base(path) == "Makefile"
	return string(data), named || bytes.HasPrefix(data, []byte("#!"))
}
