//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// ROWS takes the arguments that the movers share.
#define ROWS MOVQ p+8(FP), SI; MOVQ stride+16(FP), DX; MOVQ n+24(FP), CX; LEAQ (DX)(DX*2), BX

#define SPLAT(bits, x, y) MOVQ $bits, R10; VMOVQ R10, x; VPBROADCASTQ x, y

// Each operation takes four lanes of a in Y0, and leaves its result there.
// Y13 is 0, Y14 is 1 and Y15 is the sign bit.
#define B(at) at(DX)
#define ADD(at) VADDPD B(at), Y0, Y0
#define SUB(at) VSUBPD B(at), Y0, Y0
#define MUL(at) VMULPD B(at), Y0, Y0
#define DIV(at) VDIVPD B(at), Y0, Y0
#define LESS(at) VCMPPD $1, B(at), Y0, Y0; VANDPD Y14, Y0, Y0
#define LESSEQUAL(at) VCMPPD $2, B(at), Y0, Y0; VANDPD Y14, Y0, Y0
#define EQUAL(at) VCMPPD $0, B(at), Y0, Y0; VANDPD Y14, Y0, Y0
#define AND(at) VANDPD B(at), Y0, Y0
#define OR(at) VORPD B(at), Y0, Y0
#define NOT(at) VXORPD Y14, Y0, Y0
#define TRUTH(at) VCMPPD $12, Y13, Y0, Y0; VANDPD Y14, Y0, Y0
#define NEG(at) VXORPD Y15, Y0, Y0
#define ABS(at) VANDNPD Y0, Y15, Y0
#define SQRT(at) VSQRTPD Y0, Y0
#define FLOOR(at) VROUNDPD $9, Y0, Y0
#define FROUND(at) VCVTPD2PSY Y0, X0; VCVTPS2PD X0, Y0
#define CHOOSE(at) VCMPPD $0, at(BX), Y13, Y1; VBLENDVPD Y1, B(at), Y0, Y0

// VMINPD returns its second operand for a NaN or two zeros. The bits of both
// orders together are a NaN if either is, and -0 if either is. A maximum is the
// negative of the negatives' minimum.
#define LEAST VMINPD Y1, Y0, Y2; VMINPD Y0, Y1, Y0; VORPD Y2, Y0, Y0
#define MIN(at) VMOVUPD B(at), Y1; LEAST
#define MAX(at) VXORPD B(at), Y15, Y1; NEG(at); LEAST; NEG(at)

#define CASE(code, loop, next, OP) \
	CMPB R8, code; \
	JNE next; \
loop: \
	VMOVUPD (SI), Y0; \
	OP(0); \
	VMOVUPD Y0, (DI); \
	VMOVUPD 32(SI), Y0; \
	OP(32); \
	VMOVUPD Y0, 32(DI); \
	ADDQ R11, SI; \
	ADDQ R12, DX; \
	ADDQ R13, BX; \
	ADDQ $64, DI; \
	SUBQ $8, CX; \
	JGT loop; \
	VZEROUPPER; \
	RET; \
next:

