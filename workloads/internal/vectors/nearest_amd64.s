#include "textflag.h"

DATA one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

DATA infinity<>(SB)/8, $0x7ff0000000000000
GLOBL infinity<>(SB), RODATA|NOPTR, $8

// SQUARE adds to sum the squares of four points' gaps from the coordinate in Y12.
#define SQUARE(offset, sum) \
	VSUBPD offset(AX), Y12, Y13 \
	VMULPD Y13, Y13, Y13        \
	VADDPD Y13, sum, sum

// KEEP takes the centre whose index is in Y14 for each point that it is nearer to.
#define KEEP(sum, least, index) \
	VCMPPD    $1, least, sum, Y13 \
	VMINPD    least, sum, least   \
	VBLENDVPD Y13, Y14, index, index

// Each lane is a point. Y0 to Y3 have their sums for one centre, Y4 to Y7 their least
// sums, and Y8 to Y11 those centres' indexes. Nothing branches on the data.
//
// func nearestAVX2(columns []column, centres []float64, indexes, least *column, next [][]float64)
TEXT ·nearestAVX2(SB), NOSPLIT, $0-88
	MOVQ next_base+64(FP), SI
	MOVQ next_len+72(FP), CX

fetch:
	SUBQ       $1, CX
	JLT        fetched
	MOVQ       (SI), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	ADDQ       $24, SI
	JMP        fetch

fetched:
	MOVQ columns_base+0(FP), SI
	MOVQ columns_len+8(FP), CX
	MOVQ centres_base+24(FP), DI
	MOVQ centres_len+32(FP), DX
	LEAQ (DI)(DX*8), DX // the end of the centres
	SHLQ $7, CX
	ADDQ SI, CX         // the end of the columns

	VBROADCASTSD infinity<>(SB), Y4
	VMOVAPD      Y4, Y5
	VMOVAPD      Y4, Y6
	VMOVAPD      Y4, Y7
	VXORPD       Y8, Y8, Y8
	VXORPD       Y9, Y9, Y9
	VXORPD       Y10, Y10, Y10
	VXORPD       Y11, Y11, Y11
	VXORPD       Y14, Y14, Y14

centre:
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	MOVQ   SI, AX

coordinate:
	VBROADCASTSD (DI), Y12
	SQUARE(0, Y0)
	SQUARE(32, Y1)
	SQUARE(64, Y2)
	SQUARE(96, Y3)
	ADDQ         $8, DI
	ADDQ         $128, AX
	CMPQ         AX, CX
	JB           coordinate

	KEEP(Y0, Y4, Y8)
	KEEP(Y1, Y5, Y9)
	KEEP(Y2, Y6, Y10)
	KEEP(Y3, Y7, Y11)
	VBROADCASTSD one<>(SB), Y12
	VADDPD       Y12, Y14, Y14
	CMPQ         DI, DX
	JB           centre

	MOVQ    indexes+48(FP), AX
	VMOVUPD Y8, (AX)
	VMOVUPD Y9, 32(AX)
	VMOVUPD Y10, 64(AX)
	VMOVUPD Y11, 96(AX)
	MOVQ    least+56(FP), AX
	VMOVUPD Y4, (AX)
	VMOVUPD Y5, 32(AX)
	VMOVUPD Y6, 64(AX)
	VMOVUPD Y7, 96(AX)
	VZEROUPPER
	RET
