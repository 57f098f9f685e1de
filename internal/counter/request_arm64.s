#include "textflag.h"

// Valgrind knows a request by four rotations that add up to none, and an OR of a register with itself.
TEXT ·request(SB), NOSPLIT, $0-8
	MOVD words+0(FP), R4
	MOVD $0, R3
	ROR  $3, R12, R12
	ROR  $13, R12, R12
	ROR  $51, R12, R12
	ROR  $61, R12, R12
	ORR  R10, R10, R10
	RET
