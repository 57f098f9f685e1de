package wasm

import "strings"

// An opcode has a letter for each of its immediates:
//
//	u a number        s a signed number   4, 8, V that many bytes, or 16    B a byte
//	f a function      g a global          T a table     e a tag     t a type
//	b a block's type  m a memory access   h a heap type
//	U a vector of numbers, and one more   v a vector of types       c a vector of catch clauses
type opcode struct{ name, immediates string }

// A run is opcodes with consecutive numbers. Each is written name:immediates, and - is a number that is not in use.
type run struct {
	first int
	names string
}

func table(runs ...run) []opcode {
	var opcodes []opcode
	for _, r := range runs {
		opcodes = append(opcodes, make([]opcode, r.first-len(opcodes))...)
		for word := range strings.FieldsSeq(r.names) {
			name, immediates, _ := strings.Cut(word, ":")
			opcodes = append(opcodes, opcode{strings.TrimPrefix(name, "-"), immediates})
		}
	}
	return opcodes
}

// each puts every word into a pattern, in the place of its star.
func each(pattern, words string) string {
	var all strings.Builder
	for word := range strings.FieldsSeq(words) {
		if word != "-" {
			word = strings.ReplaceAll(pattern, "*", word)
		}
		all.WriteString(" " + word + " ")
	}
	return all.String()
}

const (
	integerComparisons = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u"
	floatComparisons   = "eq ne lt gt le ge"
	integerArithmetic  = "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr"
	floatArithmetic    = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign"
	truncations        = "f32_s f32_u f64_s f64_u"
	conversions        = "i32_s i32_u i64_s i64_u"
)

var plainOpcodes = table(
	run{0x00, `unreachable nop block:b loop:b if:b else try:b catch:e throw:e rethrow:u throw_ref end br:u br_if:u br_table:U return
		call:f call_indirect:tT return_call:f return_call_indirect:tT call_ref:t return_call_ref:t - -
		delegate:u catch_all drop select select:v - - try_table:bc
		local.get:u local.set:u local.tee:u global.get:g global.set:g table.get:T table.set:T`},
	run{0x28, each("*.load:m", "i32 i64 f32 f64") + each("i32.load*:m", "8_s 8_u 16_s 16_u") + each("i64.load*:m", "8_s 8_u 16_s 16_u 32_s 32_u") +
		each("*.store:m", "i32 i64 f32 f64") + each("i32.store*:m", "8 16") + each("i64.store*:m", "8 16 32") +
		"memory.size:u memory.grow:u i32.const:s i64.const:s f32.const:4 f64.const:8"},
	run{0x45, each("i32.*", "eqz "+integerComparisons) + each("i64.*", "eqz "+integerComparisons) +
		each("f32.*", floatComparisons) + each("f64.*", floatComparisons)},
	run{0x67, each("i32.*", integerArithmetic) + each("i64.*", integerArithmetic) + each("f32.*", floatArithmetic) + each("f64.*", floatArithmetic)},
	run{0xa7, "i32.wrap_i64" + each("i32.trunc_*", truncations) + each("i64.extend_*", "i32_s i32_u") + each("i64.trunc_*", truncations) +
		each("f32.convert_*", conversions) + "f32.demote_f64" + each("f64.convert_*", conversions) + `f64.promote_f32
		i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64
		i32.extend8_s i32.extend16_s i64.extend8_s i64.extend16_s i64.extend32_s`},
	run{0xd0, "ref.null:h ref.is_null ref.func:f ref.eq ref.as_non_null br_on_null:u br_on_non_null:u"},
)

var prefixedOpcodes = map[byte][]opcode{0xfb: gcOpcodes, 0xfc: miscellaneousOpcodes, 0xfd: vectorOpcodes, 0xfe: atomicOpcodes}

var gcOpcodes = table(run{0, each("struct.*", "new:t new_default:t get:tu get_s:tu get_u:tu set:tu") +
	each("array.*", `new:t new_default:t new_fixed:tu new_data:tu new_elem:tu get:t get_s:t get_u:t set:t len
		fill:t copy:tt init_data:tu init_elem:tu`) +
	`ref.test:h ref.test_null:h ref.cast:h ref.cast_null:h br_on_cast:Buhh br_on_cast_fail:Buhh
	any.convert_extern extern.convert_any ref.i31 i31.get_s i31.get_u`})

var miscellaneousOpcodes = table(
	run{0x00, each("i32.trunc_sat_*", truncations) + each("i64.trunc_sat_*", truncations) +
		`memory.init:uu data.drop:u memory.copy:uu memory.fill:u table.init:uT elem.drop:u table.copy:TT
		table.grow:T table.size:T table.fill:T memory.discard:u i64.add128 i64.sub128 i64.mul_wide_s i64.mul_wide_u`},
	run{0x30, "f32.load_f16:m f32.store_f16:m"},
)