// func computeAVX2(s *step, dst, a, b, c *block, n int)
TEXT ·computeAVX2(SB), NOSPLIT, $0-48
	MOVQ    s+0(FP), AX
	MOVBQZX (step_node+node_op)(AX), R8
	MOVBQZX step_advance(AX), R11
	MOVBQZX (step_advance+1)(AX), R12
	MOVBQZX (step_advance+2)(AX), R13
	MOVQ    dst+8(FP), DI
	MOVQ    a+16(FP), SI
	MOVQ    b+24(FP), DX
	MOVQ    c+32(FP), BX
	MOVQ    n+40(FP), CX
	CASE($const_opMul, mul, notMul, MUL)
	CASE($const_opAdd, add, notAdd, ADD)
	CASE($const_opSub, sub, notSub, SUB)
	CASE($const_opDiv, div, notDiv, DIV)
	VXORPD  Y13, Y13, Y13
	SPLAT(0x3FF0000000000000, X14, Y14)
	SPLAT(0x8000000000000000, X15, Y15)
	CASE($const_opChoose, choose, notChoose, CHOOSE)
	CASE($const_opLess, less, notLess, LESS)
	CASE($const_opAnd, and, notAnd, AND)
	CASE($const_opNot, not, notNot, NOT)
	CASE($const_opOr, or, notOr, OR)
	CASE($const_opFround, fround, notFround, FROUND)
	CASE($const_opMin, min, notMin, MIN)
	CASE($const_opMax, max, notMax, MAX)
	CASE($const_opLessEqual, lessEqual, notLessEqual, LESSEQUAL)
	CASE($const_opEqual, equal, notEqual, EQUAL)
	CASE($const_opTruth, truth, notTruth, TRUTH)
	CASE($const_opNeg, neg, notNeg, NEG)
	CASE($const_opAbs, abs, notAbs, ABS)
	CASE($const_opSqrt, sqrt, notSqrt, SQRT)
	CASE($const_opFloor, floor, notFloor, FLOOR)
	VZEROUPPER
	RET

// The movers take four rows at a time, which lie at SI, DX apart. BX is 3*DX.
#define NEXT(loop) \
	LEAQ (SI)(DX*4), SI; \
	ADDQ $32, DI; \
	SUBQ $4, CX; \
	JGT loop; \
	VZEROUPPER; \
	RET

// CANONICAL loads Y0, with the NaN in Y15 in place of any other.
#define CANONICAL VMOVUPD (DI), Y0; VCMPPD $3, Y0, Y0, Y1; VBLENDVPD Y1, Y15, Y0, Y0

// func load32AVX2(dst *block, p unsafe.Pointer, stride uintptr, n int)
TEXT ·load32AVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	ROWS

loop:
	VMOVSS    (SI), X0
	VINSERTPS $0x10, (SI)(DX*1), X0, X0
	VINSERTPS $0x20, (SI)(DX*2), X0, X0
	VINSERTPS $0x30, (SI)(BX*1), X0, X0
	VCVTPS2PD X0, Y0
	VMOVUPD   Y0, (DI)
	NEXT(loop)

// func load64AVX2(dst *block, p unsafe.Pointer, stride uintptr, n int)
TEXT ·load64AVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	ROWS

loop:
	VMOVSD      (SI), X0
	VMOVHPD     (SI)(DX*1), X0, X0
	VMOVSD      (SI)(DX*2), X1
	VMOVHPD     (SI)(BX*1), X1, X1
	VINSERTF128 $1, X1, Y0, Y0
	VMOVUPD     Y0, (DI)
	NEXT(loop)

// func store32AVX2(src *block, p unsafe.Pointer, stride uintptr, n int)
TEXT ·store32AVX2(SB), NOSPLIT, $0-32
	MOVQ src+0(FP), DI
	ROWS
	SPLAT(0x7FF8000000000000, X15, Y15)

loop:
	CANONICAL
	VCVTPD2PSY Y0, X0
	VMOVSS     X0, (SI)
	VEXTRACTPS $1, X0, (SI)(DX*1)
	VEXTRACTPS $2, X0, (SI)(DX*2)
	VEXTRACTPS $3, X0, (SI)(BX*1)
	NEXT(loop)

// func store64AVX2(src *block, p unsafe.Pointer, stride uintptr, n int)
TEXT ·store64AVX2(SB), NOSPLIT, $0-32
	MOVQ src+0(FP), DI
	ROWS
	SPLAT(0x7FF8000000000000, X15, Y15)

loop:
	CANONICAL
	VEXTRACTF128 $1, Y0, X1
	VMOVSD       X0, (SI)
	VMOVHPD      X0, (SI)(DX*1)
	VMOVSD       X1, (SI)(DX*2)
	VMOVHPD      X1, (SI)(BX*1)
	NEXT(loop)
