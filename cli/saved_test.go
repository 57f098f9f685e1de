package cli_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/optbench/optbench/internal/testenv"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	params := trackingParams(t, "saved")
	params.Cmds["resave"], params.Cmds["commit"] = resave, commit
	params.Files, params.Dir = []string{"testdata/saved/text.txtar"}, ""
	t.Run("plain", func(t *testing.T) { testscript.Run(t, params) })
	t.Run("llvm", func(t *testing.T) {
		testenv.LLVM(t, "llvm-as")
		params.Files = []string{"testdata/saved/bitcode.txtar"}
		testscript.Run(t, params)
	})
}

// resave FROM TO FORM... copies a file, and changes it in each of the ways.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	for _, form := range args[2:] {
		var packed bytes.Buffer
		var err error
		switch form {
		case "crlf":
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case "bom":
			text = "\uFEFF" + text
		case "tabs":
			text = strings.ReplaceAll(text, "  ", "\t")
		case "indent":
			text = "   " + strings.ReplaceAll(text, "\n", "\n   ")
		case "utf-16":
			text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		case "gzip":
			w := gzip.NewWriter(&packed)
			_, err = w.Write([]byte(text))
			err = errors.Join(err, w.Close())
			text = packed.String()
		case "zstd":
			text = string(zstd.EncodeTo(nil, []byte(text)))
		default:
			ts.Fatalf("there is no form %q", form)
		}
		ts.Check(err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o666))
}
