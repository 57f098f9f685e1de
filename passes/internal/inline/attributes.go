package inline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// An agreement says what one function's attribute asks of the other function.
type agreement uint8

const (
	demand  agreement = 1 << iota // code that has it needs it in its new place
	liberty                       // a function that has it may take in only code that has it too
	both    = demand | liberty
)

func agreementOf(name string) agreement {
	switch name {
	case "strictfp", "safestack", "shadowcallstack", "nossp", "noprofile", "denormal_fpenv", `"denormal-fp-math"`, `"denormal-fp-math-f32"`,
		`"target-cpu"`, `"use-soft-float"`, `"sign-return-address"`:
		return both
	case "null_pointer_is_valid", "ssp", "sspstrong", "sspreq", "speculative_load_hardening", "noimplicitfloat", "noredzone",
		`"probe-stack"`, `"no-jump-tables"`, `"no-builtins"`:
		return demand
	case `"unsafe-fp-math"`, `"no-nans-fp-math"`, `"no-infs-fp-math"`, `"no-signed-zeros-fp-math"`, `"approx-func-fp-math"`, `"less-precise-fpmad"`:
		return liberty
	}
	switch {
	case strings.HasPrefix(name, "sanitize_"), strings.HasPrefix(name, `"aarch64_`):
		return both
	case strings.HasPrefix(name, `"no-builtin-`):
		return demand
	}
	return 0
}

// areCompatible reports whether the callee's code means the same, and can be compiled, under the attributes of f.
func areCompatible(f *ir.Func, callee *summary) bool {
	own, other := f.Attrs(), callee.body.Attrs()
	return honours(own, other, demand) && honours(other, own, liberty) && hasFeatures(f, callee)
}

// honours reports whether x has all of y's attributes of one kind.
func honours(x, y *ir.AttrSet, kind agreement) bool {
	return !slices.ContainsFunc(y.All(), func(a ir.Attr) bool {
		return agreementOf(a.Name)&kind != 0 && a.Arg != `="false"` && !slices.Contains(x.All(), a)
	})
}

// baselines are the features that every processor of an architecture has, and that a function need not list.
var baselines = map[string][]string{
	"x86_64":  {"+cmov", "+cx8", "+fxsr", "+mmx", "+sse", "+sse2", "+x87"},
	"aarch64": {"+fp-armv8", "+neon"},
	"arm64":   {"+fp-armv8", "+neon"},
}

func hasFeatures(f *ir.Func, callee *summary) bool {
	own, _ := f.Attrs().Find(`"target-features"`)
	other, _ := callee.body.Attrs().Find(`"target-features"`)
	if own == other {
		return true
	}
	if callee.passesVectors { // the features decide in which registers
		return false
	}
	architecture, _, _ := strings.Cut(f.Module.Triple, "-")
	listed, needed := strings.Split(strings.Trim(own.Arg, `="`), ","), strings.Split(strings.Trim(other.Arg, `="`), ",")
	for _, feature := range needed {
		implied := slices.Contains(baselines[architecture], feature) && !slices.Contains(listed, "-"+feature[1:])
		if feature != "" && !implied && !slices.Contains(listed, feature) {
			return false
		}
	}
	// The callee's code may need a feature that it has by default.
	return !slices.ContainsFunc(listed, func(feature string) bool {
		return strings.HasPrefix(feature, "-") && !slices.Contains(needed, feature)
	})
}

const vectorWidth = `"min-legal-vector-width"`

// mergeAttrs leaves the function only what is true of the callee's code as well.
func (p *inliner) mergeAttrs(callee *ir.Func) {
	m := p.Module
	sig := *m.Signature(cmp.Or(p.BottomUp.Sig, m.GlobalInfo(p.Func.Global).Sig))
	attrs := sig.Func
	if attrs == callee.Signature().Func {
		return
	}
	if callee.Attrs().Facts&(ir.MustProgress|ir.WillReturn) == 0 {
		attrs = m.WithoutAttrs(attrs, func(a ir.Attr) bool { return a.Name == "mustprogress" })
	}
	if own, limited := m.AttrSet(attrs).Find(vectorWidth); limited {
		switch other, limitedToo := callee.Attrs().Find(vectorWidth); {
		case !limitedToo:
			attrs = m.WithoutAttrs(attrs, func(a ir.Attr) bool { return a == own })
		case width(other) > width(own):
			attrs = m.WithAttrs(attrs, other)
		}
	}
	if attrs != sig.Func {
		sig.Func = attrs
		p.BottomUp.Sig = m.InternSig(sig)
	}
}

func width(a ir.Attr) int {
	bits, _ := strconv.Atoi(strings.Trim(a.Arg, `="`)) // 0 if there is none
	return bits
}