const atomicWidths = `i32.atomic.rmw.*:m i64.atomic.rmw.*:m i32.atomic.rmw8.*_u:m i32.atomic.rmw16.*_u:m
	i64.atomic.rmw8.*_u:m i64.atomic.rmw16.*_u:m i64.atomic.rmw32.*_u:m`

var atomicOpcodes = table(
	run{0x00, each("memory.atomic.*:m", "notify wait32 wait64") + "atomic.fence:B"},
	run{0x10, each("*.atomic.load:m", "i32 i64") + each("i32.atomic.load*_u:m", "8 16") + each("i64.atomic.load*_u:m", "8 16 32") +
		each("*.atomic.store:m", "i32 i64") + each("i32.atomic.store*:m", "8 16") + each("i64.atomic.store*:m", "8 16 32") +
		each(atomicWidths, "add sub and or xor xchg cmpxchg")},
)

// widenings takes the narrow shape.
func widenings(operation, from string) string {
	return " " + each(operation+"_*", "low_"+from+"_s high_"+from+"_s") + each(operation+"_*", "low_"+from+"_u high_"+from+"_u")
}

var vectorOpcodes = table(
	run{0x00, "v128.load:m" + each("v128.load*:m", "8x8_s 8x8_u 16x4_s 16x4_u 32x2_s 32x2_u 8_splat 16_splat 32_splat 64_splat") +
		"v128.store:m v128.const:V i8x16.shuffle:V i8x16.swizzle" + each("*.splat", "i8x16 i16x8 i32x4 i64x2 f32x4 f64x2") +
		each("*.extract_lane_s:B *.extract_lane_u:B *.replace_lane:B", "i8x16 i16x8") +
		each("*.extract_lane:B *.replace_lane:B", "i32x4 i64x2 f32x4 f64x2")},
	run{0x23, each("i8x16.*", integerComparisons) + each("i16x8.*", integerComparisons) + each("i32x4.*", integerComparisons) +
		each("f32x4.*", floatComparisons) + each("f64x2.*", floatComparisons) + each("v128.*", "not and andnot or xor bitselect any_true")},
	run{0x54, each("v128.load*_lane:mB", "8 16 32 64") + each("v128.store*_lane:mB", "8 16 32 64") + each("v128.load*_zero:m", "32 64") +
		"f32x4.demote_f64x2_zero f64x2.promote_low_f32x4"},
	run{0x60, each("i8x16.*", "abs neg popcnt all_true bitmask narrow_i16x8_s narrow_i16x8_u") + each("f32x4.*", "ceil floor trunc nearest") +
		each("i8x16.*", "shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u") + "f64x2.ceil f64x2.floor" +
		each("i8x16.*", "min_s min_u max_s max_u") + "f64x2.trunc i8x16.avgr_u" +
		each("i16x8.extadd_pairwise_i8x16_*", "s u") + each("i32x4.extadd_pairwise_i16x8_*", "s u")},
	run{0x80, each("i16x8.*", "abs neg q15mulr_sat_s all_true bitmask narrow_i32x4_s narrow_i32x4_u") + widenings("i16x8.extend", "i8x16") +
		each("i16x8.*", "shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u") + "f64x2.nearest" +
		each("i16x8.*", "mul min_s min_u max_s max_u - avgr_u") + widenings("i16x8.extmul", "i8x16")},
	run{0xa0, each("i32x4.*", "abs neg - all_true bitmask - -") + widenings("i32x4.extend", "i16x8") +
		each("i32x4.*", "shl shr_s shr_u add - - sub - - - mul min_s min_u max_s max_u dot_i16x8_s -") + widenings("i32x4.extmul", "i16x8")},
	run{0xc0, each("i64x2.*", "abs neg - all_true bitmask - -") + widenings("i64x2.extend", "i32x4") +
		each("i64x2.*", "shl shr_s shr_u add - - sub - - - mul eq ne lt_s gt_s le_s ge_s") + widenings("i64x2.extmul", "i32x4")},
	run{0xe0, each("*.abs *.neg - *.sqrt *.add *.sub *.mul *.div *.min *.max *.pmin *.pmax", "f32x4 f64x2") +
		each("i32x4.trunc_sat_f32x4_*", "s u") + each("f32x4.convert_i32x4_*", "s u") +
		each("i32x4.trunc_sat_f64x2_*_zero", "s u") + each("f64x2.convert_low_i32x4_*", "s u")},
	run{0x100, "i8x16.relaxed_swizzle" + each("i32x4.relaxed_trunc_*", "f32x4_s f32x4_u f64x2_s_zero f64x2_u_zero") +
		each("*.relaxed_madd *.relaxed_nmadd", "f32x4 f64x2") + each("*.relaxed_laneselect", "i8x16 i16x8 i32x4 i64x2") +
		each("*.relaxed_min *.relaxed_max", "f32x4 f64x2") +
		"i16x8.relaxed_q15mulr_s i16x8.relaxed_dot_i8x16_i7x16_s i32x4.relaxed_dot_i8x16_i7x16_add_s"},
)
