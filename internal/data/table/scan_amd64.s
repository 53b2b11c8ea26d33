#include "textflag.h"

#define SPLAT(value, X, Y) \
	MOVQ         $value, AX \
	VMOVQ        AX, X      \
	VPBROADCASTQ X, Y

// MARK sets a bit for each delimiter of 32 bytes. A byte is at most CR if it is the
// lesser of itself and CR.
#define MARK(offset, mask) \
	VMOVDQU   offset(SI)(CX*1), Y2 \
	VPMINUB   Y1, Y2, Y3           \
	VPCMPEQB  Y2, Y3, Y3           \
	VPCMPEQB  Y0, Y2, Y2           \
	VPOR      Y3, Y2, Y2           \
	VPMOVMSKB Y2, mask

#define PLACE(offset) \
	TZCNTQ AX, BX \
	BLSRQ  AX, AX \
	ADDL   CX, BX \
	MOVL   BX, offset(R8)

// func findDelimitersByVector(places *int32, text unsafe.Pointer, from, to int, separator byte) int
TEXT ·findDelimitersByVector(SB), NOSPLIT, $0-48
	MOVQ places+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ from+16(FP), CX
	MOVQ to+24(FP), DX

	MOVBLZX      separator+32(FP), AX
	VMOVQ        AX, X0
	VPBROADCASTB X0, Y0
	SPLAT(0x0d0d0d0d0d0d0d0d, X1, Y1)

vector:
	MARK(0, AX)
	MARK(32, BX)
	SHLQ    $32, BX
	ORQ     BX, AX
	MOVQ    DI, R8
	POPCNTQ AX, BX
	LEAQ    (DI)(BX*4), DI

	// Writing past the last costs less than a branch for each.
seven:
	PLACE(0)
	PLACE(4)
	PLACE(8)
	PLACE(12)
	PLACE(16)
	PLACE(20)
	PLACE(24)
	ADDQ $28, R8
	CMPQ R8, DI
	JCS  seven

	ADDQ $64, CX
	CMPQ CX, DX
	JLT  vector

	SUBQ places+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+40(FP)
	VZEROUPPER
	RET

// ENDS notes in R11 if the wrong byte ends a cell, and moves to the next row's.
#define ENDS \
	MOVL    4(BX), AX      \
	MOVBLZX (SI)(AX*1), AX \
	XORL    R10, AX        \
	ORL     AX, R11        \
	ADDQ    R9, BX

// FIRST and SECOND gather the eight bytes from a cell's start, and its two bounds.
#define FIRST(words, bounds) \
	MOVLQSX (BX), AX            \
	VMOVQ   1(SI)(AX*1), words  \
	VMOVQ   (BX), bounds        \
	ENDS

#define SECOND(words, bounds) \
	MOVLQSX (BX), AX                      \
	VPINSRQ $1, 1(SI)(AX*1), words, words \
	VPINSRQ $1, (BX), bounds, bounds      \
	ENDS

// func wholesByFour(to unsafe.Pointer, stride uintptr, text, bounds unsafe.Pointer, step, rows int, end byte) int
TEXT ·wholesByFour(SB), NOSPLIT, $0-64
	MOVQ    to+0(FP), DI
	MOVQ    stride+8(FP), R8
	MOVQ    text+16(FP), SI
	MOVQ    bounds+24(FP), BX
	MOVQ    step+32(FP), R9
	MOVQ    rows+40(FP), DX
	MOVBLZX end+48(FP), R10
	XORL    R11, R11
	XORL    CX, CX
	ANDQ    $-4, DX
	JEQ     done

	SPLAT(0x3030303030303030, X7, Y7)   // the digit 0
	SPLAT(0x0909090909090909, X8, Y8)
	SPLAT(9, X9, Y9)
	SPLAT(7, X10, Y10)
	SPLAT(0x010a010a010a010a, X11, Y11) // tens and ones
	SPLAT(0x0001006400010064, X12, Y12) // hundreds and ones
	SPLAT(10000, X13, Y13)
	SPLAT(0x4330000000000000, X14, Y14) // 2⁵², whose low bits are a whole number

four:
	FIRST(X0, X2)
	SECOND(X0, X2)
	FIRST(X1, X3)
	SECOND(X1, X3)
	VINSERTI128 $1, X1, Y0, Y0
	VINSERTI128 $1, X3, Y2, Y2

	// Y2 is how many digits short of eight each cell is, which must be 0 to 7.
	VPSRLQ $32, Y2, Y3
	VPSUBD Y3, Y2, Y2
	VPADDD Y9, Y2, Y2
	VPSLLQ $32, Y2, Y2
	VPSRLQ $32, Y2, Y2
	VPANDN Y2, Y10, Y4

	// The digits move to the top of their words, behind zeros.
	VPXOR    Y7, Y0, Y0
	VPSLLQ   $3, Y2, Y2
	VPSLLVQ  Y2, Y0, Y0
	VPSUBUSB Y8, Y0, Y3
	VPOR     Y3, Y4, Y4
	VPTEST   Y4, Y4
	JNE      done
	TESTL    R11, R11
	JNE      done

	VPMADDUBSW Y11, Y0, Y0
	VPMADDWD   Y12, Y0, Y0
	VPSRLQ     $32, Y0, Y1
	VPMULUDQ   Y13, Y0, Y0
	VPADDQ     Y1, Y0, Y0
	VPOR       Y14, Y0, Y0
	VSUBPD     Y14, Y0, Y0

	VEXTRACTF128 $1, Y0, X1
	VMOVLPD      X0, (DI)
	VMOVHPD      X0, (DI)(R8*1)
	LEAQ         (DI)(R8*2), DI
	VMOVLPD      X1, (DI)
	VMOVHPD      X1, (DI)(R8*1)
	LEAQ         (DI)(R8*2), DI

	ADDQ $4, CX
	CMPQ CX, DX
	JLT  four

done:
	MOVQ CX, ret+56(FP)
	VZEROUPPER
	RET
