package collect

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

// emitC returns the IR that clang's optimiser would receive for a unit.
func (c *collector) emitC(ctx context.Context, u *unit) ([]byte, error) {
	d, err := c.driverFor(ctx, u)
	if err != nil {
		return nil, err
	}
	v, err := c.viewOf(u)
	if err != nil {
		return nil, err
	}
	u.tool, u.refused = c.versionOf(ctx, u, d.words[0]), d.refused
	text, err := c.command(u,
		d.words,
		invocation.Words(optimising(d.flags)),
		v.includes(d.includes, d.isClang),
		v.prefixMaps("-ffile-prefix-map"),
		[]string{"-fdebug-compilation-dir=.", "-fno-crash-diagnostics", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-"},
		[]string{"-x", string(u.Language), v.path(u.Source)},
	).Output(ctx)
	if err != nil {
		return nil, v.explain(firstError(err))
	}
	return withSourceName(text, u.source), nil
}

// withSourceName replaces the lines that name a module, which no prefix map reaches.
func withSourceName(text []byte, name string) []byte {
	const key = "source_filename = "
	_, rest, found := bytes.Cut(text, []byte("\n"+key))
	if !found {
		return text
	}
	_, rest, _ = bytes.Cut(rest, []byte("\n"))
	return append([]byte(key+quoteIR(name)+"\n"), rest...)
}

func quoteIR(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%02X`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
