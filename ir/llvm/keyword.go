package llvm

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A keyword is all that a word can mean. Most mean one thing.
type keyword struct {
	text      string
	hash      uint64
	op        ir.Op
	typ       ir.Type
	flags     ir.Flags
	intPred   ir.Pred
	floatPred ir.Pred
	ordering  ir.Ordering
	roles     role
}

type role uint8

const (
	isFloatPred role = 1 << iota
	isAttribute
	takesType // an attribute such as byval(T)
	isCallConv
	isLinkage
	startsStatement
)

var flagNames = [...]string{
	"tail", "musttail", "notail", "inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "weak", "volatile", "inalloca", "swifterror", "cleanup",
}

func flagName(flag ir.Flags) string { return flagNames[bits.TrailingZeros32(uint32(flag))] }

var wordsByRole = map[role]string{
	isAttribute: `align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin captures
		cold convergent coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind
		denormal_fpenv dereferenceable dereferenceable_or_null disable_sanitizer_instrumentation fn_ret_thunk_extern hot
		hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly initializes inlinehint inreg jumptable
		memory minsize mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison
		nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull
		nooutline noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind
		null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine range readnone readonly returned
		returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
		sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
		shadowcallstack signext skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp
		swiftasync swifterror swiftself uwtable vscale_range willreturn writable writeonly zeroext`,
	isAttribute | takesType: `byref byval elementtype inalloca preallocated sret`,
	isCallConv: `cc aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x1 aarch64_sme_preservemost_from_x2
		aarch64_sve_vector_pcs aarch64_vector_pcs amdgpu_cs amdgpu_cs_chain amdgpu_cs_chain_preserve amdgpu_es amdgpu_gfx
		amdgpu_gfx_whole_wave amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls amdgpu_ps amdgpu_vs anyregcc arm_aapcs_vfpcc
		arm_aapcscc arm_apcscc avr_intrcc avr_signalcc ccc cfguard_checkcc cheriot_compartmentcallcc
		cheriot_compartmentcalleecc cheriot_librarycallcc coldcc cxx_fast_tlscc fastcc ghccc graalcc hhvm_ccc hhvmcc
		intel_ocl_bicc m68k_intrcc m68k_rtdcc msp430_intrcc preserve_allcc preserve_mostcc preserve_nonecc ptx_device
		ptx_kernel riscv_vector_cc riscv_vls_cc spir_func spir_kernel swiftcc swifttailcc tailcc webkit_jscc win64cc
		x86_64_sysvcc x86_fastcallcc x86_intrcc x86_regcallcc x86_stdcallcc x86_thiscallcc x86_vectorcallcc`,
	isLinkage: `external private internal available_externally linkonce linkonce_odr weak weak_odr common appending
		extern_weak`,
	startsStatement: `define declare attributes target source_filename module uselistorder uselistorder_bb`,
}

var noKeyword keyword

// keywords is an open-addressed set, probed with the hash that scanning a word yields.
var keywords = func() (table keywordTable) {
	for roles, words := range wordsByRole {
		for word := range strings.FieldsSeq(words) {
			table.entry(word).roles |= roles
		}
	}
	for op := ir.OpCall; op >= ir.OpRet; op-- { // downwards, so that "br" is OpBr
		table.entry(op.String()).op = op
	}
	for i, name := range flagNames {
		table.entry(name).flags = 1 << i
	}
	table.entry("inbounds").flags |= ir.NUSW
	table.entry("fast").flags = ir.FastMath
	for p := range ir.Pred(32) {
		if p.IsInt() && p.String() != "" {
			table.entry(p.String()).intPred = p
		} else if !p.IsInt() {
			table.entry(p.String()).floatPred = p
			table.entry(p.String()).roles |= isFloatPred
		}
	}
	for o := ir.Unordered; o <= ir.SeqCst; o++ {
		table.entry(o.String()).ordering = o
	}
	scalars := ir.NewModule()
	for _, t := range []ir.Type{
		ir.Void, ir.Ptr, ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.I128, ir.Half, ir.BFloat, ir.Float, ir.Double,
		ir.X86FP80, ir.FP128, ir.PPCFP128, ir.Label, ir.Token, ir.Metadata, ir.X86AMX, ir.X86MMX,
	} {
		table.entry(scalars.TypeString(t)).typ = t
	}
	return table
}()

const keywordBits = 11

type keywordTable [1 << keywordBits]*keyword

// hashStep packs a word of up to eight bytes exactly, so that most need no comparison.
func hashStep(hash uint64, c byte) uint64 { return bits.RotateLeft64(hash, 8) ^ uint64(c) }

func hashOf(word string) (hash uint64) {
	for i := range len(word) {
		hash = hashStep(hash, word[i])
	}
	return hash
}

func (t *keywordTable) slot(word string, hash uint64) **keyword {
	for i := hash * 0x9E3779B97F4A7C15 >> (64 - keywordBits); ; i++ {
		slot := &t[i%uint64(len(t))]
		if k := *slot; k == nil || k.hash == hash && len(k.text) == len(word) && (len(word) <= 8 || k.text == word) {
			return slot
		}
	}
}

func (t *keywordTable) entry(word string) *keyword {
	hash := hashOf(word)
	slot := t.slot(word, hash)
	if *slot == nil {
		*slot = &keyword{text: word, hash: hash}
	}
	return *slot
}

func findKeyword(word string, hash uint64) *keyword {
	if k := *keywords.slot(word, hash); k != nil {
		return k
	}
	return &noKeyword
}

// intWidth returns the width that a word such as i24 names.
func intWidth(word string) (width uint64, ok bool) {
	digits, ok := strings.CutPrefix(word, "i")
	if !ok || digits == "" || strings.Trim(digits, "0123456789") != "" {
		return 0, false
	}
	width, _ = strconv.ParseUint(digits, 10, 64) // saturates on overflow
	return width, true
}
