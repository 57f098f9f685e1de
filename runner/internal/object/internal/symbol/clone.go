package symbol

import (
	"regexp"
	"strings"
)

// A Derivation says which function a compiler made a symbol from.
type Derivation struct {
	Parent string
	// Late says that a code generator made it, so that it is no function in LLVM IR.
	Late bool
	// Doubtful says that a programmer could have written the name, as in Go's
	// pkg.cold. It is then derived only if the parent is there too.
	Doubtful bool
}

// Suffixes by their word. With a number they cannot be names in Go, Rust or C.
var (
	numberedSuffixes = map[string]Derivation{
		"cold": {}, "constprop": {}, "isra": {}, "part": {}, "clone": {}, "lto_priv": {}, "localalias": {},
		"llvm": {}, "specialized": {}, "__uniq": {}, "memprof": {},
		"__part": {Late: true},
	}
	bareSuffixes = map[string]Derivation{
		"cold": {Late: true, Doubtful: true}, "eh": {Late: true, Doubtful: true},
		"localalias": {Doubtful: true},
	}
)

// Names that hold their parent's, as Microsoft's exception handling has them.
var wrappers = []struct {
	pattern *regexp.Regexp
	late    bool
}{
	{regexp.MustCompile(`^\?(?:dtor|catch|fin|filt)\$\d+@\?0\?(.+)@4HA$`), true},
	{regexp.MustCompile(`^__ehhandler\$(.+)$`), true},
	{regexp.MustCompile(`^__(?:unwindfunclet|catch)\$(.+)\$\d+$`), true},
	{regexp.MustCompile(`^\?(?:fin|filt)\$\d+@0@(\w+)@@$`), false},
}

// Derive undoes the last step by which a compiler made this name, if one did.
func Derive(name string) (Derivation, bool) {
	switch name { // WebAssembly's main has a fixed type, so the user's is renamed
	case "__original_main":
		return Derivation{Parent: "main", Late: true}, true
	case "__main_void", "__main_argc_argv":
		return Derivation{Parent: "main"}, true
	}
	if strings.Contains(name, "$") && (name[0] == '?' || strings.HasPrefix(name, "__")) {
		for _, w := range wrappers {
			if match := w.pattern.FindStringSubmatch(name); match != nil {
				return Derivation{Parent: match[1], Late: w.late}, true
			}
		}
	}
	suffixes := bareSuffixes
	stem, numbered := CutNumber(name)
	if numbered {
		suffixes = numberedSuffixes
	}
	dot := strings.LastIndexByte(stem, '.')
	if dot < 1 {
		return Derivation{}, false
	}
	d, ok := suffixes[stem[dot+1:]]
	d.Parent = stem[:dot]
	return d, ok
}

// MaxDerivations bounds a chain such as f.part.0.isra.0.cold.
const MaxDerivations = 16

// Root returns the name of the function that a symbol seems to come from.
func Root(name string) string {
	for range MaxDerivations {
		d, ok := Derive(name)
		if !ok {
			break
		}
		name = d.Parent
	}
	return name
}

// Unnumbered drops the numbers from the suffixes of clones: f.part.0.isra.7 gives f.part.isra.
func Unnumbered(name string) string {
	suffixes := ""
	for range MaxDerivations {
		d, ok := Derive(name)
		if !ok || !strings.HasPrefix(name, d.Parent+".") {
			break
		}
		word, _ := CutNumber(name[len(d.Parent):])
		name, suffixes = d.Parent, word+suffixes
	}
	return name + suffixes
}

// CutNumber drops a dot and digits from the end of a name.
func CutNumber(name string) (stem string, found bool) {
	stem = strings.TrimRight(name, "0123456789")
	if len(stem) == len(name) || len(stem) < 2 || !strings.HasSuffix(stem, ".") {
		return name, false
	}
	return stem[:len(stem)-1], true
}

// IsOutlined says whether LLVM made this function of code that several others had in common.
func IsOutlined(name string) bool {
	return strings.HasPrefix(name, "OUTLINED_FUNCTION_")
}
