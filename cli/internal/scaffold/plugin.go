package scaffold

import (
	"cmp"
	"context"
	"debug/elf"
	"debug/macho"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// entryPoint is the function by which opt loads a pass plugin.
const entryPoint = "llvmGetPassPluginInfo"

var cxxExtensions = []string{".cpp", ".cc", ".cxx"}

// pluginSources returns the files of C++ that define the entry point.
func pluginSources(p *project) []string {
	defines := regexp.MustCompile(entryPoint + `\s*\(\s*(?:void)?\s*\)\s*\{`)
	return slices.DeleteFunc(p.withExtension(cxxExtensions...), func(name string) bool { return !defines.MatchString(p.read(name)) })
}

// builtPlugins returns the libraries that define it.
func builtPlugins(p *project) []string {
	return slices.DeleteFunc(p.withExtension(".so", ".dylib"), func(name string) bool {
		return path.Base(name) == ownPlugin || !definesEntryPoint(p.path(name))
	})
}

func definesEntryPoint(library string) bool {
	if file, err := elf.Open(library); err == nil {
		defer func() { _ = file.Close() }() // nothing was written
		symbols, _ := file.DynamicSymbols() // it may have none
		return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == entryPoint && s.Section != elf.SHN_UNDEF })
	}
	file, err := macho.Open(library)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	isEntry := func(s macho.Symbol) bool { return strings.TrimPrefix(s.Name, "_") == entryPoint && s.Sect != 0 }
	return file.Symtab != nil && slices.ContainsFunc(file.Symtab.Syms, isEntry)
}

func isPlugin(p *project) bool { return len(pluginSources(p)) > 0 || len(builtPlugins(p)) > 0 }

