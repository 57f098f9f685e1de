// Package object reads what compilers write: the functions of a file with their
// sizes and listings, and the size of its data.
//
// It reads ELF, Mach-O and COFF (big objects too), both relocatable and linked;
// WebAssembly's objects and modules; and ar archives of any of these. Go's compiler
// writes a private format that changes with each release, so a Go program is read
// once it is linked.
//
// # Code
//
// Every byte of every code section is in exactly one row.
//
//   - A function is as large as its symbol says, as in nm -S. In WebAssembly that
//     includes the number that gives its size.
//   - A symbol without a size, which is every one in Mach-O and COFF, runs to the next
//     function, less the nops and traps that pad its end.
//   - Mapping symbols and temporary labels start no function. Nor does a local symbol
//     without a type that is jumped to or fallen into, and never called.
//   - Aliases count once, under a global name if there is one.
//   - The rest is the row Unowned: padding between functions, PLT stubs, code whose
//     symbols were stripped, and OUTLINED_FUNCTION_n.
//
// Instructions are counted for x86, AArch64, Arm, Thumb, RISC-V, Power, s390x, LoongArch
// and WebAssembly. Nops within a function count. Padding between functions and data
// among the code do not.
//
// # Names
//
// Clones and parts, such as f.cold, f.constprop.0, f.llvm.123, funclets and WebAssembly's
// __original_main, are in the row of their function, even if nothing else is left of it.
// A suffix without a number counts only if the function is there too, so that Go's
// pkg.cold stays itself. A bare number, as in f.1, makes another function.
//
// Where several functions have one name, the only global one keeps it, and the others get
// their source file or archive member: "helper (a.c)", and then "helper (a.c)#2". A
// WebAssembly function is named by its symbol, the name section, an export, or else its
// index: "func[7]".
//
// # Listings
//
// A listing is meant to change exactly when the function's code does, so it has no addresses.
//
//	pick:
//		cmp $0x3,%edi
//		ja L5c1                            a label, named after how its block starts
//		lea table:4e1e2967a827(%rip),%rax  a jump table, by its entries
//	L5c1:
//		lea "none"(%rip),%rdi              a constant without a name, by its content
//		incl count(%rip)                   count.7, without the number
//		jmpq report.isra                   likewise
//
// Only labels and the names of parts are not indented. What cannot be disassembled is
// listed as ".bytes", without the addresses in it. A comment after # gives a relocation
// that fits no operand, or an encoding that the text would not show.
//
// Some addresses cannot be recognised, and may move when another function changes:
//
//   - Variables that a compiler reaches from a shared base (section anchors, merged
//     globals), and an address that it has folded to outside its static array.
//   - In linked WebAssembly, addresses of data, and the indices of unnamed functions.
//   - In other linked files, addresses of data on machines other than x86 and AArch64, or
//     in 32-bit x86's position-independent code, and pointers within Mach-O's constants.
//     The end of an unnamed constant is inferred there too, and is now and then wrong.
//   - On machines that are not decoded, calls that the assembler has resolved.
package object
