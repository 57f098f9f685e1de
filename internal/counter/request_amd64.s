#include "textflag.h"

// Valgrind knows a request by four rotations that add up to none, and an exchange of a register with itself.
TEXT ·request(SB), NOSPLIT, $0-8
	MOVQ  words+0(FP), AX
	XORL  DX, DX
	ROLQ  $3, DI
	ROLQ  $13, DI
	ROLQ  $61, DI
	ROLQ  $51, DI
	XCHGQ BX, BX
	RET
