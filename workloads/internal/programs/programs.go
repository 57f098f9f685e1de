// Package programs holds small, well-known programs in the styles of managed
// languages' front ends. They were written for this workload, so they are synthetic.
//
// Each folder is a language, and each file in it a program that becomes one module.
package programs

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/optbench/optbench/workloads/internal/jit"
	"github.com/optbench/optbench/workloads/internal/script"
	"github.com/optbench/optbench/workloads/internal/target"
)

//go:embed python javascript swift csharp
var files embed.FS

// languages gives, for each folder, what turns one of its files into the text of a module.
var languages = map[string]func(name, source string) ([]byte, error){
	"python":     scripted(script.Python),
	"javascript": scripted(script.JavaScript),
	"swift":      verbatim,
	"csharp":     verbatim,
}

// Files lists the programs, in order.
func Files() []string {
	names, _ := fs.Glob(files, "*/*") // the pattern is well formed
	return names
}

// Module returns the name and the text of the module for one of [Files].
func Module(file string) (name string, text []byte, err error) {
	source, err := files.ReadFile(file)
	if err != nil {
		return "", nil, err
	}
	name = strings.TrimSuffix(file, path.Ext(file))
	text, err = languages[path.Dir(file)](name, string(source))
	return name, text, err
}

// verbatim gives a target to a program that is written as IR.
func verbatim(name, source string) ([]byte, error) {
	header, err := target.NewModule(name).Text()
	return append(append(header, '\n'), source...), err
}

func scripted(language script.Language) func(name, source string) ([]byte, error) {
	return func(name, source string) ([]byte, error) {
		m := target.NewModule(name)
		functions, err := script.New(m.Module, language).Load(name, source)
		if err != nil {
			return nil, err
		}
		for _, fn := range functions {
			jit.Compile(m, fn)
		}
		return m.Text()
	}
}