// A plugin is known by its source, its library, or both.
type plugin struct {
	source, library string
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// choosePlugin takes the first source, and the library that is named after it or else the first.
func choosePlugin(sources, libraries []string) plugin {
	var chosen plugin
	if len(libraries) > 0 {
		chosen.library = libraries[0]
	}
	for _, source := range sources {
		for _, library := range libraries {
			if strings.EqualFold(strings.TrimPrefix(stem(library), "lib"), stem(source)) {
				return plugin{source, library}
			}
		}
		chosen.source = cmp.Or(chosen.source, source)
	}
	return chosen
}

func draftPlugin(ctx context.Context, p *project) (draft, error) {
	sources, libraries := pluginSources(p), builtPlugins(p)
	chosen := choosePlugin(sources, libraries)
	if chosen == (plugin{}) {
		return draft{}, errors.New("no file of C++ or library here defines " + entryPoint + ", as a pass plugin does")
	}
	llvm, err := p.findToolchain(ctx, p.cmakeBuildOf(chosen.library))
	if err != nil {
		return draft{}, err
	}
	d := draft{
		Subject:  "a pass plugin for LLVM's opt",
		found:    fmt.Sprintf("Found a pass plugin in %s. The config uses LLVM %d.", cmp.Or(chosen.source, chosen.library), llvm.major),
		packages: []string{fmt.Sprintf("llvm-%d-dev", llvm.major)},
		ciNote:   fmt.Sprintf("If the image has no package of LLVM %d, add the repository of apt.llvm.org first.", llvm.major),
	}
	if max(len(sources), len(libraries)) > 1 {
		d.notes = append(d.notes, "There are more plugins here. Copy the last pipeline of the config for each.")
	}
	library, err := p.buildPlugin(&d, chosen, llvm)
	if err != nil {
		return d, err
	}
	p.addPluginPipelines(&d, llvm.tool("opt"), library, registeredPasses(p.read(chosen.source)))
	return d, p.addIRCorpus(&d)
}

// ownPlugin is the library's name where the project has not built one.
const ownPlugin = "optbench-plugin.so"

var cmakeLibrary = regexp.MustCompile(`(?i)\b(?:add_llvm_pass_plugin|add_llvm_library|llvm_add_library|add_library)\s*\(\s*([\w.+-]+)\s([^)]*)`)

// buildPlugin gives a draft its build, and returns the library that this makes.
func (p *project) buildPlugin(d *draft, chosen plugin, llvm toolchain) (string, error) {
	cmake := p.has("CMakeLists.txt")
	b := p.cmakeBuildOf(chosen.library)
	if cmake {
		p.useCMake(d, b, ".", map[string]string{"LLVM_DIR": llvm.cmakeDir}, "")
	}
	switch built := chosen.library != ""; {
	case !built && p.Build != "":
		return "", errors.New("with --build, build the plugin first, so that its library can be found")
	case built && (p.Build != "" || (cmake && strings.HasPrefix(chosen.library, b.dir+"/"))):
		return chosen.library, nil
	case built && !cmake && p.useBuildTool(d, chosen.library):
		return chosen.library, nil
	case chosen.source == "":
		d.Build = nil
		d.notes = append(d.notes, "Nothing here builds the plugin. A gate needs that: add `build` to the config.")
		return chosen.library, nil
	}
	library := path.Join(b.dir, ownPlugin)
	if cmake {
		// Where CMake puts a library is not known until it has.
		target := p.cmakeTarget(chosen.source)
		find := fmt.Sprintf("find %s -name %s -o -name %s -o -name %s", p.shellPath(b.dir),
			shellquote.Join(target+".so"), shellquote.Join("lib"+target+".so"), shellquote.Join(target+".dylib"))
		d.notes = append(d.notes, "The plugin is not built yet. If CMake needs options of yours, add them to `build` in the config.")
		d.Build = append(d.Build, fmt.Sprintf(`cp "$(%s)" %s`, find, p.shellPath(library)))
		return library, nil
	}
	d.Build = []string{"mkdir -p " + p.shellPath(b.dir), p.compileLine(chosen.source, library, llvm)}
	d.products = append(d.products, library)
	return library, nil
}

// cmakeTarget returns the library of which a source is a part. Where a variable names it, the source's name is a good guess.
func (p *project) cmakeTarget(source string) string {
	for _, name := range p.files {
		if path.Base(name) != "CMakeLists.txt" {
			continue
		}
		for _, call := range cmakeLibrary.FindAllStringSubmatch(p.read(name), -1) {
			if strings.Contains(call[2], path.Base(source)) {
				return call[1]
			}
		}
	}
	return stem(source)
}

// compileLine builds a plugin from its source and the files beside that, but for other plugins and programs.
func (p *project) compileLine(source, library string, llvm toolchain) string {
	words := []string{"c++ -O1 -shared -fPIC $(" + shellquote.Join(llvm.tool("llvm-config")) + " --cxxflags)"}
	if p.has("include") {
		words = append(words, "-I"+p.shellPath("include"))
	}
	standsAlone := regexp.MustCompile(entryPoint + `|\bint\s+main\s*\(`)
	for _, name := range p.withExtension(cxxExtensions...) {
		if name == source || (path.Dir(name) == path.Dir(source) && !standsAlone.MatchString(p.read(name))) {
			words = append(words, p.shellPath(name))
		}
	}
	return strings.Join(append(words, "-o", p.shellPath(library)), " ")
}

// A registeredPass is a name that a plugin adds to opt's -passes.
type registeredPass struct {
	name  string
	level string // Module, CGSCC, Function or Loop
}

// A parsing callback takes the name and then the manager, and compares the name with those of its passes.
var callbackOrName = regexp.MustCompile(`StringRef\s+\w+\s*,\s*(?:llvm::)?(Module|CGSCC|Function|Loop)PassManager\s*&|(?:[!=]=|\.equals\()\s*"([\w.-]+)"`)

// registeredPasses reads the names from a plugin's source.
func registeredPasses(source string) []registeredPass {
	var passes []registeredPass
	level, end := "", 0
	for _, at := range callbackOrName.FindAllStringSubmatchIndex(source, -1) {
		if at[2] >= 0 {
			level, end = source[at[2]:at[3]], endOfBody(source, at[1])
			continue
		}
		name := source[at[4]:at[5]]
		if at[0] < end && !slices.ContainsFunc(passes, func(p registeredPass) bool { return p.name == name }) {
			passes = append(passes, registeredPass{name, level})
		}
	}
	return passes
}

// endOfBody returns where the first braces after a place in C++ close.
func endOfBody(source string, from int) int {
	depth := 0
	for at := from; at < len(source); at++ {
		switch source[at] {
		case '{':
			depth++
		case '}':
			depth--
			if depth <= 0 {
				return at
			}
		}
	}
	return len(source)
}

// afterSROA runs a pass on values that are in registers, as nearly every pass expects.
var afterSROA = map[string]string{
	"Module": "function(sroa),%s", "CGSCC": "function(sroa),cgscc(%s)", "Function": "function(sroa,%s)", "Loop": "function(sroa,loop(%s))",
}

func (p *project) addPluginPipelines(d *draft, opt, library string, passes []registeredPass) {
	load := "-load-pass-plugin=" + p.inCheckout(library)
	with := func(name, text string) pipeline {
		return pipeline{Name: name, Command: optCommand(opt, load, "-passes="+text)}
	}
	without := func(text string) pipeline {
		const comment = "What the plugin gains is the difference from this: see `optbench compare --pipelines`."
		return pipeline{Name: "without-plugin", Comment: comment, Command: optCommand(opt, "-passes="+text)}
	}
	switch {
	case p.Passes != "":
		d.Pipelines = []pipeline{with("plugin", p.Passes)}
	case len(passes) == 0:
		d.Pipelines = []pipeline{without("default<O2>"), with("plugin", "default<O2>")}
		d.notes = append(d.notes, "Found no name of a pass, so only what the plugin adds to default<O2> runs. Name others after -passes= in the config.")
	default:
		d.Pipelines = []pipeline{without("function(sroa)")}
		for _, pass := range passes {
			d.Pipelines = append(d.Pipelines, with(pass.name, fmt.Sprintf(afterSROA[pass.level], pass.name)))
		}
	}
}
