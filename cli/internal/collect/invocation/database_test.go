package invocation

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// folderWith returns the real path of a new folder that has the files.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := RealDir("/", t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// describe gives the compiler, language, source, flags and includes on one line, with $ for dir.
func describe(all []Invocation, dir string) string {
	var lines []string
	for _, in := range all {
		parts := []string{in.Compiler, string(in.Language), in.Source, strings.Join(Words(in.Flags), ","), strings.Join(Words(in.Includes), ",")}
		if in.Fault != nil {
			parts = []string{in.Fault.Error()}
		}
		lines = append(lines, strings.Join(parts, "|"))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), dir, "$")
}

func TestCommands(t *testing.T) {
	for _, test := range []struct{ name, command, want string }{
		{"plain", `gcc -O1 -Wall -c a.c -o a.o`, `gcc|c|$/a.c|-O1|`},
		{"quotes", `gcc -DA=\"x\" "-DB=\"y z\n\"" '-DC=$d\t' -DF(x)=#x -D E a.c`, `gcc|c|$/a.c||-DA="x",-DB="y z\n",-DC=$d\t,-DF(x)=#x,-D,E`},
		{"search paths", `gcc -Iinc -I ../x/.. -isystem /s --sysroot=/r -I=/in -include flags.rsp -include found.h a.c`,
			`gcc|c|$/a.c||-I,$/inc,-I,PARENT,-isystem,/s,--sysroot,/r,-I=/in,-include,$/flags.rsp,-include,found.h`},
		{"outputs", `gcc -MD -MT a.o -MF a.d -MJa.json -oa.o -save-temps=obj --coverage -gsplit-dwarf -fstack-usage -flto -g a.c`, `gcc|c|$/a.c|-g|`},
		{"relayed", `gcc -Wp,-MMD,a.d,-DX,-U,Y -Xpreprocessor -MD -Xpreprocessor b.d -Xclang -fno-pch-timestamp a.c`, `gcc|c|$/a.c|-Xclang,-fno-pch-timestamp|-DX,-U,Y`},
		{"precompiled", `clang -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h a.c`, `clang|c|$/a.c||-include,p.h`},
		{"values", `gcc --param max=1 -target x-y -Xlinker b.c -install_name @rpath/z a.c`, `gcc|c|$/a.c|--param,max=1,-target,x-y|`},
		{"launchers", `/bin/ccache debug=true distcc tools/gcc-12 a.c`, `$/tools/gcc-12|c|$/a.c||`},
		{"implied compiler", `distcc -c a.c`, `cc|c|$/a.c||`},
		{"unknown launcher", `memoize g++ a.c`, `g++|c++|$/a.c||`},
		{"shell", `cd sub && env PATH= gcc -I. ../a.c && strip -g a.o`, `gcc|c|$/a.c||-I,$/sub`},
		{"language", `gcc -xc++ a.c -x c b.c`, `gcc|c++|$/a.c||`},
		{"responses", `gcc @flags.rsp a.c`, `gcc|c|$/a.c|-O3,-fwrapv|-DS=a b`},
		{"circular response", `gcc @self.rsp a.c`, `the response file self.rsp includes itself`},
		{"lost response", `gcc @lost.rsp a.c`, `a response file cannot be read: open $/lost.rsp: no such file or directory`},
		{"assembly", `gcc -x assembler-with-cpp a.c`, `it is not C or C++`},
		{"msvc", `cl.exe /c a.c`, `the options of MSVC are not supported`},
		{"header", `gcc -x c-header a.c`, `no code`},
		{"preprocessing", `gcc -E a.c`, `no code`},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := folderWith(t, map[string]string{"flags.rsp": "\uFEFF-O3\r\n\"-DS=a b\" @more.rsp\r\n", "more.rsp": "-fwrapv", "self.rsp": "@self.rsp"})
			found, err := entry{Directory: ".", File: "a.c", Command: test.command}.invocations(dir)
			if err != nil {
				t.Fatal(err)
			}
			got := describe(found, dir)
			if len(found) == 0 {
				got = "no code"
			}
			if diff := cmp.Diff(strings.ReplaceAll(test.want, "PARENT", filepath.Dir(dir)), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDatabaseInAnyEncodingAndThroughALink(t *testing.T) {
	text, err := json.Marshal([]entry{{Directory: "obj", File: "../é.c", Arguments: []string{"cc", `-DQ="a b"`, "../é.c"}, Command: "unused"}})
	if err != nil {
		t.Fatal(err)
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range []string{string(text), "\uFEFF" + string(text), string(wide)} {
		dir, other := folderWith(t, map[string]string{databaseName: data}), t.TempDir()
		if err := os.Symlink(filepath.Join(dir, databaseName), filepath.Join(other, databaseName)); err != nil {
			t.Fatal(err)
		}
		found, err := ReadDatabase(other)
		if got := describe(found, dir); err != nil || got != `cc|c|$/é.c||-DQ="a b"` {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func TestBadDatabase(t *testing.T) {
	const good = `{"directory": ".", "file": "a.c", "command": "cc a.c"}`
	for text, want := range map[string]string{
		"":                                    ":1:1: this is not JSON",
		"[" + good + ",\n]":                   ":2:1: this is not JSON",
		"[" + good + "] []":                   ":1:58: this is not JSON",
		" " + good:                            ":1:2: a compilation database is an array",
		"[]":                                  " lists no command",
		"[\x00]\x00":                          ":1:2: this line has a NUL byte",
		"[\n\"é\xe9\"]":                       ":2:3: this is not UTF-8",
		"[" + good + ",\n  7]":                ":2:3: entry 2: it must be an object",
		`[{"file": "a.c"}]`:                   `:1:2: entry 1: it has no "directory"`,
		`[{"directory": "."}]`:                `it has no "file"`,
		`[{"file": 1}]`:                       `"file" must be a string`,
		`[{"arguments": "cc"}]`:               `"arguments" must be an array of strings`,
		`[{"directory": ".", "file": "a.c"}]`: `it has neither "command" nor "arguments"`,
		`[{"directory": ".", "file": "a.c", "command": "cc 'a.c"}]`: `"command": Unterminated single-quoted string`,
	} {
		_, err := ReadDatabase(folderWith(t, map[string]string{databaseName: text}))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
